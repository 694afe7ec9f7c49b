//! Evaluates code among a file's locals, and shows the results.

use super::page_of;
use crate::Failure;
use crate::errors::CONSOLE_CHUNK;
use crate::luajit::{Slot, Val, Values};
use crate::refresh::{describe, key_label, quote};
use crate::vm::Vm;

/// How many fields of a table are shown.
const FIELDS_SHOWN: usize = 12;

impl Vm {
    pub fn eval(&self, file: Option<&str>, code: &str) -> Result<Vec<String>, Failure> {
        let expression = format!("return {code}");
        let is_expression = self.heap.running().compile(expression.as_bytes(), CONSOLE_CHUNK).is_ok();
        let results = self.evaluate(file, if is_expression { &expression } else { code })?;
        let _kept = self.heap.anchored(results.iter().copied());
        Ok(results.into_iter().map(|result| self.show(result)).collect())
    }

    /// Runs code that shares the cells of those of the file's locals which it names.
    pub fn evaluate(&self, file: Option<&str>, code: &str) -> Result<Values, Failure> {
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
        let mut keys = Vec::new();
        value.each_slot(|key, _| keys.extend((key != Val::METATABLE).then_some(key)));
        let field = |(&key, position): (&Val, usize)| {
            let value = self.heap.get(Slot::new(value, key));
            let text = if value.is_table() { "{…}".into() } else { describe(value) };
            if key == Val::index(position) { text } else { format!("{} = {text}", key_label(key)) }
        };
        let more = keys.len().checked_sub(FIELDS_SHOWN + 1).map(|more| format!("… {} more", more + 1));
        let fields: Vec<String> =
            page_of(&self.heap, value, keys, 0..FIELDS_SHOWN).iter().zip(1..).map(field).chain(more).collect();
        let class = self.class_name(value).map_or_else(String::new, |class| class + " ");
        if fields.is_empty() { class + "{}" } else { format!("{class}{{ {} }}", fields.join(", ")) }
    }
}
