//! What the window does once drawing is over: commands that open a dialog, and the choices made in one.

use std::path::PathBuf;
use std::task::Poll;
use std::time::{Duration, Instant};

use eframe::egui::ViewportCommand;
use egui_tiles::TileId;
use source::{Project, carts, paths};

use super::palette::{Palette, Scope};
use super::places::{abbreviate, expand, unused};
use super::{Overlay, Screen, Studio, questions};
use crate::settings::Origin;
use crate::task::Task;
use crate::theme::Tone;
use crate::workspace::Wish;
use crate::{Command, Request};

/// rfd answers a missing file dialog as it does Cancel, but nobody cancels this quickly.
const TOO_SOON_TO_CANCEL: Duration = Duration::from_millis(700);

/// A step that could lose unsaved edits.
#[derive(Clone)]
pub enum Departure {
    Tabs(Vec<TileId>),
    To(Project),
    Gallery,
    Exit,
}

/// Those that need a path take it from the open dialog's field.
#[derive(Clone)]
pub enum Action {
    Request(Request),
    Dismiss,
    Open(Origin),
    OpenTyped,
    Forget(Origin),
    Leave(Departure),
    SaveAndLeave(Departure),
    DiscardAndLeave(Departure),
    NewCart,
    Copy(Project),
    ExportDocs,
    Publish,
    CreateFile,
    CreateFolder,
    Move(String),
    Trash(String),
    Trust(bool),
    Allow,
    Refuse,
    Recover,
    DiscardRecovered,
}

/// How a job ended.
pub enum Done {
    Quietly,
    NoFileDialog,
    Opened(Project),
    Trashed(String),
    Wrote(&'static str, PathBuf),
}

fn open(origin: &Origin) -> Result<Project, String> {
    match origin {
        Origin::Path(path) => Project::open(path).map_err(|error| error.to_string()),
        Origin::Sample(name) => carts::samples()
            .into_iter()
            .find(|sample| sample.name() == name)
            .ok_or(format!("There is no sample named {name}.")),
    }
}

impl Studio {
    pub(super) fn act(&mut self, action: Action) {
        let (typed, option_is_on) = match &self.overlay {
            Some(Overlay::Dialog(dialog)) => (dialog.text.clone(), dialog.option_is_on),
            _ => (String::new(), false),
        };
        let target = expand(&typed);
        match action {
            Action::Request(request) => self.carry_out(request),
            Action::Dismiss => self.uncover(),
            Action::Open(origin) => self.start_job(move || open(&origin).map(Done::Opened)),
            Action::OpenTyped => self.act(Action::Open(Origin::Path(target))),
            Action::Forget(origin) => {
                if let Screen::Gallery(gallery) = &mut self.screen {
                    gallery.forget(&origin);
                }
                self.settings.edit(move |settings| settings.forget(&origin));
            }
            Action::Leave(departure) => match self.unsaved(&departure) {
                unsaved if unsaved.is_empty() => self.depart(departure),
                unsaved => self.ask(questions::unsaved(&unsaved, departure)),
            },
            Action::SaveAndLeave(departure) => {
                self.uncover();
                let unsaved = self.unsaved(&departure);
                if self.workspace().is_none_or(|workspace| workspace.save(&unsaved)) {
                    self.depart(departure);
                }
            }
            Action::DiscardAndLeave(departure) => {
                self.uncover();
                for path in self.unsaved(&departure) {
                    self.workspace().into_iter().for_each(|workspace| workspace.documents.close(&path));
                }
                self.depart(departure);
            }
            Action::NewCart | Action::Copy(_) | Action::ExportDocs | Action::Publish if typed.trim().is_empty() => {
                self.conclude(Err("Type the path of a folder.".to_owned()));
            }
            Action::NewCart => {
                self.start_job(move || {
                    console::new_cart(&target).map(Done::Opened).map_err(|error| format!("Cannot make it: {error}."))
                });
            }
            Action::Copy(project) => {
                self.start_job(move || {
                    project.unpack_to(&target).map(Done::Opened).map_err(|error| format!("Cannot copy it: {error}."))
                });
            }
            _ => self.act_on_project(action, &typed, option_is_on),
        }
    }

