//! Holds stack comments against their functions, and their links against the words.

use super::MOST_SEARCHES;
use crate::index::Meanings;

use crate::{Problem, Severity, Word, api, standard};

pub fn check(meanings: &Meanings<'_>, problems: &mut Vec<Problem>) {
    let (linked, file) = (meanings.linked, meanings.file);
    for (word, notes) in file.words.iter().zip(&file.notes) {
        if let (Some(span), Some(fault)) = (notes.effect, &notes.fault) {
            problems.push(file.problem(Severity::Error, span, fault));
        }
        for &span in &notes.links {
            let name = file.source(span);
            if !needs_no_word(&name, word) && linked.find_word(&name, Some(meanings.number)).is_none() {
                let message = if problems.len() < MOST_SEARCHES {
                    linked.broken_link_message(&name)
                } else {
                    format!("[{name}] links to no word.")
                };
                problems.push(file.problem(Severity::Error, span, message));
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
