//! Replaces a file in one step, so that a crash or a full disk leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Writes `bytes` to `path`, through any symbolic link, keeping the file's permissions and owner.
pub fn save_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    StagedFile::new(path, bytes)?.commit()
}

/// A file's next contents, safely on the disk beside it. Dropping it leaves no trace.
pub struct StagedFile {
    temporary: TempPath,
    target: PathBuf,
}

impl StagedFile {
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        stage(path, |file| file.write_all(bytes))
    }

    /// Takes the old file's place. This needs no more room, so it hardly ever fails.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.temporary.persist(self.target)?)
    }
}

pub(crate) fn stage(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<StagedFile> {
    let target = follow_links(path)?;
    let existing = fs::metadata(&target).ok();
    // Renaming over a read-only file would succeed, against its owner's wish.
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = target.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    // Made like any new file, so that one that did not exist gets the usual permissions.
    let mut temporary =
        tempfile::Builder::new().prefix(".saving-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a privileged user may give a file away; anyone else keeps at least its group.
            let _ = fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()))
                .or_else(|_| fchown(temporary.as_file(), None, Some(metadata.gid())));
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    write(temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    Ok(StagedFile { temporary: temporary.into_temp_path(), target })
}

/// The file that `path` leads to, which need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
