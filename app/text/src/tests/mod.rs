//! Tests of the text core. In their texts, `|` is a caret and `«…»` a selection.

mod editing;
mod files;
mod fuzzing;
mod highlighting;
mod literals;
mod properties;

use crate::{Buffer, Contents, Editing, Language, Selection, Selections};

fn buffer(text: &str, language: Language) -> Buffer {
    Buffer::new(Contents::decode(text.as_bytes()), language)
}

fn parse(marked: &str) -> (Buffer, Selections) {
    let (mut text, mut selections, mut anchor) = (String::new(), Vec::new(), 0);
    for character in marked.chars() {
        match character {
            '|' => selections.push(Selection::caret(text.len())),
            '«' => anchor = text.len(),
            '»' => selections.push(Selection::new(anchor, text.len())),
            _ => text.push(character),
        }
    }
    (buffer(&text, Language::Lua), Selections::new(selections, 0))
}

#[track_caller]
fn check(before: &str, act: impl FnOnce(&mut Editing), after: &str) {
    let (mut buffer, mut selections) = parse(before);
    act(&mut Editing { buffer: &mut buffer, selections: &mut selections, folded: &[] });
    let mut shown = buffer.rope().to_string();
    for range in selections.all().iter().rev().map(|selection| selection.range()) {
        let marked = if range.is_empty() { "|".to_owned() } else { format!("«{}»", &shown[range.clone()]) };
        shown.replace_range(range, &marked);
    }
    assert_eq!(shown, after);
}
