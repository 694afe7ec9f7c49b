//! What can go wrong with a file, in words for the user.

use std::{fmt, io};

#[derive(Debug)]
pub enum Fault {
    Refused(text::Refusal),
    Missing,
    Unreadable(io::Error),
    Unwritable(io::Error),
    ReadOnlyProject,
    ProjectIsGone,
    Conflict,
    /// An edit was worked out for text that is no longer there.
    Outdated,
}

impl Fault {
    pub(crate) fn of(self, path: &str) -> FileError {
        FileError { path: path.to_owned(), fault: self }
    }
}

#[derive(Debug)]
pub struct FileError {
    pub path: String,
    pub fault: Fault,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        match &self.fault {
            Fault::Refused(why) => write!(f, "{path} cannot be edited here: {why}."),
            Fault::Missing => write!(f, "{path} is no longer on disk."),
            Fault::Unreadable(why) => write!(f, "{path} could not be read: {why}."),
            Fault::Unwritable(why) => {
                write!(f, "{path} was not saved: {why}. Your text is still here; put that right and save again.")
            }
            Fault::ReadOnlyProject => write!(f, "{path} is in a read-only project. Make an editable copy first."),
            Fault::ProjectIsGone => write!(
                f,
                "{path} was not saved, as the project's folder is gone. Put that back, or open it where it is now \
                and take your edits along."
            ),
            Fault::Conflict => {
                write!(f, "{path} was not saved, as it has also changed on disk. Choose a version in its tab.")
            }
            Fault::Outdated => write!(f, "{path} has changed at that place. Save it, then try again."),
        }
    }
}

impl std::error::Error for FileError {}
