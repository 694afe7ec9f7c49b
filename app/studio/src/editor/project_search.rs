//! Find and replace across the project, unsaved text included.

use std::collections::HashMap;

use eframe::egui::{Label, RichText, Ui};
use source::Project;
use text::{Grouping, Query, Rope, Search};

use super::derived::Derived;
use super::document::{self, Version};
use super::find::SearchForm;
use super::hits::{Hit, Hits};
use super::{Documents, FileError};
use crate::Context;
use crate::theme::{PADDING, ROW_HEIGHT, Tone};
use crate::widgets::{self, icon};

const FIELD_WIDTH: f32 = 230.0;
const ONE_ROW_WIDTH: f32 = 780.0;

#[derive(Default)]
pub struct ProjectSearch {
    form: SearchForm,
    hits: Derived<(Query, u64, Vec<Version>), Hits>,
    /// The files of the last replacement, as it left them.
    replaced: Vec<(String, Version)>,
}

impl ProjectSearch {
    /// Gives the search field the keyboard, and fills it with `phrase` if there is one.
    pub fn focus(&mut self, phrase: Option<String>) {
        self.form.focus(phrase);
    }

    pub fn ui(&mut self, ui: &mut Ui, documents: &mut Documents, cx: &mut Context) {
        ui.spacing_mut().item_spacing.y = 0.0;
        // A panel that is wide is seldom tall, and needs its height for the results.
        let is_wide = ui.available_width() > ONE_ROW_WIDTH;
        let width = (ui.available_width() - 6.0 * ROW_HEIGHT).min(FIELD_WIDTH);
        let paths = widgets::toolbar(ui, |ui| {
            self.form.query_ui(ui, "Find in project", width);
            let paths = self.matching_files(ui, documents, cx);
            if is_wide {
                ui.add_space(PADDING);
                self.replace_controls(ui, width, &paths, documents, cx);
            }
            paths
        });
        if !is_wide {
            widgets::toolbar(ui, |ui| self.replace_controls(ui, width, &paths, documents, cx));
        }
        let glass = icon::MAGNIFYING_GLASS;
        match (&self.form.compiled, self.hits.latest()) {
            (None, _) => widgets::empty_state(ui, glass, "Search every text file", "Type what to look for above."),
            (Some(Err(_)), _) => widgets::toolbar(ui, |ui| self.form.fault_ui(ui)),
            (_, None) => widgets::empty_state(ui, glass, "Searching…", ""),
            (_, Some(hits)) if hits.count == 0 => {
                widgets::empty_state(ui, glass, "No matches", "Check the spelling and the three switches.");
            }
            (_, Some(hits)) => hits.ui(ui, cx),
        }
    }

    /// Keeps the search up to date, and gives the files that it found; none until it is.
    fn matching_files(&mut self, ui: &Ui, documents: &Documents, cx: &Context) -> Vec<String> {
        let Some(search) = self.form.search() else { return Vec::new() };
        let versions = documents.open.values().map(|document| document.version()).collect();
        let found = self.hits.get(ui.ctx(), &(self.form.query.clone(), cx.index_revision, versions), || {
            let open = documents.open.iter().map(|(path, open)| (path.clone(), open.buffer.rope().clone())).collect();
            let (project, search) = (cx.project.clone(), search.clone());
            move || find_all(&project, &open, &search)
        });
        found.iter().flat_map(|hits| &hits.files).map(|(path, _)| path.clone()).collect()
    }

    fn replace_controls(
        &mut self,
        ui: &mut Ui,
        width: f32,
        paths: &[String],
        documents: &mut Documents,
        cx: &mut Context,
    ) {
        if cx.project.root().is_some() {
            widgets::text_field(ui, &mut self.form.replacement, "Replace in project with", width);
            let outcome = self.replace_buttons(ui, paths, documents, cx);
            outcome.unwrap_or_else(|error| cx.notify(Tone::Error, error.to_string()));
        }
        if let Some(hits) = self.hits.latest().filter(|hits| hits.count > 0 && self.form.search().is_some()) {
            ui.add(Label::new(RichText::new(hits.summary()).weak()).truncate());
        }
    }

    fn replace_buttons(
        &mut self,
        ui: &mut Ui,
        paths: &[String],
        documents: &mut Documents,
        cx: &mut Context,
    ) -> Result<(), FileError> {
        let button = |ui: &mut Ui| widgets::secondary_button(ui, "Replace all");
        if ui.add_enabled_ui(!paths.is_empty(), button).inner.clicked()
            && let Some(search) = self.form.search()
        {
            let mut changed = Vec::new();
            let outcome = documents.rewrite(paths, cx, |path, buffer| {
                let edit = search.replace(&buffer.rope().to_string(), &self.form.replacement, buffer.style(), |_| true);
                // An empty edit makes no undo step, and undoing would then take back an earlier one.
                changed.extend((!edit.is_empty()).then(|| path.to_owned()));
                buffer.edit_unattended(edit, Grouping::Alone);
            });
            let with_version = |path: String| documents.open.get(&path).map(|document| (path, document.version()));
            self.replaced = changed.into_iter().filter_map(with_version).collect();
            return outcome;
        }
        let is_untouched = |(path, version): &(String, Version)| {
            documents.open.get(path).is_some_and(|document| document.version() == *version)
        };
        let can_undo = !self.replaced.is_empty() && self.replaced.iter().all(is_untouched);
        if can_undo && widgets::icon_button(ui, icon::ARROW_U_UP_LEFT, "Undo the replacement").clicked() {
            let paths: Vec<String> = self.replaced.drain(..).map(|(path, _)| path).collect();
            return documents.rewrite(&paths, cx, |_, buffer| drop(buffer.undo()));
        }
        Ok(())
    }
}

fn find_all(project: &Project, open: &HashMap<String, Rope>, search: &Search) -> Hits {
    let mut hits = Hits::default();
    for path in project.files().into_iter().filter(|path| !is_media(path)) {
        let saved = || document::read(project, &path).ok().map(|contents| contents.rope);
        let Some(rope) = open.get(&path).cloned().or_else(saved) else { continue };
        let text = rope.to_string();
        let hit =
            |found: std::ops::Range<usize>| Hit::new(text.as_bytes(), rope.byte_to_line(found.start) as u32 + 1, found);
        hits.add(&path, search.matches(&text).map(hit));
    }
    hits
}

/// Pictures, sounds and fonts are most of a game's bytes, and need not be read to know that they are not text.
fn is_media(path: &str) -> bool {
    [icon::IMAGE, icon::WAVEFORM, icon::TEXT_AA].contains(&widgets::file_icon(path))
}
