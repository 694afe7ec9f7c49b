//! One open file: its buffer, and how that stands to the disk and to the running game.

use std::io::ErrorKind;
use std::sync::atomic::{AtomicU64, Ordering};

use source::{Change, Problem, Project};
use text::{Bias, Buffer, Contents, Language, MAX_FILE_BYTES, Refusal};

use super::{Fault, FileError};

/// Names one state of one document.
pub(super) type Version = (u64, u64);

pub(super) struct Document {
    id: u64,
    pub path: String,
    pub buffer: Buffer,
    pub is_read_only: bool,
    /// What the file held when it was last read or written.
    pub saved: Contents,
    /// What it holds now, if that changed under unsaved edits.
    pub conflict: Option<Contents>,
    pub is_deleted: bool,
    pub save_failure: Option<String>,
    /// The unsaved text that the game runs, after a number or a colour was tuned.
    pub previewed: Option<Contents>,
    pub wants_preview: bool,
    /// The revision that the recovery journal knows, if it has a copy.
    pub journaled: Option<u64>,
    /// Where the user last worked, which is where a new view starts.
    pub last_caret: usize,
    pub problems: Vec<Problem>,
    pub problems_revision: u64,
    /// Whether the buffer differed from `saved` at a revision: comparing them takes too long to do every frame.
    compared: std::cell::Cell<Option<(u64, bool)>>,
}

pub(super) fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(crate) fn read_text(project: &Project, path: &str) -> Result<Contents, FileError> {
    if project.info(path).is_some_and(|info| info.size > MAX_FILE_BYTES) {
        return Err(Fault::Refused(Refusal::TooLarge).of(path));
    }
    let bytes = project.read(path).map_err(|error| Fault::Unreadable(error).of(path))?;
    Contents::from_file(&bytes).map_err(|refusal| Fault::Refused(refusal).of(path))
}

pub(super) fn is_not_found(error: &FileError) -> bool {
    matches!(&error.fault, Fault::Unreadable(error) if error.kind() == ErrorKind::NotFound)
}

impl Document {
    pub fn new(project: &Project, path: &str, contents: Contents) -> Self {
        Self {
            id: fresh_id(),
            path: path.to_owned(),
            buffer: Buffer::new(contents.clone(), Language::of_path(path)),
            is_read_only: project.root().is_none(),
            saved: contents,
            conflict: None,
            is_deleted: false,
            save_failure: None,
            previewed: None,
            wants_preview: false,
            journaled: None,
            last_caret: 0,
            problems: Vec::new(),
            problems_revision: 0,
            compared: Some((0, false)).into(),
        }
    }

    pub fn version(&self) -> Version {
        (self.id, self.buffer.revision())
    }

    pub fn is_lua(&self) -> bool {
        self.buffer.language() == Language::Lua
    }

    pub fn is_dirty(&self) -> bool {
        let known = self.compared.get().filter(|&(revision, _)| revision == self.buffer.revision());
        let differs = known.map_or_else(|| *self.buffer.contents() != self.saved, |(_, differs)| differs);
        self.compared.set(Some((self.buffer.revision(), differs)));
        differs || self.conflict.is_some()
    }

    pub fn change(&self) -> Change {
        Change::write(&self.path, self.buffer.contents().encode())
    }

    /// Looks at the file itself, as a watcher's report may be older than our own last save.
    pub fn check_disk(&mut self, project: &Project) -> Result<(), FileError> {
        // Our own save is told by its bytes: that is quick, and text with a zero in it would read back as binary.
        if project.info(&self.path).is_some_and(|info| info.size <= MAX_FILE_BYTES)
            && project.read(&self.path).is_ok_and(|bytes| bytes == self.saved.encode())
        {
            (self.is_deleted, self.conflict) = (false, None);
            return Ok(());
        }
        let on_disk = read_text(project, &self.path);
        self.is_deleted = on_disk.as_ref().is_err_and(is_not_found);
        if self.is_deleted {
            self.conflict = None;
            return Ok(());
        }
        let on_disk = on_disk?;
        if self.conflict.as_ref() == Some(&on_disk) {
            return Ok(());
        }
        if self.is_dirty() && on_disk != *self.buffer.contents() {
            self.conflict = Some(on_disk);
        } else {
            self.take(on_disk);
        }
        Ok(())
    }

    /// Puts the file's contents in the buffer. Undo brings back what was there.
    pub fn take(&mut self, on_disk: Contents) {
        self.buffer.set_contents(&on_disk);
        self.agree_on(on_disk);
    }

    /// Takes `on_disk` as what the buffer was edited from, which ends a conflict.
    pub fn agree_on(&mut self, on_disk: Contents) {
        (self.saved, self.conflict, self.previewed, self.save_failure) = (on_disk, None, None, None);
        self.compared.set(None);
        self.journaled = self.journaled.map(|_| u64::MAX);
    }

    pub fn save(&mut self, project: &Project) -> Result<Change, FileError> {
        let outcome = self.write(project);
        let failure = outcome.as_ref().err().filter(|error| !matches!(error.fault, Fault::Conflict));
        self.save_failure = failure.map(FileError::to_string);
        outcome
    }

    fn write(&mut self, project: &Project) -> Result<Change, FileError> {
        let root = project.root().ok_or_else(|| Fault::ReadOnlyProject.of(&self.path))?;
        self.check_disk(project)?;
        if self.conflict.is_some() {
            return Err(Fault::Conflict.of(&self.path));
        }
        let bytes = self.buffer.contents().encode();
        if self.is_dirty() || self.is_deleted {
            text::save_atomically(&root.join(&self.path), &bytes)
                .map_err(|error| Fault::Unwritable(error).of(&self.path))?;
        }
        self.is_deleted = false;
        self.buffer.end_step();
        self.agree_on(self.buffer.contents().clone());
        Ok(Change::write(&self.path, bytes))
    }

    /// Keeps the underlines on their text until the next analysis is there.
    pub fn move_problems(&mut self) {
        match self.buffer.edits_since(self.problems_revision) {
            Some(edits) => edits.for_each(|edit| {
                for Problem { span, .. } in &mut self.problems {
                    let start = edit.map(span.start, Bias::After);
                    *span = start..edit.map(span.end, Bias::Before).max(start);
                }
            }),
            None => self.problems.clear(),
        }
        self.problems_revision = self.buffer.revision();
    }
}
