//! Holds stack comments against their functions, and their links against the words.

use crate::index::Meanings;
use crate::words::effects;
use crate::{Problem, Severity, Word, api, standard};

pub fn check(meanings: &Meanings<'_>, problems: &mut Vec<Problem>) {
    let (linked, file) = (meanings.linked, meanings.file);
    // A file of definitions for another tool has empty functions by design.
    if file.comments.first().is_some_and(|comment| file.source(*comment).starts_with("---@meta")) {
        return;
    }
    for (word, notes) in file.words.iter().zip(&file.notes) {
        if let (Some(span), Some(written), Some(function)) = (notes.effect, &word.effect, notes.function) {
            let function = &file.facts.functions[function as usize];
            if let Some(fault) = effects::fault(written, &file.facts, function) {
                let mended = effects::mend(written, &file.bytes, &file.facts, function);
                let message = format!("the stack comment of `{}` {fault}. The code says `{mended}`.", word.name);
                problems.push(file.problem(Severity::Error, span, message));
            }
        }
        for &span in &notes.links {
            let name = file.source(span);
            if !needs_no_word(&name, word) && linked.find_word(&name, Some(meanings.number)).is_none() {
                problems.push(file.problem(Severity::Error, span, linked.broken_link_message(&name)));
            }
        }
    }
}

/// Whether a name is one of the word's own inputs or outputs, one of Lua's, or one of the engine's tables or types.
fn needs_no_word(name: &str, word: &Word) -> bool {
    let is_own =
        word.effect.iter().flat_map(|effect| effect.inputs.iter().chain(&effect.outputs)).any(|item| item.name == name);
    let (table, member) = name.split_once('.').unwrap_or(("", name));
    let is_engine = api().names_in(name).next().is_some() || api().member("love", name).is_some();
    is_own || is_engine || standard::members(table).any(|known| known == member)
}
