//! A file's live values as a tree.

mod change;
mod eval;

use std::ops::Range;
use std::rc::Rc;

use crate::load::{Facts, UnitKind};
use crate::luajit::{Author, Heap, Slot, Val};
use crate::refresh::{END, Timeline, describe, key_label};
use crate::text::hash_of;
use crate::vm::Vm;
use crate::{Key, LiveValue, ValueKind, ValuePath};

/// A row of the tree. What a file returned is in no slot.
#[derive(Clone)]
struct Row {
    key: Key,
    slot: Option<Slot>,
    value: Val,
}

fn key_of(key: Val) -> Key {
    match (key.as_number(), key.as_bytes().map(std::str::from_utf8)) {
        (Some(number), _) if number.fract() == 0.0 && number.abs() < 1e15 => Key::Index(number as i64),
        (_, Some(Ok(name))) => Key::Field(name.into()),
        _ if key == Val::METATABLE => Key::Metatable,
        _ => Key::Other(hash_of(key)),
    }
}

fn kind_of(value: Val) -> ValueKind {
    match value {
        Val::NIL => ValueKind::Nil,
        Val::TRUE | Val::FALSE => ValueKind::Boolean,
        _ if value.as_number().is_some() => ValueKind::Number,
        _ if value.is_string() => ValueKind::String,
        _ if value.is_table() => ValueKind::Table,
        _ if value.is_function() => ValueKind::Function,
        _ => ValueKind::Object,
    }
}

/// Whether `class` has put this in a class, rather than the user.
fn is_class_machinery(key: Val, value: Val) -> bool {
    key == Val::METATABLE
        || matches!(key.as_bytes(), Some(b"__heirs" | b"__index" | b"__name" | b"__parts" | b"__shared"))
        || value.proto().is_some_and(|proto| proto.author() == Author::Framework)
}

/// The order in which a table's rows are listed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Data,
    Functions,
    Machinery,
}

/// The keys that would be at these places if all were sorted. A table may be huge, so the others are not.
fn page_of(heap: &Heap, table: Val, keys: Vec<Val>, places: Range<usize>) -> Vec<Val> {
    let group = |key: Val| match key.as_bytes() {
        Some([b'_', b'_', ..]) => Group::Machinery,
        None if key == Val::METATABLE => Group::Machinery,
        Some(_) if heap.get(Slot::new(table, key)).is_function() => Group::Functions,
        _ => Group::Data,
    };
    let mut keys: Vec<(Group, Val)> = keys.into_iter().map(|key| (group(key), key)).collect();
    let compare = |a: &(Group, Val), b: &(Group, Val)| a.0.cmp(&b.0).then_with(|| a.1.compare_as_key(b.1, Val::bits));
    let end = places.end.min(keys.len());
    let start = places.start.min(end);
    if end < keys.len() {
        keys.select_nth_unstable_by(end, compare);
    }
    if start > 0 && start < end {
        keys[..end].select_nth_unstable_by(start, compare);
    }
    keys[start..end].sort_unstable_by(compare);
    keys[start..end].iter().map(|grouped| grouped.1).collect()
}

impl Vm {
    fn loaded(&self) -> Result<Rc<Timeline>, String> {
        self.timeline().ok_or_else(|| "the game is still loading".into())
    }