    fn act_on_project(&mut self, action: Action, typed: &str, option_is_on: bool) {
        let Screen::Project(workspace) = &mut self.screen else { return };
        let (project, index, target) = (workspace.cx.project.clone(), workspace.cx.index.clone(), expand(typed));
        let is_indexed = workspace.cx.index_revision > 0;
        let outcome = match action {
            Action::ExportDocs => {
                return self.start_job(move || {
                    let index = if is_indexed { index } else { source::Index::build(&project).into() };
                    crate::reader::export_site(&project, index, &target)
                        .map(|page| Done::Wrote("Exported the handbook", page))
                });
            }
            Action::Publish => {
                return self.start_job(move || {
                    let program =
                        console::publish(&project, &target).map_err(|error| format!("Cannot publish it: {error}."))?;
                    Ok(Done::Wrote("Published the game", program))
                });
            }
            Action::Trash(path) => {
                return self.start_job(move || {
                    let file = project.root().ok_or("This project is read-only.")?.join(&path);
                    trash::delete(file)
                        .map_err(|error| format!("It stays where it is, as the trash refused it: {error}"))?;
                    Ok(Done::Trashed(path))
                });
            }
            Action::CreateFile => workspace.create_file(typed),
            Action::CreateFolder => workspace.create_folder(typed),
            Action::Move(from) => workspace.move_file(&from, typed, option_is_on),
            Action::Trust(trust) => {
                workspace.play.trust = trust;
                workspace.run(Command::Restart);
                let remembered = console::storage::set_trusted(&project, trust);
                remembered.map_err(|error| {
                    format!("This holds only until the project is closed, as it cannot be stored: {error}.")
                })
            }
            Action::Allow => {
                match workspace.play.wish.take() {
                    Some(Wish::OpenUrl(url)) => self.egui.open_url(eframe::egui::OpenUrl::new_tab(url)),
                    Some(Wish::ReadClipboard) => workspace.play.share_clipboard(),
                    None => {}
                }
                Ok(())
            }
            Action::Refuse => {
                workspace.play.refuse();
                Ok(())
            }
            Action::Recover => {
                for restored in workspace.documents.restore_recovered() {
                    match restored {
                        Ok(path) => workspace.cx.open_file(path),
                        Err(error) => workspace.cx.notify(Tone::Error, error.to_string()),
                    }
                }
                Ok(())
            }
            Action::DiscardRecovered => {
                workspace.documents.discard_recovered();
                Ok(())
            }
            _ => return,
        };
        self.conclude(outcome);
    }

    /// Closes the dialog, or leaves it open with the error so that the choice can be mended.
    fn conclude(&mut self, outcome: Result<(), String>) {
        match (outcome, &mut self.overlay) {
            (Ok(()), Some(Overlay::Dialog(_))) => self.uncover(),
            (Ok(()), _) => {}
            (Err(error), Some(Overlay::Dialog(dialog))) => dialog.fail(error),
            (Err(error), _) => self.toasts.add(Tone::Error, error),
        }
    }

    fn start_job(&mut self, work: impl FnOnce() -> Result<Done, String> + Send + 'static) {
        let job = Task::spawn(&self.egui, work);
        match &mut self.overlay {
            Some(Overlay::Dialog(dialog)) if !dialog.is_busy => {
                (dialog.is_busy, dialog.error, self.dialog_job) = (true, None, Some(job));
            }
            _ => self.background.push(job),
        }
    }

    pub(super) fn finish_jobs(&mut self) {
        if let Some(result) = Task::take_finished(&mut self.dialog_job) {
            self.conclude(result.as_ref().map(drop).map_err(String::clone));
            result.into_iter().for_each(|done| self.finish(done));
        }
        for job in std::mem::take(&mut self.background) {
            match job.poll() {
                Poll::Pending => self.background.push(job),
                Poll::Ready(Ok(done)) => self.finish(done),
                Poll::Ready(Err(error)) => self.toasts.add(Tone::Error, error),
            }
        }
    }

    fn finish(&mut self, done: Done) {
        match done {
            Done::NoFileDialog => self.ask(questions::type_a_path()),
            Done::Opened(project) => self.act(Action::Leave(Departure::To(project))),
            Done::Trashed(path) => self.workspace().into_iter().for_each(|workspace| workspace.trashed(&path)),
            Done::Wrote(what, path) => self.toasts.add(Tone::Success, format!("{what}: {}", abbreviate(&path))),
            Done::Quietly => {}
        }
    }

    fn unsaved(&self, departure: &Departure) -> Vec<String> {
        match (&self.screen, departure) {
            (Screen::Gallery(_), _) => Vec::new(),
            (Screen::Project(workspace), Departure::Tabs(tabs)) => workspace.unsaved_in(tabs),
            (Screen::Project(workspace), _) => workspace.documents.dirty_paths(),
        }
    }

