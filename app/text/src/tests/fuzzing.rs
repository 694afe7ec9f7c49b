//! Seeded jumbles for what reads text or bytes: the journal, literals, patches and wrapping.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::literal::{Colour, Number};
use crate::{Contents, Edit, Journal, Language, Lines, Patch, Rope, Wrapped, highlight};

const CODE: &[&str] = &[
    "0",
    "1",
    "0.5",
    ".",
    "255",
    "/255",
    "99999999999999999999",
    "-",
    "- ",
    ",",
    ", ",
    "{",
    "}",
    "(",
    ")",
    "{0.5,1,0}",
    "setColor",
    "(1/255, 0, 0, .5)",
    "'#12aBcD'",
    "\"#",
    "'",
    "é",
    "x",
    "e",
    "return ",
    "=",
    " ",
    "..",
    "--",
];
const PROSE: &[&str] = &["a", "word", " ", " ", "  ", "\t", "語", "e\u{301}", "🙂", "longer-than-a-row"];
const BYTES: &[&[u8]] = &[b"a", b"\n", b"\r\n", b"\xE9", "é".as_bytes(), b"\xEF\xBB\xBF", "\u{10FFFF}".as_bytes()];
const FIELDS: &[&[u8]] =
    &[b"cartwright recovered edit, version 1\0", b"\0", b"a.lua\0", b"../a\0", b"12\0", b"\xFF", b"x"];

fn jumble<T: std::fmt::Debug + Clone>(pieces: &'static [T], most: usize) -> impl Strategy<Value = Vec<T>> {
    vec(select(pieces), 0..most)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_dragged_number_is_still_a_number(line in jumble(CODE, 12), steps in any::<i32>(), fine: bool) {
        let line = line.concat();
        let spans = highlight(&line, Language::Lua);
        for number in (0..=line.len()).filter_map(|offset| Number::at(&line, &spans, offset)) {
            let text = number.stepped(steps, fine);
            prop_assert!(text.trim().parse::<f64>().is_ok_and(f64::is_finite), "{text}");
            prop_assert!(!(line[..number.range.start].ends_with('-') && text.starts_with('-')), "it starts a comment");
        }
    }

    #[test]
    fn a_picked_colour_changes_only_its_digits(line in jumble(CODE, 12), picked in [0.0..=1_f32, 0.0..=1.0, 0.0..=1.0]) {
        let line = line.concat();
        let frame = |text: &str| text.replace(|character: char| character.is_ascii_hexdigit() || character == '.', "");
        for colour in Colour::all_in(&line, &highlight(&line, Language::Lua)) {
            prop_assert_eq!(colour.written(&colour.channels), &line[colour.range.clone()]);
            prop_assert_eq!(frame(&colour.written(&picked)), frame(&line[colour.range.clone()]));
        }
    }

    #[test]
    fn a_damaged_journal_offers_only_whole_entries_and_removes_none(fields in jumble(FIELDS, 6)) {
        let (folder, bytes) = (tempfile::tempdir()?, fields.concat());
        let run = folder.path().join("run-dead");
        fs::create_dir(&run)?;
        fs::write(run.join("lock"), "")?;
        fs::write(run.join("a.edit"), &bytes)?;
        for offered in Journal::open(folder.path(), |error| panic!("{error}"))?.1 {
            prop_assert!(bytes.starts_with(FIELDS[0]) && bytes.ends_with(&offered.contents.encode()));
        }
        prop_assert!(run.join("a.edit").exists());
    }

    #[test]
    fn a_patch_in_file_offsets_changes_just_those_bytes(parts in [jumble(BYTES, 6), jumble(BYTES, 3), jumble(BYTES, 6)]) {
        let [before, old, after] = parts.map(|part| part.concat());
        let (file, start) = ([&before[..], b"<", &old, b">", &after].concat(), before.len() + 1);
        let patch = Patch::of_file(Contents::decode(&file), vec![(start..start + old.len(), "new".to_owned())]).unwrap();
        prop_assert_eq!(patch.after.encode(), [&before[..], b"<new>", &after].concat());
    }

    #[test]
    fn a_patch_carries_over_to_text_with_other_lines(above in jumble(PROSE, 6), below in jumble(PROSE, 6)) {
        let contents = |text: &str| Contents::decode(text.as_bytes());
        let patch = Patch::new(contents("x = OLD\n"), Edit::replace(4..7, "NEW"));
        let [old, new] = ["OLD", "NEW"].map(|value| format!("{}\nx = {value}\n{}", above.concat(), below.concat()));
        prop_assert_eq!(patch.onto(&contents(&old)).unwrap().after, contents(&new));
        prop_assert!(patch.onto(&contents(&old.replace("OLD", "ODD"))).is_none());
    }

    #[test]
    fn the_pieces_of_a_wrapped_line_are_the_line(line in jumble(PROSE, 40), columns in 0..24_usize) {
        let rope = Rope::from(format!("above\n{}\r\nbelow", line.concat()));
        let wrapped = Wrapped::new(&rope, 1, Some(columns));
        let pieces: Vec<_> = (0..wrapped.count()).map(|number| wrapped.piece(number)).collect();
        prop_assert_eq!(pieces.iter().map(|piece| rope.text(piece.clone())).collect::<String>(), line.concat());
        for (number, piece) in pieces.into_iter().enumerate() {
            let last = wrapped.at_column(number, usize::MAX);
            prop_assert_eq!([wrapped.piece_at(piece.start), wrapped.piece_at(last)], [number; 2]);
            prop_assert!(wrapped.column(last) <= columns.max(1) + crate::TAB_COLUMNS);
        }
    }
}
