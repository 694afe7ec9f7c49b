//! An open file, and LÖVE's `File` type. The `io` library uses the same one.

use std::{
    cell::{Cell, RefCell, RefMut},
    io::{self, BufRead, Cursor, Read, Seek, SeekFrom, Write},
    rc::Rc,
};

use cap_std::fs::OpenOptions;

use super::{contents, declined, done, read_noted, size_limit, sized_data, wants_data};
use crate::bind::{Api, Call, Object, Out, Result, fail, out};

const MODES: [(&str, &str); 4] = [("r", "r"), ("w", "w"), ("a", "a"), ("c", "c")];
const BUFFER_MODES: [(&str, &str); 3] = [("none", "none"), ("line", "line"), ("full", "full")];

/// Reads come from memory. Writes go straight to the disk as well, so nothing waits for a flush.
pub struct Stream {
    pub content: Cursor<Vec<u8>>,
    disk: Option<std::fs::File>,
    appends: bool,
}

impl Stream {
    /// `mode` is as for C's `fopen`.
    pub fn open(call: &Call, name: &str, mode: &str) -> Result<Self> {
        let (appends, updates) = (mode.starts_with('a'), mode.contains('+'));
        let bytes = match mode.as_bytes().first() {
            Some(b'r') => read_noted(call, name)?.bytes,
            Some(b'a') => call.host.read(name).map(|file| file.bytes).unwrap_or_default(),
            Some(b'w') => Vec::new(),
            _ => return Err(call.arg(2).bad("invalid mode")),
        };
        let mut stream = Self { content: Cursor::new(bytes), disk: None, appends };
        if updates || !mode.starts_with('r') {
            // A file of the project is copied into the save folder, which hides it from then on.
            let files = call.host.files.borrow();
            let is_saved = files.home_of(name).is_some_and(|home| files.save_path().as_os_str() == home.as_str());
            let mut options = OpenOptions::new();
            let disk = files.open_to_write(name, options.write(true).create(true).truncate(mode.starts_with('w')));
            let mut disk = disk.map_err(|error| format!("Could not open file {name}: {error}."))?;
            if !is_saved {
                disk.write_all(stream.content.get_ref())?;
            }
            stream.disk = Some(disk);
        }
        if appends && !updates {
            stream.content.seek(SeekFrom::End(0))?;
        }
        Ok(stream)
    }

    pub fn size(&self) -> u64 {
        self.content.get_ref().len() as u64
    }

    pub fn is_at_end(&self) -> bool {
        self.content.position() >= self.size()
    }

    pub fn read(&mut self, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Read::by_ref(&mut self.content).take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// With its line end, if it has one.
    pub fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        Ok((self.content.read_until(b'\n', &mut line)? > 0).then_some(line))
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let position = if self.appends { self.size() } else { self.content.position() };
        let disk = self.disk.as_mut().ok_or_else(|| io::Error::other("File is not opened for writing."))?;
        if position.saturating_add(bytes.len() as u64) > source::limits::FILE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        disk.seek(SeekFrom::Start(position))?;
        disk.write_all(bytes)?;
        self.content.set_position(position);
        self.content.write_all(bytes)
    }
}

pub struct File {
    pub name: String,
    class: &'static str,
    mode: Cell<&'static str>,
    buffer: Cell<(&'static str, f64)>,
    pub stream: RefCell<Option<Stream>>,
}

impl File {
    pub fn new(class: &'static str, name: &str, stream: Option<Stream>) -> Rc<Self> {
        let (mode, buffer) = (Cell::new("c"), Cell::new(("none", 0.0)));
        Rc::new(Self { name: name.to_owned(), class, mode, buffer, stream: RefCell::new(stream) })
    }

    pub fn opened(&self) -> Option<RefMut<'_, Stream>> {
        RefMut::filter_map(self.stream.borrow_mut(), Option::as_mut).ok()
    }

