//! One open project: its panels, its game, and the requests that pass between them.

mod arrangement;
mod commands;
mod events;
mod feed;
mod file_tree;
mod files;
mod indexer;
mod layout;
mod play;
mod rewrites;
mod tabs;
mod tiles;
mod trail;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use eframe::egui;
use egui_tiles::TileId;
use source::{Checkpoint, Index, Project, paths};

use crate::editor::{Documents, EditorView, ProjectSearch};
use crate::graph_view::GraphView;
use crate::panels::{Console, Inspector, Modules, Preview, Problems, Reloads};
use crate::reader::Reader;
use crate::rewrite::Rewrite;
use crate::settings::Settings;
use crate::{Context, Request, Selection};
pub use arrangement::Arrangement;
use feed::Feed;
pub use file_tree::{Entry, FileTree};
use layout::{Layout, Pane};
pub use play::{FrameTime, Play, SPEEDS, State, TIMED_FRAMES, Wish};
pub use rewrites::{Rewriter, Rewritten};
use trail::Trail;

/// What the tab of a file shows.
enum View {
    Editor(Box<EditorView>),
    Preview(Preview),
}

#[derive(Default)]
struct Panels {
    modules: Modules,
    graph: GraphView,
    reader: Reader,
    inspector: Inspector,
    reloads: Reloads,
    problems: Problems,
    console: Console,
    search: ProjectSearch,
    views: HashMap<TileId, View>,
}

impl Panels {
    /// A tab costs nothing until it is first shown.
    fn view(&mut self, id: TileId, path: &str, project: &Project, ctx: &egui::Context) -> &mut View {
        self.views.entry(id).or_insert_with(|| match Preview::can_show(path) {
            true => View::Preview(Preview::new(ctx, project, path)),
            false => View::Editor(EditorView::new(path).into()),
        })
    }
}

pub struct Workspace {
    pub cx: Context,
    pub documents: Documents,
    /// A project without a game has one only while a recipe plays.
    pub play: Play,
    /// Tabs that the user has asked to close. The window asks about their unsaved edits first.
    pub closing: Vec<TileId>,
    /// What takes back the last rename or replacement.
    pub undo: Option<Arc<Rewrite>>,
    egui: egui::Context,
    feed: Feed,
    layout: Layout,
    panels: Panels,
    trail: Trail,
    saving: Option<JoinHandle<()>>,
    /// The number of the frame that becomes the project's picture in the gallery.
    next_cover: u64,
}

impl Workspace {
    pub fn open(
        project: Project,
        ctx: &egui::Context,
        state_dir: Option<PathBuf>,
        settings: &Settings,
        is_trusted: bool,
    ) -> Self {
        let cx = Context { state_dir, is_trusted, ..Context::unindexed(project.clone()) };
        let feed = Feed::start(&cx, ctx);
        let mut documents = Documents::new(&cx, ctx);
        documents.code_size = settings.code_size.clamp(6.0, 48.0);
        let mut play = Play::new(project.clone());
        play.whole_pixels = settings.whole_pixels;
        play.set_muted(settings.muted);
        let has_game = project.entry().is_some();
        let remembered =
            settings.arrangement(&crate::settings::Origin::of(&project)).filter(|kept| kept.suits(has_game));
        let standard = Arrangement::standard(has_game, project.entry().map(str::to_owned));
        let mut workspace = Self {
            cx,
            documents,
            play,
            closing: Vec::new(),
            egui: ctx.clone(),
            feed,
            layout: Layout::new(remembered.unwrap_or(&standard)),
            panels: Panels::default(),
            trail: Trail::default(),
            undo: None,
            saving: None,
            next_cover: 0,
        };
        let gone = workspace.layout.files().into_iter().filter(|(_, path)| !project.is_file(path));
        gone.for_each(|(id, _)| workspace.layout.close(id));
        workspace.cx.selection.path = workspace.layout.current_path().or(project.entry()).map(str::to_owned);
        workspace.layout.current().into_iter().for_each(|id| workspace.enter(id));
        if has_game {
            // It starts when the watcher has, so that it misses no save.
            workspace.play.state = State::Running;
        }
        workspace
    }

    pub fn arrangement(&self) -> Option<Arrangement> {
        self.layout.arrangement()
    }

    /// Gives a worker the index of the files as they are now.
    pub fn index_for_a_job(&mut self) -> impl FnOnce(Checkpoint<'_>) -> Result<Arc<Index>, String> + Send + use<> {
        self.finish_saving();
        self.feed.current_index()
    }

    pub fn current_path(&self) -> Option<&str> {
        self.layout.current_path()
    }

