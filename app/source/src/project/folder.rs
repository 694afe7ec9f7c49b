//! A project kept in a folder. Links are followed only while they stay inside it.

use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

use super::{FileInfo, check_size};
use crate::paths;

pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Opened for each use, as the folder may have been replaced since the last.
    fn dir(&self) -> io::Result<Dir> {
        Dir::open_ambient_dir(&self.root, cap_std::ambient_authority())
    }

    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let dir = self.dir()?;
        let metadata = dir.metadata(or_dot(path)).map_err(|error| match error.raw_os_error() {
            None => io::Error::new(error.kind(), "it is a link that leaves the project"),
            Some(_) => error,
        })?;
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a file"));
        }
        check_size(metadata.len())?;
        dir.read(path)
    }

    /// Whether `path` is refused for the links on it, rather than by the system.
    pub fn leaves(&self, path: &str) -> bool {
        self.dir().and_then(|dir| dir.metadata(or_dot(path))).is_err_and(|error| error.raw_os_error().is_none())
    }

    pub fn info(&self, path: &str) -> Option<FileInfo> {
        let metadata = self.dir().ok()?.metadata(or_dot(path)).ok()?;
        let modified = metadata.modified().ok().map(cap_std::time::SystemTime::into_std);
        (metadata.is_dir() || metadata.is_file()).then_some(FileInfo {
            is_dir: metadata.is_dir(),
            size: metadata.len(),
            modified,
        })
    }

    pub fn entries(&self, folder: &str) -> Vec<(String, bool)> {
        let Ok(entries) = self.dir().and_then(|dir| dir.read_dir(or_dot(folder))) else { return Vec::new() };
        let described = entries.flatten().filter_map(|entry| {
            let (name, kind) = (entry.file_name().into_string().ok()?, entry.file_type().ok()?);
            if kind.is_dir() || kind.is_file() {
                return Some((name, kind.is_dir()));
            }
            let path = paths::join(folder, &name);
            let is_dir = self.info(&path)?.is_dir;
            (!is_dir || !self.loops(&path)).then_some((name, is_dir))
        });
        described.collect()
    }

    /// Whether the link at `path` leads to a folder that the path has already been through.
    fn loops(&self, path: &str) -> bool {
        let real = |path: &Path| self.root.join(path).canonicalize().ok();
        let Some(target) = real(Path::new(path)) else { return true };
        Path::new(path).ancestors().skip(1).filter_map(real).any(|above| above.starts_with(&target))
    }
}

fn or_dot(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}
