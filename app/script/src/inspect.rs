//! A file's live values as a tree, and the means to change one, reset it, write it back, or evaluate code beside it.

use std::ops::Range;
use std::rc::Rc;

use source::Place;

use crate::errors::CONSOLE_CHUNK;
use crate::load::{Facts, UnitKind};
use crate::luajit::{Slot, Val};
use crate::refresh::{END, Timeline, describe, key_label, quote};
use crate::text::{self, Tokens, hash_of};
use crate::vm::Vm;
use crate::{Failure, Key, LiveValue, SourceEdit, ValueKind, ValuePath};

/// How many fields of a table `eval` shows.
const FIELDS_SHOWN: usize = 12;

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
    fn locals_of(&self, timeline: &Timeline, file: &str) -> Vec<(Val, Val)> {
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
            let own = timeline
                .segments(timeline.units[number].events.clone())
                .filter(|(position, _)| timeline.unit_at(*position) == number);
            let written = own.flat_map(|(_, effects)| &effects.writes).map(|write| write.slot);
            globals.extend(written.filter(|slot| slot.object == self.heap.globals() && slot.key.is_string()));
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

    /// With the keys that loading filled and play has emptied.
    fn keys_of_table(&self, timeline: &Timeline, table: Val) -> Vec<Val> {
        let mut keys: Vec<Val> = timeline.state.contents(table, END).iter().map(|pair| pair.0).collect();
        table.each_slot(|key, _| keys.push(key));
        keys.sort_unstable();
        keys.dedup();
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
            let mut keys = if table.is_table() { self.keys_of_table(&timeline, table) } else { Vec::new() };
            keys.sort_by_key(|key| (key.as_number().is_none(), !key.is_string(), key.as_bytes()));
            keys.into_iter().skip(wanted.start).take(wanted.len()).map(|key| self.row_at(table, key)).collect()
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
            value.is_userdata() && function.proto().is_some_and(|proto| proto.author() == crate::luajit::Author::Engine)
        })?;
        self.heap.running().call(function, &[value], None).ok()?.first().map(|name| name.text().into())
    }

    fn assign(&self, row: &Row, value: Val) -> Result<(), String> {
        let slot = row.slot.ok_or("what a file returned cannot be replaced; change its fields, or edit the file")?;
        if slot.key == Val::METATABLE && !value.is_table() && !value.is_nil() {
            return Err("a metatable is a table or nil".into());
        }
        self.heap.set(slot, value);
        self.heap.flush_compiled_code();
        Ok(())
    }

    pub fn set_value(&self, path: &ValuePath, expression: &str) -> Result<(), Failure> {
        let value = self.heap.anchored(self.evaluate(Some(&path.file), &format!("return {{ ({expression}\n) }}"))?);
        let row = self.loaded().and_then(|timeline| self.find(&timeline, path));
        let value = self.heap.get(Slot::new(value.first(), Val::index(1)));
        row.and_then(|row| self.assign(&row, value)).map_err(|message| Failure::new(message, None))
    }

    /// A table gets its own fields back too, but not theirs.
    pub fn reset_value(&self, path: &ValuePath) -> Result<(), String> {
        let timeline = self.loaded()?;
        let row = self.find(&timeline, path)?;
        let loaded = row.slot.map_or(Some(row.value), |slot| self.loaded_value(&timeline, slot));
        let loaded = loaded.ok_or("play made this value, so there is nothing to go back to")?;
        if loaded != row.value {
            return self.assign(&row, loaded);
        }
        if loaded.is_table() && timeline.state.is_born(loaded) {
            for slot in self.keys_of_table(&timeline, loaded).into_iter().map(|key| Slot::new(loaded, key)) {
                self.heap.set(slot, self.loaded_value(&timeline, slot).unwrap_or(Val::NIL));
            }
        }
        self.heap.flush_compiled_code();
        Ok(())
    }

    pub fn write_back(&self, path: &ValuePath) -> Result<SourceEdit, String> {
        let timeline = self.loaded()?;
        let row = self.find(&timeline, path)?;
        if row.value.is_object() || row.value.as_number().is_some_and(f64::is_nan) {
            return Err("only a number, string or boolean can be written back".into());
        }
        let (position, loaded) = row
            .slot
            .and_then(|slot| timeline.state.value(slot, END))
            .ok_or("play made this value, so no text defines it")?;
        let names: Vec<String> = path
            .keys
            .iter()
            .filter_map(|key| match key {
                Key::Local(name) | Key::Global(name) | Key::Field(name) => Some(name.clone()),
                Key::Index(index) => Some(index.to_string()),
                _ => None,
            })
            .collect();
        let file =
            timeline.units[timeline.unit_at(position)].facts.path.clone().unwrap_or_else(|| path.file.as_str().into());
        let chunk = self.code.borrow().current.get(&file).cloned().ok_or("its file is not loaded")?;
        let literals =
            Tokens::read(&chunk.text).map(|tokens| text::literals_named(&tokens, &names)).unwrap_or_default();
        let means_loaded = |range: &Range<usize>| {
            let function = self.heap.running().compile(&[b"return ", &chunk.text[range.clone()]].concat(), b"=literal");
            function
                .ok()
                .and_then(|function| self.call(function, &[]).ok())
                .is_some_and(|results| results.first() == Some(&loaded))
        };
        let mut fitting = literals.into_iter().filter(|(_, range)| means_loaded(range));
        let (fit, range) = fitting
            .next()
            .ok_or_else(|| format!("{file} works this value out, so there is no literal to write it to"))?;
        if fitting.next().is_some_and(|(next_fit, _)| next_fit == fit) {
            return Err(format!("several places in {file} define a value like this one; edit the right one by hand"));
        }
        let (place, old_text) = (
            Place::new(&*file, line_at(&chunk.text, range.start)),
            String::from_utf8_lossy(&chunk.text[range.clone()]).into(),
        );
        Ok(SourceEdit {
            place,
            range,
            old_text,
            new_text: row.value.as_bytes().map_or_else(|| describe(row.value), quote),
        })
    }

    /// The line of the literal that seems to define a value, or else where its name first stands.
    pub fn line_defining(&self, file: &str, name: &str) -> u32 {
        let names: Vec<String> = name.split(['.', '[', ']']).filter(|part| !part.is_empty()).map(Into::into).collect();
        let line = self.code.borrow().current.get(file).and_then(|chunk| {
            let tokens = Tokens::read(&chunk.text)?;
            let literals = text::literals_named(&tokens, &names);
            let start = literals.first().map(|(_, range)| range.start);
            start.or_else(|| text::first_mention(&tokens, names.last()?)).map(|start| line_at(&chunk.text, start))
        });
        line.unwrap_or(1)
    }

    pub fn eval(&self, file: Option<&str>, code: &str) -> Result<Vec<String>, Failure> {
        let expression = format!("return {code}");
        let is_expression = self.heap.running().compile(expression.as_bytes(), CONSOLE_CHUNK).is_ok();
        let results = self.evaluate(file, if is_expression { &expression } else { code })?;
        let _kept = self.heap.anchored(results.iter().copied());
        Ok(results.into_iter().map(|result| self.show(result)).collect())
    }

    /// Runs code that shares the cells of those of the file's locals which it names.
    fn evaluate(&self, file: Option<&str>, code: &str) -> Result<crate::luajit::Values, Failure> {
        let mut locals =
            file.zip(self.timeline()).map(|(file, timeline)| self.locals_of(&timeline, file)).unwrap_or_default();
        locals.retain(|(name, _)| code.contains(&*name.text()));
        let declared: String = locals.iter().map(|(name, _)| format!("local {} ", name.text())).collect();
        let unplaced = |failure: Failure| match failure
            .message
            .split_once(": ")
            .filter(|(place, _)| place.starts_with("console:"))
        {
            Some((_, message)) => Failure { message: message.into(), ..failure },
            None => failure,
        };
        let thread = self.heap.running();
        let compiled = thread.compile(code.as_bytes(), CONSOLE_CHUNK).and_then(|_| {
            self.compile_text(thread, format!("{declared}return function(...) {code}\nend").as_bytes(), CONSOLE_CHUNK)
        });
        let function = self.call(compiled.map_err(|message| unplaced(Failure::new(message, None)))?, &[])?[0];
        for (index, (name, own)) in function.named_cells().enumerate() {
            if let Some(&(_, cell)) = locals.iter().find(|local| local.0.as_bytes() == Some(name)) {
                self.heap.join(function, index, cell);
                if own.is_assignable() {
                    cell.make_assignable();
                }
            }
        }
        let results = self.call(function, &[]).map_err(unplaced);
        self.heap.flush_compiled_code();
        results
    }

    /// A table shows its first fields.
    fn show(&self, value: Val) -> String {
        if !value.is_table() {
            return self.class_name(value).or(value.as_bytes().map(quote)).unwrap_or_else(|| describe(value));
        }
        let mut slots = value.slots();
        slots.retain(|(key, _)| *key != Val::METATABLE);
        slots.sort_by_key(|(key, _)| (key.as_number().is_none(), key.as_bytes()));
        let field = |(position, &(key, value)): (usize, &(Val, Val))| {
            let text = if value.is_table() { "{…}".into() } else { describe(value) };
            if key == Val::index(position + 1) { text } else { format!("{} = {text}", key_label(key)) }
        };
        let more = slots.len().checked_sub(FIELDS_SHOWN + 1).map(|more| format!("… {} more", more + 1));
        let fields: Vec<String> = slots.iter().enumerate().take(FIELDS_SHOWN).map(field).chain(more).collect();
        let class = self.class_name(value).map_or_else(String::new, |class| class + " ");
        if fields.is_empty() { class + "{}" } else { format!("{class}{{ {} }}", fields.join(", ")) }
    }
}

fn line_at(text: &[u8], offset: usize) -> u32 {
    1 + memchr::memchr_iter(b'\n', &text[..offset]).count() as u32
}