    pub fn open_paths(&self) -> Vec<String> {
        let mut paths: Vec<String> = self.layout.files().into_iter().map(|(_, path)| path).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    #[cfg(test)]
    pub fn graph_is_current(&self) -> bool {
        self.panels.graph.is_current(&self.cx)
    }

    pub fn set_trusted(&mut self, is_trusted: bool) {
        self.cx.is_trusted = is_trusted;
        self.feed.set_trusted(is_trusted);
        self.restart();
    }

    fn restart(&mut self) {
        let is_recipe = self.play.project.entry() != self.cx.project.entry();
        let game = self.play.start(&self.egui, self.cx.is_trusted, is_recipe);
        let plays_these_files = self.play.project.location() == self.cx.project.location();
        self.feed.set_game(plays_these_files.then_some(game));
        self.panels.reloads.add_restart();
        self.panels.inspector.values.restarted();
        self.next_cover = if is_recipe { u64::MAX } else { events::FIRST_COVER_FRAME };
    }

    /// Carries out a request, or hands back one that is for the window.
    pub fn carry_out(&mut self, request: Request) -> Option<Request> {
        match request {
            Request::OpenFile { path, line } => self.open_file(path, line),
            Request::OpenBehind(path) => {
                let front = self.layout.current();
                self.layout.show(&Pane::File(path.clone()));
                front.into_iter().for_each(|front| self.layout.activate(front));
                self.cx.selection = Selection::file(path);
            }
            Request::Select(selection) => self.cx.selection = selection,
            Request::ShowInHandbook(selection) => {
                self.panels.reader.show(&selection);
                self.cx.selection = selection;
                self.layout.show(&Pane::Handbook);
            }
            Request::Saved(changes) => self.feed.deliver(changes),
            Request::Preview(change) => {
                self.feed.forget(&change.path);
                if self.play.project.location() == self.cx.project.location() {
                    self.play.send(console::Command::Preview(vec![change]));
                }
            }
            Request::Play(recipe) => self.play_instead(recipe, Vec::new()),
            Request::PlayWithout(without) => self.play_instead(self.cx.project.clone(), without),
            Request::Run(_) | Request::Move(_) | Request::Replace(_) | Request::Notify(..) => return Some(request),
        }
        None
    }

    fn play_instead(&mut self, project: Project, without: Vec<String>) {
        (self.play.project, self.play.without, self.play.viewport) = (project, without, Default::default());
        if self.play.project.entry().is_some() {
            self.restart();
            self.layout.show(&Pane::Game);
        } else {
            self.play.stop();
            self.layout.tree.tiles.find_pane(&Pane::Game).into_iter().for_each(|id| self.layout.close(id));
        }
    }

    fn open_file(&mut self, path: String, line: Option<u32>) {
        if self.cx.project.is_dir(&path) {
            self.cx.selection = Selection::file(path);
        } else if self.cx.project.is_file(&path) || self.documents.is_dirty(&path) {
            let id = self.layout.show(&Pane::File(path));
            self.enter(id);
            if let Some((editor, line)) = self.editor().zip(line) {
                editor.go_to_line(line);
            }
        } else {
            self.cx.notify(crate::theme::Tone::Info, format!("{path} is not a file of this project."));
        }
    }

    /// Makes a tab the current one, with the selection and the keyboard.
    fn enter(&mut self, id: TileId) {
        self.layout.activate(id);
        let Some(path) = self.layout.pane(id).and_then(Pane::path) else { return };
        if self.cx.selection.path.as_deref() != Some(path) {
            self.cx.selection = Selection::file(path);
        }
        if let View::Editor(editor) = self.panels.view(id, path, &self.cx.project, &self.egui) {
            editor.focus();
        }
    }

    /// The editor that commands are meant for.
    fn editor(&mut self) -> Option<&mut EditorView> {
        match self.panels.views.get_mut(&self.layout.current()?)? {
            View::Editor(editor) => Some(editor),
            View::Preview(_) => None,
        }
    }

    /// The files whose unsaved edits would be lost with these tabs.
    pub fn unsaved_in(&self, tabs: &[TileId]) -> Vec<String> {
        let (closing, staying): (Vec<_>, Vec<_>) =
            self.layout.files().into_iter().partition(|(id, _)| tabs.contains(id));
        let is_lost =
            |path: &String| closing.iter().any(|tab| tab.1 == *path) && !staying.iter().any(|tab| tab.1 == *path);
        self.documents.dirty_paths().into_iter().filter(is_lost).collect()
    }

    /// Unsaved edits are dropped with the last tab of their file.
    pub fn close_tabs(&mut self, tabs: &[TileId]) {
        for id in tabs {
            let path = self.layout.pane(*id).and_then(Pane::path).map(str::to_owned);
            self.layout.close(*id);
            self.panels.views.remove(id);
            if let Some(path) = path.filter(|path| !self.open_paths().contains(path)) {
                self.documents.close(&path);
            }
        }
        self.layout.current().into_iter().for_each(|id| self.enter(id));
    }

    /// The folder in which the selection says that a new file belongs.
    pub fn selected_folder(&self) -> &str {
        let path = self.cx.selection.path.as_deref().unwrap_or_default();
        if self.cx.project.is_dir(path) { path } else { paths::parent(path) }
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.finish_saving();
        let nothing = Context::unindexed(self.cx.project.clone());
        let Panels { modules, reader, inspector, reloads, problems, search, .. } = std::mem::take(&mut self.panels);
        let cx = std::mem::replace(&mut self.cx, nothing);
        crate::task::discard((cx, self.undo.take(), modules, reader, inspector, reloads, problems, search));
    }
}
