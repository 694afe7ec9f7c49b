//! The window's long work, each piece on a thread of its own, and what follows when it ends.

use std::path::PathBuf;
use std::task::Poll;
use std::time::{Duration, Instant};

use source::{Project, carts};

use super::places::abbreviate;
use super::{Action, Departure, Overlay, Studio, questions};
use crate::Command;
use crate::settings::Origin;
use crate::task::Task;
use crate::theme::Tone;

/// rfd answers a missing file dialog as it does Cancel, but nobody cancels this quickly.
const TOO_SOON_TO_CANCEL: Duration = Duration::from_millis(700);

/// How a job ended.
pub enum Done {
    Quietly,
    NoFileDialog,
    Opened(Project),
    Trashed(String),
    Wrote(&'static str, PathBuf),
}

pub(super) fn open(origin: &Origin) -> Result<Project, String> {
    match origin {
        Origin::Path(path) => Project::open(path).map_err(|error| error.to_string()),
        Origin::Sample(name) => carts::samples()
            .into_iter()
            .find(|sample| sample.name() == name)
            .ok_or(format!("There is no sample named {name}.")),
    }
}

pub(super) fn pick_project(command: Command) -> Result<Done, String> {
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

impl Studio {
    /// Closes the dialog, or leaves it open with the error so that the choice can be mended.
    pub(super) fn conclude(&mut self, outcome: Result<(), String>) {
        match (outcome, &mut self.overlay) {
            (Ok(()), Some(Overlay::Dialog(_))) => self.uncover(),
            (Ok(()), _) => {}
            (Err(error), Some(Overlay::Dialog(dialog))) => dialog.fail(error),
            (Err(error), _) => self.toasts.add(Tone::Error, error),
        }
    }

    pub(super) fn start_job(&mut self, work: impl FnOnce() -> Result<Done, String> + Send + 'static) {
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
            Done::Wrote(what, path) => {
                let page = path.ends_with("index.html").then(|| path.clone());
                self.toasts.add_with_page(Tone::Success, format!("{what}: {}", abbreviate(&path)), page);
            }
            Done::Quietly => {}
        }
    }

    pub(super) fn open_url(&mut self, url: String) {
        if ["http://", "https://", "mailto:"].iter().any(|scheme| url.to_ascii_lowercase().starts_with(scheme)) {
            self.browse(url);
        } else {
            self.toasts.add(Tone::Info, format!("Only web and mail links are opened, not {url}"));
        }
    }

    pub(super) fn browse(&mut self, address: String) {
        self.background.push(Task::spawn(&self.egui, move || {
            webbrowser::open(&address)
                .map(|()| Done::Quietly)
                .map_err(|error| format!("Cannot open {address}: {error}."))
        }));
    }
}