    /// A file's units: its top level and its factory, and `love.load` or `setup` if that is written in it.
    fn units_of<'a>(&self, timeline: &'a Timeline, file: &str) -> Vec<(usize, &'a Facts)> {
        let code = self.code.borrow();
        let is_written_here = |facts: &Facts| {
            let is_call = facts.kind == UnitKind::Call;
            is_call
                && code.current.get(file).is_some_and(|chunk| {
                    chunk.outline.sites.iter().any(|site| {
                        facts.ran.contains(&site.id)
                            && site.name.ends_with(facts.name.rsplit('.').next().unwrap_or_default())
                    })
                })
        };
        let units = timeline.units.iter().map(|unit| &*unit.facts).enumerate();
        units.filter(|(_, facts)| facts.path.as_deref() == Some(file) || is_written_here(facts)).collect()
    }

    /// The name and cell of each local. A factory's hide the top level's.
    pub fn locals_of(&self, timeline: &Timeline, file: &str) -> Vec<(Val, Val)> {
        let mut locals: Vec<(Val, Val)> = Vec::new();
        for (_, facts) in self.units_of(timeline, file) {
            locals.retain(|local| !facts.locals.contains(&local.0));
            locals.extend(
                facts
                    .locals
                    .iter()
                    .filter_map(|&name| Some((name, timeline.state.value(Slot::new(facts.scope, name), END)?.1))),
            );
        }
        locals
    }

    fn rows_of_file(&self, timeline: &Timeline, file: &str) -> Vec<Row> {
        let row = |key, slot| Row { key, slot: Some(slot), value: self.heap.get(slot) };
        let locals = self.locals_of(timeline, file).into_iter();
        let mut rows: Vec<Row> =
            locals.map(|(name, cell)| row(Key::Local(name.text().into()), Slot::new(cell, Val::CONTENT))).collect();
        let (units, mut globals) = (self.units_of(timeline, file), Vec::new());
        for &(number, _) in &units {
            let written = timeline.own_segments(number).flat_map(|(_, effects)| effects.writes_to(self.heap.globals()));
            globals.extend(written.filter(|name| name.is_string()).map(|name| Slot::new(self.heap.globals(), name)));
        }
        // Many games make their globals in play, so those that the file names count too, unless another file made them.
        if let Some(chunk) = self.code.borrow().current.get(file) {
            let named =
                chunk.protos.iter().flat_map(|proto| proto.strings()).map(|name| Slot::new(self.heap.globals(), name));
            let is_plays = |slot: &Slot| {
                timeline.state.writes(*slot).is_none() && !self.files.borrow().given_globals.contains(&*slot.key.text())
            };
            globals.extend(named.filter(|&slot| !self.heap.get(slot).is_nil()).filter(is_plays));
        }
        globals.sort_by_key(|slot| slot.key.as_bytes());
        globals.dedup();
        rows.extend(globals.into_iter().map(|slot| row(Key::Global(slot.key.text().into()), slot)));
        let result = units.iter().rfind(|(_, facts)| facts.path.is_some()).map(|(_, facts)| facts.result);
        let is_news = |result: &Val| {
            !result.is_nil()
                && *result != Val::TRUE
                && !rows.iter().any(|row| row.value == *result && result.is_object())
        };
        rows.extend(result.filter(is_news).map(|value| Row { key: Key::Returned, slot: None, value }));
        rows
    }

    /// With the keys that loading filled and play has emptied, in no order.
    fn keys_of_table(&self, timeline: &Timeline, table: Val) -> Vec<Val> {
        let mut keys = Vec::new();
        table.each_slot(|key, _| keys.push(key));
        let is_emptied = |&slot: &Slot| {
            self.heap.get(slot).is_nil() && timeline.state.value(slot, END).is_some_and(|loaded| !loaded.1.is_nil())
        };
        let loaded = timeline.state.keys(table).map(|key| Slot::new(table, key));
        keys.extend(loaded.filter(is_emptied).map(|slot| slot.key));
        if self.heap.field(table, "__heirs").is_table() {
            keys.retain(|&key| !is_class_machinery(key, self.heap.get(Slot::new(table, key))));
        }
        keys
    }

    fn row_at(&self, table: Val, key: Val) -> Row {
        Row { key: key_of(key), slot: Some(Slot::new(table, key)), value: self.heap.get(Slot::new(table, key)) }
    }

    fn find(&self, timeline: &Timeline, path: &ValuePath) -> Result<Row, String> {
        let gone = || "this value is no longer there".to_owned();
        let (first, rest) = path.keys.split_first().ok_or_else(gone)?;
        let top = self.rows_of_file(timeline, &path.file).into_iter().find(|row| row.key == *first).ok_or_else(gone)?;
        rest.iter().try_fold(top, |row, key| {
            let table = Some(row.value).filter(|value| value.is_table()).ok_or_else(gone)?;
            let key = match key {
                Key::Index(index) => Val::number(*index as f64),
                Key::Field(name) => self.heap.string(name),
                _ => self
                    .keys_of_table(timeline, table)
                    .into_iter()
                    .find(|&other| key_of(other) == *key)
                    .ok_or_else(gone)?,
            };
            Ok(self.row_at(table, key))
        })
    }

    /// What loading left in a slot, if it had to do with that slot's table.
    fn loaded_value(&self, timeline: &Timeline, slot: Slot) -> Option<Val> {
        timeline
            .state
            .value(slot, END)
            .map(|found| found.1)
            .or((slot.object == self.heap.globals()).then_some(Val::NIL))
    }

    pub fn values(&self, path: &ValuePath, wanted: Range<usize>) -> Result<Vec<LiveValue>, String> {
        let timeline = self.loaded()?;
        let rows: Vec<Row> = if path.keys.is_empty() {
            self.rows_of_file(&timeline, &path.file).into_iter().skip(wanted.start).take(wanted.len()).collect()
        } else {
            let table = self.find(&timeline, path)?.value;
            let keys = if table.is_table() { self.keys_of_table(&timeline, table) } else { Vec::new() };
            page_of(&self.heap, table, keys, wanted).into_iter().map(|key| self.row_at(table, key)).collect()
        };
        Ok(rows.into_iter().map(|row| self.present(&timeline, row)).collect())
    }

    fn present(&self, timeline: &Timeline, Row { key, slot, value }: Row) -> LiveValue {
        let label = match &key {
            Key::Local(name) | Key::Global(name) => name.clone(),
            _ => slot.map_or_else(|| "(returned)".into(), |slot| key_label(slot.key)),
        };
        let children = if value.is_table() { self.keys_of_table(timeline, value).len() } else { 0 };
        let loaded_as =
            slot.and_then(|slot| self.loaded_value(timeline, slot)).filter(|&loaded| loaded != value).map(describe);
        let place = self.code.borrow().site_of(value).map(|(chunk, site)| chunk.place_of(site));
        let text = match (value.is_table(), self.class_name(value)) {
            (true, class) => format!(
                "{}{{{}}}",
                class.map_or_else(String::new, |class| class + " "),
                if children == 0 { "" } else { "…" }
            ),
            (false, class) => class.unwrap_or_else(|| describe(value)),
        };
        LiveValue { key, label, kind: kind_of(value), text, children, loaded_as, place }
    }

    /// The name of an instance's class, or of an engine object's type.
    fn class_name(&self, value: Val) -> Option<String> {
        let metatable = Some(value.metatable()).filter(|metatable| metatable.is_table())?;
        let name = self.heap.field(metatable, "__name");
        if name.is_string() {
            return Some(name.text().into());
        }
        let function = Some(self.heap.field(metatable, "type")).filter(|function| {
            value.is_userdata() && function.proto().is_some_and(|proto| proto.author() == Author::Engine)
        })?;
        self.heap.running().call(function, &[value], None).ok()?.first().map(|name| name.text().into())
    }
}