    fn depart(&mut self, departure: Departure) {
        match departure {
            Departure::Tabs(tabs) => self.workspace().into_iter().for_each(|workspace| workspace.close_tabs(&tabs)),
            Departure::To(project) => self.show_project(project, false),
            Departure::Gallery => self.show_gallery(),
            Departure::Exit => {
                self.may_close = true;
                self.remember_window();
                self.egui.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn open_url(&mut self, url: String) {
        if ["http://", "https://", "mailto:"].iter().any(|scheme| url.to_ascii_lowercase().starts_with(scheme)) {
            self.start_job(move || {
                webbrowser::open(&url).map(|()| Done::Quietly).map_err(|error| format!("Cannot open {url}: {error}."))
            });
        } else {
            self.toasts.add(Tone::Info, format!("Only web and mail links are opened, not {url}"));
        }
    }

    fn carry_out(&mut self, request: Request) {
        let request = match self.workspace() {
            Some(workspace) => workspace.carry_out(request),
            None => Some(request),
        };
        match request {
            Some(Request::Run(command)) if self.offers(command) => self.run(command),
            Some(Request::Move { from, to }) => self.ask(questions::move_file(from, to)),
            Some(Request::Notify(tone, message)) => self.toasts.add(tone, message),
            _ => {}
        }
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::NewCart => self.ask(questions::new_cart(&self.places.work)),
            Command::OpenFolder | Command::OpenArchive => self.start_job(move || pick_project(command)),
            Command::CloseProject => self.act(Action::Leave(Departure::Gallery)),
            Command::Quit => self.act(Action::Leave(Departure::Exit)),
            Command::GoToFile => self.open_palette(""),
            Command::Palette => self.open_palette(">"),
            Command::GoToWord => self.open_palette("#"),
            Command::Outline => self.open_palette("@"),
            Command::GoToLine => self.open_palette(":"),
            Command::Shortcuts => self.cover(Overlay::Shortcuts),
            Command::ToggleTheme => {
                let dark = self.egui.theme() != eframe::egui::Theme::Dark;
                self.settings.edit(move |settings| settings.dark = Some(dark));
                self.apply_appearance();
            }
            Command::LargerInterface | Command::SmallerInterface => {
                let step = if command == Command::LargerInterface { 1.0 } else { -1.0 };
                let zoom = ((self.egui.zoom_factor() * 10.0).round() + step) / 10.0;
                self.settings.edit(move |settings| settings.interface_zoom = zoom);
                self.apply_appearance();
            }
            _ => self.run_on_project(command),
        }
    }

    fn run_on_project(&mut self, command: Command) {
        let Screen::Project(workspace) = &mut self.screen else { return };
        let (project, work) = (&workspace.cx.project, &self.places.work);
        let selected = workspace.cx.selection.path.clone().unwrap_or_default();
        let dialog = match command {
            Command::MakeEditable => questions::make_editable(project, work),
            Command::NewFile => questions::new_file(workspace.selected_folder()),
            Command::NewFolder => questions::new_folder(workspace.selected_folder()),
            Command::Rename => questions::move_file(selected.clone(), selected),
            Command::ExportDocs => questions::export_docs(project, work),
            Command::Publish => questions::publish(work),
            Command::ToggleTrust => questions::trust(workspace.play.trust),
            Command::Trash => {
                let inside = |path: &str| paths::is_within(path, &selected);
                let uses =
                    workspace.cx.index.edges().iter().filter(|edge| inside(&edge.to) && !inside(&edge.from.path));
                let mut users: Vec<String> = uses.map(|edge| edge.from.path.clone()).collect();
                users.dedup();
                questions::trash(selected, &users)
            }
            Command::Screenshot => {
                let Some(frame) = workspace.play.viewport.frame().cloned() else { return };
                let (folder, name) = (work.join("screenshots"), project.name().to_owned());
                return self.start_job(move || {
                    let file = unused(&folder, &name, ".png");
                    let written = std::fs::create_dir_all(&folder)
                        .and_then(|()| std::fs::write(&file, console::encode_png(&frame)));
                    written.map_err(|error| format!("Cannot write {}: {error}.", file.display()))?;
                    Ok(Done::Wrote("Saved a screenshot", file))
                });
            }
            _ => return workspace.run(command),
        };
        self.ask(dialog);
    }

    fn open_palette(&mut self, prefix: &str) {
        let commands = Command::ALL.iter().copied().filter(|command| self.offers(*command)).collect();
        let mut scope = Scope { commands, ..Scope::default() };
        if let Some(workspace) = self.workspace() {
            scope.index = Some(workspace.cx.index.clone());
            scope.outline =
                workspace.current_path().map(|path| workspace.documents.words(path, &workspace.cx)).unwrap_or_default();
            (scope.current, scope.open_files) = (workspace.current_path().map(str::to_owned), workspace.open_paths());
        }
        self.cover(Overlay::Palette(Palette::open(&self.egui, scope, prefix)));
    }
}

fn pick_project(command: Command) -> Result<Done, String> {
    let (picker, asked) = (rfd::FileDialog::new(), Instant::now());
    let picked = match command {
        Command::OpenArchive => {
            picker.set_title("Open a LÖVE game").add_filter("LÖVE game", &["love", "zip"]).pick_file()
        }
        _ => picker.set_title("Open a cart, a LÖVE project or a folder of Lua").pick_folder(),
    };
    match picked {
        Some(path) => open(&Origin::Path(path)).map(Done::Opened),
        None if asked.elapsed() < TOO_SOON_TO_CANCEL => Ok(Done::NoFileDialog),
        None => Ok(Done::Quietly),
    }
}
