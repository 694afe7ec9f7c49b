//! Keeps copies of unsaved text on disk, so that the next start can offer them back after a crash.
//!
//! Each running studio owns one locked sub-folder. One whose lock is free was left by a studio that is gone.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use crate::{Contents, save_atomically};

const HEADER: &str = "cartwright recovered edit, version 1";
const EXTENSION: &str = "edit";
const LOCK: &str = "lock";
/// How long typing is gathered before it is written.
const GATHER: Duration = Duration::from_millis(500);

/// Unsaved text that an earlier run left behind. It stays on disk until it is discarded or adopted.
pub struct Recovered {
    pub path: String,
    pub contents: Contents,
    base_fingerprint: u64,
    file: PathBuf,
}

impl Recovered {
    /// Whether the edits were made on top of exactly this.
    pub fn is_based_on(&self, contents: &Contents) -> bool {
        self.base_fingerprint == xxh3_64(&contents.encode())
    }

    pub fn discard(self) -> io::Result<()> {
        fs::remove_file(self.file)
    }

    fn read(file: PathBuf) -> Option<Self> {
        let bytes = fs::read(&file).ok()?;
        let mut fields = bytes.splitn(4, |&byte| byte == 0);
        let mut field = || str::from_utf8(fields.next()?).ok();
        field().filter(|&header| header == HEADER)?;
        let (path, base_fingerprint) = (field()?.to_owned(), field()?.parse().ok()?);
        Some(Self { path, base_fingerprint, contents: Contents::decode(fields.next()?), file })
    }
}

struct Unsaved {
    contents: Contents,
    base: Contents,
}

type Note = (String, Option<Unsaved>);

/// The writing side. Its calls return at once; dropping it writes what is still waiting.
pub struct Journal {
    folder: PathBuf,
    writer: Option<(Sender<Note>, JoinHandle<()>)>,
    locks: Vec<File>,
}

impl Journal {
    /// Starts a journal in a project's own `folder`, and returns what earlier runs left there, oldest first.
    pub fn open(folder: &Path, on_error: impl Fn(io::Error) + Send + 'static) -> io::Result<(Self, Vec<Recovered>)> {
        fs::create_dir_all(folder)?;
        let (mut locks, mut recovered) = (Vec::new(), Vec::new());
        for run in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
            let Ok(lock) = File::options().write(true).open(run.join(LOCK)) else { continue };
            if lock.try_lock().is_ok() && !remove_if_spent(&run) {
                recovered.extend(entries(&run).filter_map(Recovered::read));
                locks.push(lock);
            }
        }
        recovered.sort_by_cached_key(|edit| fs::metadata(&edit.file).and_then(|file| file.modified()).ok());

        let own = tempfile::Builder::new().prefix("run-").tempdir_in(folder)?.keep();
        // The copies may be of files that others cannot read.
        #[cfg(unix)]
        fs::set_permissions(&own, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        // Locked before it gets its name, so that no other studio takes this run for a dead one.
        let lock = tempfile::NamedTempFile::new_in(&own)?;
        lock.as_file().lock()?;
        locks.push(lock.persist(own.join(LOCK))?);

        let (sender, notes) = mpsc::channel();
        let folder = own.clone();
        let thread = std::thread::Builder::new().name("journal".into());
        let thread = thread.spawn(move || write_notes(&own, &notes, on_error))?;
        Ok((Self { folder, writer: Some((sender, thread)), locks }, recovered))
    }

    /// Notes that `path` now holds `contents`, edited from `base`.
    pub fn record(&self, path: &str, contents: Contents, base: Contents) {
        self.send((path.to_owned(), Some(Unsaved { contents, base })));
    }

    /// Notes that `path` has nothing unsaved.
    pub fn forget(&self, path: &str) {
        self.send((path.to_owned(), None));
    }

    /// Takes over a recovered edit, with no moment at which it is not on disk.
    pub fn adopt(&self, recovered: Recovered) -> io::Result<()> {
        fs::rename(&recovered.file, entry_file(&self.folder, &recovered.path))
    }

    fn send(&self, note: Note) {
        if let Some((sender, _)) = &self.writer {
            // The writer ends only when this sender is dropped.
            let _ = sender.send(note);
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            let _ = thread.join();
        }
        // Unlocked by hand, as a child process that is just starting shares the open files.
        for lock in self.locks.drain(..) {
            let _ = lock.unlock();
        }
        remove_if_spent(&self.folder);
    }
}

fn write_notes(folder: &Path, notes: &Receiver<Note>, on_error: impl Fn(io::Error)) {
    while let Ok(first) = notes.recv() {
        let deadline = Instant::now() + GATHER;
        let more = std::iter::from_fn(|| notes.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok());
        let mut latest: Vec<Note> = std::iter::once(first).chain(more).collect::<HashMap<_, _>>().into_iter().collect();
        // Removals come last, so that a renamed file is never without a copy.
        latest.sort_by_key(|(_, unsaved)| unsaved.is_none());
        for (path, unsaved) in latest {
            let file = entry_file(folder, &path);
            let written = match unsaved {
                Some(Unsaved { contents, base }) => {
                    let header = format!("{HEADER}\0{path}\0{}\0", xxh3_64(&base.encode()));
                    save_atomically(&file, &[header.into_bytes(), contents.encode()].concat())
                }
                None if file.exists() => fs::remove_file(file),
                None => Ok(()),
            };
            written.unwrap_or_else(&on_error);
        }
    }
}

fn entry_file(folder: &Path, path: &str) -> PathBuf {
    folder.join(format!("{:016x}.{EXTENSION}", xxh3_64(path.as_bytes())))
}

fn entries(run: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(run).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == EXTENSION))
}

fn remove_if_spent(run: &Path) -> bool {
    entries(run).next().is_none() && fs::remove_dir_all(run).is_ok()
}
