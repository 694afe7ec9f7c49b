//! The store of open files, which all views share.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::task::Poll;

use eframe::egui;
use source::{Change, Project, Word, paths};
use text::{Contents, Language, MAX_FILE_BYTES};

use super::analysis::Analysis;
use super::document::{self, Document};
use super::recovery::Recovery;
use super::{Fault, FileError};
use crate::rewrite::Move;
use crate::task::{Task, discard};
use crate::theme::CODE_SIZE;
use crate::{Context, Request};

/// The shortest time between two texts sent to the game during a drag.
const PREVIEW_INTERVAL_SECS: f64 = 0.03;
/// More than this takes over a frame to read.
const LARGE_BYTES: u64 = 1 << 20;

/// Unsaved text, for a worker to write.
pub struct Draft {
    pub path: String,
    /// What the file must still hold.
    base: Contents,
    text: Contents,
}

impl Draft {
    /// `None` if anything is in the way, which [`Documents::save`] can then name.
    pub fn write(&self, project: &Project) -> Option<Change> {
        project.read(&self.path).ok().filter(|on_disk| *on_disk == self.base.encode())?;
        let bytes = self.text.encode();
        text::save_atomically(&project.root()?.join(&self.path), &bytes).ok()?;
        Some(Change::write(&self.path, bytes))
    }
}

pub struct Documents {
    /// The size of the code font, in points.
    pub code_size: f32,
    pub(super) project: Project,
    pub(super) open: BTreeMap<String, Document>,
    reading: BTreeMap<String, Task<Result<Contents, FileError>>>,
    pub(super) analysis: Analysis,
    pub(super) recovery: Recovery,
    /// Whole lines that were copied without a selection, which are pasted as whole lines too.
    pub(super) copied_lines: Option<String>,
    /// Saved texts for the game to go back to, of tuned files that were closed.
    abandoned_previews: Vec<Change>,
    next_preview_secs: f64,
    ctx: egui::Context,
}

impl Documents {
    pub fn new(cx: &Context, ctx: &egui::Context) -> Self {
        Self {
            code_size: CODE_SIZE,
            project: cx.project.clone(),
            open: BTreeMap::new(),
            reading: BTreeMap::new(),
            analysis: Analysis::default(),
            recovery: Recovery::start(cx.state_dir.as_deref(), ctx),
            copied_lines: None,
            abandoned_previews: Vec::new(),
            next_preview_secs: 0.0,
            ctx: ctx.clone(),
        }
    }

    /// A large file is read on a worker, so call it again until it is ready.
    pub fn open(&mut self, path: &str) -> Poll<Result<(), FileError>> {
        let is_large =
            || self.project.info(path).is_some_and(|info| (LARGE_BYTES..=MAX_FILE_BYTES).contains(&info.size));
        if self.open.contains_key(path) || !is_large() {
            return Poll::Ready(self.document(path).map(drop));
        }
        let reading = self.reading.entry(path.to_owned()).or_insert_with(|| {
            let (project, path) = (self.project.clone(), path.to_owned());
            Task::spawn(&self.ctx, move || Ok(document::read_text(&project, &path)))
        });
        let read = std::task::ready!(reading.poll());
        self.reading.remove(path);
        let contents = read.unwrap_or_else(|fault| Err(Fault::Unreadable(std::io::Error::other(fault)).of(path)))?;
        self.open.insert(path.to_owned(), Document::new(&self.project, path, contents));
        Poll::Ready(Ok(()))
    }

