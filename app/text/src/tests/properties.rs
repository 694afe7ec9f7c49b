//! The rope, its edits and its highlighter, held against a plain string.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::buffer;
use crate::{
    Bias, Contents, Edit, Editing, Grouping, Language, Lines, Motion, Patch, Selection, Selections, highlight,
};

const PIECES: &[&str] = &[
    "a", "end", "do", " ", "  ", "\t", "\n", "\n", "\r\n", "\r", "é", "e\u{301}", "語", "🙂", "(", ")", "{", "\"",
    "--", "[[", "]]", "[=[", "]=]", "\\", "```", "```lua", "/*", "*/", "---", "'",
];
const MOTIONS: [Motion; 6] =
    [Motion::Left, Motion::Right, Motion::WordLeft, Motion::WordRight, Motion::LineStart, Motion::LineEnd];

fn text(pieces: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..pieces).prop_map(|pieces| pieces.concat())
}

fn cuts() -> impl Strategy<Value = Vec<(usize, usize, String)>> {
    vec((0..40_usize, 0..8_usize, text(4)), 1..4)
}

/// Replacements that fit `text`, from gaps and lengths.
fn fitted(text: &str, cuts: Vec<(usize, usize, String)>) -> Vec<(Range<usize>, String)> {
    let mut end = 0;
    let fit = |(gap, length, new)| {
        let start = text.floor_char_boundary(end + gap);
        end = text.floor_char_boundary(start + length);
        (start..end, new)
    };
    cuts.into_iter().map(fit).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_bytes_survive_loading_and_an_edit_elsewhere(
        parts in vec(prop_oneof![
            vec(any::<u8>(), 0..4),
            select(&["\u{FEFF}", "\r\n", "\u{10FF80}", "\u{10FFFF}", "\u{10FF7F}"][..]).prop_map(Vec::from),
        ], 0..30),
    ) {
        let bytes = parts.concat();
        let mut contents = Contents::decode(&bytes);
        prop_assert_eq!(&contents.encode(), &bytes);
        let end = contents.rope.len_bytes();
        prop_assert_eq!(contents.locate([bytes.len(), bytes.len()].into_iter()), Some(vec![end, end]));
        Edit::replace(end..end, "x").apply(&mut contents.rope);
        prop_assert_eq!(contents.encode(), [&bytes[..], b"x"].concat());
    }

    #[test]
    fn edits_undo_and_redo_agree_with_a_string(start in text(40), steps in vec(cuts(), 1..6)) {
        let mut buffer = buffer(&start, Language::Plain);
        let mut versions = vec![start];
        for cuts in steps {
            let old = versions.last().unwrap();
            let replacements = fitted(old, cuts);
            let mut new = old.clone();
            replacements.iter().rev().for_each(|(range, text)| new.replace_range(range.clone(), text));
            let edit = Edit::new(replacements.clone());
            for at in (0..old.len()).filter(|at| replacements.iter().all(|(range, _)| !range.contains(at))) {
                prop_assert_eq!(new.as_bytes()[edit.map(at, Bias::After)], old.as_bytes()[at]);
            }
            if !edit.is_empty() {
                buffer.patch(Patch::new(buffer.contents().clone(), edit));
                prop_assert_eq!(buffer.rope(), &new);
                versions.push(new);
            }
        }
        for version in versions.iter().rev().skip(1) {
            buffer.undo();
            prop_assert_eq!(buffer.rope(), version);
        }
        for version in &versions[1..] {
            buffer.redo();
            prop_assert_eq!(buffer.rope(), version);
        }
    }

    #[test]
    fn the_edit_between_two_texts_leads_from_one_to_the_other(old in text(40), new in text(40)) {
        let mut rope = old.as_str().into();
        Edit::between(&old, &new, crate::compare::PATIENCE).apply(&mut rope);
        prop_assert_eq!(rope, new);
    }

    #[test]
    fn any_commands_keep_the_cursors_valid_and_can_be_undone(
        start in text(40),
        actions in vec((0..18_usize, 0..100_usize, select(PIECES)), 1..30),
    ) {
        let (mut buffer, mut selections) = (buffer(&start, Language::Lua), Selections::default());
        for (action, number, piece) in actions {
            let (rope, motion) = (buffer.rope().clone(), MOTIONS[number % MOTIONS.len()]);
            let mut editing = Editing { buffer: &mut buffer, selections: &mut selections, folded: &[] };
            match action {
                0 | 1 => *editing.selections = editing.selections.with(Selection::caret(rope.snap(number))),
                2 | 3 => *editing.selections = editing.selections.map(|old| old.moved(&rope, motion, action == 2)),
                4 | 5 => piece.chars().for_each(|typed| editing.type_char(typed)),
                6 => editing.new_line(),
                7 => editing.tab(),
                8 => editing.delete(motion),
                9 => editing.paste(piece),
                10 => editing.cut(),
                11 => editing.toggle_comment(),
                12 => editing.move_lines(number % 2 == 0),
                13 => editing.duplicate_lines(),
                14 => editing.outdent_lines(),
                15 => editing.complete(number % 4, piece),
                16 => editing.paste_lines(piece),
                _ => *editing.selections = editing.buffer.undo().unwrap_or((Selections::default(), Grouping::Alone)).0,
            }
            prop_assert_eq!(&buffer.rope().snap_all(&selections), &selections);
        }
        while buffer.undo().is_some() {}
        prop_assert_eq!(buffer.rope(), &start);
    }

    #[test]
    fn highlighting_one_line_agrees_with_highlighting_all(
        language in select(&[Language::Lua, Language::Markdown, Language::Shader][..]),
        padding in 0..1000_usize,
        start in text(60),
        steps in vec((cuts(), 0..30_usize), 1..5),
    ) {
        // The padding moves the rope's chunk boundary through the text.
        let padded = format!("{}\n{start}{}", " ".repeat(padding), " ".repeat(500));
        let mut buffer = buffer(&padded, language);
        for (mut cuts, line) in steps {
            cuts[0].0 += padding;
            buffer.patch(Patch::new(buffer.contents().clone(), Edit::new(fitted(&buffer.rope().to_string(), cuts))));
            let (rope, highlighter) = buffer.highlighted();
            let range = rope.line_range(line % rope.len_lines());
            for span in highlight(&rope.to_string(), language) {
                let at = span.range.start.max(range.start);
                if at < span.range.end.min(range.end) {
                    prop_assert_eq!(highlighter.role_at(rope, at), span.role, "at {} of {:?}", at, rope.to_string());
                }
            }
            prop_assert!(!highlighter.end_frame());
        }
    }
}
