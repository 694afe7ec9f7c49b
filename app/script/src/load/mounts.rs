//! Numbers the mounts of one folder, so that each keeps its own state when an edit adds, removes or reorders them.

use std::rc::Rc;

use smallvec::smallvec;

use super::{Event, Facts, Loads};
use crate::code::Chunk;
use crate::luajit::{Thread, Val, Values};
use crate::text::{hash_of, lines};
use crate::vm::{Vm, argument};

/// In the name of a mounted file's unit, this stands between its path and the number of its mount.
const MARK: char = '#';

/// One call of `mount`.
pub struct Mount {
    folder: String,
    number: u32,
    line: Line,
}

/// The line of a unit that led to a mount.
#[derive(Default)]
struct Line {
    path: String,
    text: u64,
    /// What it assigns to, which outlasts an edit of the grants.
    target: u64,
}

pub fn path_in(unit_name: &Rc<str>) -> Rc<str> {
    unit_name.rsplit_once(MARK).map_or_else(|| unit_name.clone(), |(path, _)| path.into())
}

fn target_of(line: &[u8]) -> u64 {
    hash_of(line.split(|&byte| byte == b'=').next().map(<[u8]>::trim_ascii))
}

/// `(folder)`: what this mount adds to the names of its units, or nothing if it must first become a unit itself.
pub fn suffix(vm: &Vm, thread: Thread, arguments: &[Val]) -> Result<Values, Val> {
    let (loads, folder) = (&mut *vm.loads.borrow_mut(), argument(arguments, 0).text().into_owned());
    if loads.open.is_empty() {
        return Ok(Values::new());
    }
    if loads.journal.is_none() {
        vm.files.borrow_mut().loaded_again.insert(folder);
        return Ok(smallvec![vm.heap.string(MARK.to_string())]);
    }
    let line = Line::outermost(vm, thread).unwrap_or_default();
    let number = loads.number_for(vm, &folder, &line);
    if let Some(facts) = loads.recorded_facts() {
        facts.mounts.push(Mount { folder, number, line });
    }
    Ok(smallvec![vm.heap.string(format!("{MARK}{number}"))])
}

impl Line {
    fn outermost(vm: &Vm, thread: Thread) -> Option<Self> {
        let place = vm.frames_of_unit(thread).last()?.place();
        let chunk = vm.code.borrow().current.get(place.path.as_str())?.clone();
        let text = lines(&chunk.text).nth(place.line as usize - 1)?;
        Some(Self { text: hash_of(text.trim_ascii()), target: target_of(text), path: place.path })
    }

    /// How surely the mount on the line `new` is the one that was on this line; `None` if it is another.
    fn rate(&self, vm: &Vm, new: &Self) -> Option<u8> {
        let (code, files) = (vm.code.borrow(), vm.files.borrow());
        let chunk: Option<&Rc<Chunk>> = code.current.get(self.path.as_str()).filter(|_| files.exists(&self.path));
        let is_edited = || chunk.is_none_or(|chunk| !chunk.has_line(self.text));
        let has_target = || chunk.is_some_and(|chunk| lines(&chunk.text).any(|line| target_of(line) == self.target));
        match (self.text == new.text, self.target == new.target) {
            (true, _) if self.path == new.path => Some(3),
            _ if !is_edited() => None,
            (_, true) => Some(2),
            _ => (!has_target()).then_some(1),
        }
    }
}

impl Loads {
    /// That of the same mount in the old history, or else the lowest that is free.
    fn number_for(&self, vm: &Vm, folder: &str, line: &Line) -> u32 {
        let of_folder = |mount: &&Mount| mount.folder == folder;
        let ended =
            self.history.iter().filter_map(|event| if let Event::Exit(facts) = event { Some(&**facts) } else { None });
        let units = ended.chain(self.open.iter().map(|unit| &unit.facts));
        let taken: Vec<u32> =
            units.flat_map(|facts| &facts.mounts).filter(of_folder).map(|mount| mount.number).collect();
        let old_units = self.replay.iter().flat_map(|replay| replay.old_units());
        let old: Vec<&Mount> = old_units.flat_map(|facts: &Facts| &facts.mounts).filter(of_folder).collect();
        let free = old.iter().rev().filter(|mount| !taken.contains(&mount.number));
        let same =
            free.filter_map(|mount| Some((mount.line.rate(vm, line)?, mount.number))).max_by_key(|rated| rated.0);
        let is_unused = |number: &u32| !taken.contains(number) && old.iter().all(|mount| mount.number != *number);
        same.map(|rated| rated.1).or_else(|| (0..).find(is_unused)).unwrap_or_default()
    }
}