    pub(super) fn document(&mut self, path: &str) -> Result<&mut Document, FileError> {
        Ok(match self.open.entry(path.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Document::new(&self.project, path, document::read_text(&self.project, path)?))
            }
        })
    }

    /// Drops the file's buffer, unsaved edits included.
    pub fn close(&mut self, path: &str) {
        self.reading.remove(path);
        let Some(document) = self.open.remove(path) else { return };
        self.recovery.forget(path);
        if document.previewed.is_some() {
            self.abandoned_previews
                .push(Change::write(path, document.conflict.as_ref().unwrap_or(&document.saved).encode()));
            self.ctx.request_repaint();
        }
    }

    pub fn is_dirty(&self, path: &str) -> bool {
        self.open.get(path).is_some_and(Document::is_dirty)
    }

    /// Whether the file changed on disk under unsaved edits, and its tab is asking which to keep.
    pub fn has_conflict(&self, path: &str) -> bool {
        self.open.get(path).is_some_and(|document| document.conflict.is_some())
    }

    pub fn dirty_paths(&self) -> Vec<String> {
        self.open.keys().filter(|path| self.is_dirty(path)).cloned().collect()
    }

    /// The text of an open file, as it stands in its buffer.
    #[cfg(test)]
    pub fn text(&self, path: &str) -> Option<String> {
        self.open.get(path).map(|document| document.buffer.rope().to_string())
    }

    /// The words of a file in source order, unsaved ones included.
    pub fn words(&self, path: &str, cx: &Context) -> Vec<Word> {
        self.analysis.index(cx).file(path).map(|file| file.words.clone()).unwrap_or_default()
    }

    /// Writes the file, unless it has also changed on disk. On any failure the buffer stays as it is.
    pub fn save(&mut self, path: &str) -> Result<Change, FileError> {
        let project = self.project.clone();
        self.ctx.request_repaint();
        self.document(path)?.save(&project)
    }

    /// What [`Self::save`] would write to a file, if it has edits and no conflict.
    pub fn draft(&mut self, path: &str) -> Option<Draft> {
        let document = self.open.get_mut(path).filter(|document| document.is_dirty() && document.conflict.is_none())?;
        document.buffer.end_step();
        Some(Draft { path: path.to_owned(), base: document.saved.clone(), text: document.buffer.contents().clone() })
    }

    /// A worker has written this.
    pub fn saved_as(&mut self, draft: Draft) {
        if let Some(document) = self.open.get_mut(&draft.path) {
            document.is_deleted = false;
            document.agree_on(draft.text);
        }
    }

    /// Reloads the clean buffers among these files, and marks a conflict in the others.
    pub fn changed_on_disk(&mut self, changes: &[Change]) {
        for change in changes {
            self.reading.remove(&change.path);
            if let Some(document) = self.open.get_mut(&change.path) {
                // A file that cannot be read now keeps its buffer; saving looks again, and reports it.
                document.check_disk(&self.project).ok();
            }
        }
    }

    /// Follows a file or folder that was moved.
    pub fn follow(&mut self, moved: &Move) {
        let moves: Vec<_> = self.open.keys().map(|path| (path.clone(), moved.applied_to(path))).collect();
        for (old, new) in moves.into_iter().filter(|(old, new)| old != new) {
            let Some(mut document) = self.open.remove(&old) else { continue };
            self.recovery.forget(&old);
            document.buffer.set_language(Language::of_path(&new));
            (document.path, document.journaled, document.is_deleted) = (new.clone(), None, false);
            document.problems.clear();
            self.open.insert(new, document);
        }
        discard(std::mem::take(&mut self.analysis));
    }

    /// The open files that another program has moved: each is gone, and its bytes have turned up in one other place.
    pub fn moves_among(&self, changes: &[Change]) -> Vec<Move> {
        let moves = changes.iter().filter(|change| change.bytes.is_none()).filter_map(|gone| {
            let bytes = self.open.get(&gone.path)?.saved.encode();
            // One with another extension is an editor's backup.
            let is_twin = |new: &&Change| {
                new.bytes.as_deref() == Some(&bytes)
                    && Path::new(&new.path).extension() == Path::new(&gone.path).extension()
                    && !self.open.contains_key(&new.path)
            };
            let mut twins: Vec<&Change> = changes.iter().filter(is_twin).collect();
            if twins.len() > 1 {
                twins.retain(|twin| paths::file_name(&twin.path) == paths::file_name(&gone.path));
            }
            let [twin] = twins[..] else { return None };
            Some(Move { from: gone.path.clone(), to: twin.path.clone() })
        });
        // Two files with the same bytes must not end in one buffer.
        moves.map(|moved| (moved.to.clone(), moved)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// Keeps the recovery journal, the analysis and the game up to date. Call it once a frame.
    pub fn tick(&mut self, cx: &mut Context) {
        self.recovery.tick(self.open.values_mut(), cx);
        self.analysis.tick(&mut self.open, cx, &self.ctx);
        cx.requests.extend(self.abandoned_previews.drain(..).map(Request::Preview));
        let now = self.ctx.input(|input| input.time);
        for document in self.open.values_mut().filter(|document| document.wants_preview) {
            if now < self.next_preview_secs {
                self.ctx.request_repaint();
                return;
            }
            self.next_preview_secs = now + PREVIEW_INTERVAL_SECS;
            (document.wants_preview, document.previewed) = (false, Some(document.buffer.contents().clone()));
            cx.request(Request::Preview(document.change()));
        }
    }
}

impl Drop for Documents {
    fn drop(&mut self) {
        self.open.values_mut().for_each(|document| self.recovery.note(document));
        discard(std::mem::take(&mut self.analysis));
    }
}
