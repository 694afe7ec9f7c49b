//! Markdown as it will be read, for the editor.

use eframe::egui::{OpenUrl, Ui};
use handbook::{Link, Origin, PageId};
use text::Rope;

use super::rows::{self, Row};
use super::sheet::Sheet;
use crate::task::Task;
use crate::{Context, Request, Selection};

/// Shows one text, which is parsed on another thread, and keeps its scroll position as the text changes.
#[derive(Default)]
pub struct MarkdownView {
    sheet: Sheet,
    /// The newest path and text, until they are sent to be parsed.
    waiting: Option<(String, Rope)>,
    parsing: Option<Task<Vec<Row>>>,
}

impl MarkdownView {
    /// Call it when the text has changed. Pictures and links are relative to `path`.
    pub fn set_text(&mut self, path: &str, text: impl Into<Rope>) {
        self.waiting = Some((path.to_owned(), text.into()));
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        if let Some(Ok(rows)) = Task::take_finished(&mut self.parsing) {
            self.sheet.update(rows);
        }
        if let Some((path, text)) = self.waiting.take_if(|_| self.parsing.is_none()) {
            let (project, index) = (cx.project.clone(), cx.index.clone());
            let parse = move || Ok(rows::of_blocks(handbook::preview(&project, &index, &path, &text.to_string())));
            self.parsing = Some(Task::spawn(ui.ctx(), parse));
        }
        match self.sheet.ui(ui) {
            Some(Link::Page { id: PageId::Note(Origin::Project, _), anchor: Some(anchor) }) => {
                self.sheet.go_to_anchor(&anchor)
            }
            Some(Link::Page { id, anchor }) => {
                let path = if let PageId::Glossary(path) = id { Some(path) } else { None };
                cx.request(Request::ShowInHandbook(Selection { path, word: anchor }));
            }
            Some(Link::Source(place)) => cx.open_place(&place),
            Some(Link::Web(address)) => ui.ctx().open_url(OpenUrl::new_tab(address)),
            None => {}
        }
    }
}