    fn open(&self, call: &Call, mode: &'static str) -> Result<()> {
        if mode != "c" {
            self.stream.replace(Some(Stream::open(call, &self.name, mode)?));
            self.mode.set(mode);
        }
        Ok(())
    }
}

impl Object for File {
    fn class(&self) -> &'static str {
        self.class
    }

    fn byte_size(&self) -> usize {
        self.opened().map_or(0, |stream| stream.size() as usize)
    }
}

pub fn bind(api: &mut Api) {
    api.module("filesystem").make("newFile", new_file);
    api.class("File", "Object")
        .get("open", open)
        .get("close", |call| {
            this(call)?.mode.set("c");
            out(this(call)?.stream.take().is_some())
        })
        .get("read", read)
        .act("write", |call| match this(call)?.opened() {
            Some(mut stream) => done(stream.write(&sized_data(call, 2)?)),
            None => declined("File is not opened for writing."),
        })
        .get("flush", |call| out(matches!(this(call)?.mode.get(), "w" | "a")))
        .get("seek", seek)
        .get("tell", |call| match this(call)?.opened() {
            Some(stream) => out(stream.content.position()),
            None => declined("Invalid position."),
        })
        .get("isEOF", |call| out(this(call)?.opened().is_none_or(|stream| stream.is_at_end())))
        .get("isOpen", |call| out(this(call)?.opened().is_some()))
        .get("getSize", size)
        .get("getMode", |call| out(this(call)?.mode.get()))
        .pure("getFilename", |call| out(this(call)?.name.clone()))
        .get("getBuffer", |call| out(this(call)?.buffer.get()))
        .act("setBuffer", |call| {
            this(call)?.buffer.set((call.choice(2, "file buffer mode", &BUFFER_MODES)?, call.number_or(3, 0.0)?));
            out(true)
        });
}

fn this(call: &Call) -> Result<Rc<File>> {
    call.object(1)
}

fn new_file(call: &Call) -> Result<Out> {
    let file = File::new("File", &call.text(1)?, None);
    match file.open(call, call.arg(2).choice_or("file open mode", &MODES, "c")?) {
        Ok(()) => out(file),
        Err(error) => declined(error.0),
    }
}

fn open(call: &Call) -> Result<Out> {
    let (file, mode) = (this(call)?, call.choice(2, "file open mode", &MODES)?);
    if file.opened().is_some() {
        return out(mode == "c");
    }
    file.open(call, mode).map_or_else(|error| declined(error.0), |()| out(true))
}

fn read(call: &Call) -> Result<Out> {
    let file = this(call)?;
    let (as_data, limit) = if call.arg(2).is_string() {
        (wants_data(call, 2)?, size_limit(call, 3)?)
    } else {
        (false, size_limit(call, 2)?)
    };
    let bytes = match file.opened() {
        Some(_) if file.mode.get() != "r" => fail("File is not opened for reading."),
        Some(mut stream) => Ok(stream.read(limit)?),
        None => Stream::open(call, &file.name, "r").and_then(|mut stream| Ok(stream.read(limit)?)),
    };
    bytes.map_or_else(|error| declined(error.0), |bytes| contents(as_data, &file.name, bytes))
}

fn seek(call: &Call) -> Result<Out> {
    let (file, position) = (this(call)?, u64::try_from(call.integer(2)?));
    let (Some(mut stream), Ok(position)) = (file.opened(), position) else { return out(false) };
    let is_valid = position <= stream.size() || file.mode.get() != "r";
    if is_valid {
        stream.content.set_position(position);
    }
    out(is_valid)
}

fn size(call: &Call) -> Result<Out> {
    let file = this(call)?;
    let size = file.opened().map(|stream| stream.size());
    match size.or_else(|| Some(call.host.files.borrow().info(&file.name)?.size)) {
        Some(size) => out(size),
        None => declined("Could not determine file size."),
    }
}
