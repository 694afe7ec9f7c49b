//! Finding and rewriting numbers and colours.

use crate::literal::{Colour, Number};
use crate::{Language, highlight};

fn dragged(marked: &str, steps: i32, fine: bool) -> Option<String> {
    let (offset, mut line) = (marked.find('|').unwrap(), marked.replace('|', ""));
    let number = Number::at(&line, &highlight(&line, Language::Lua), offset)?;
    line.replace_range(number.range.clone(), &number.stepped(steps, fine));
    Some(line)
}

#[test]
fn a_number_keeps_its_precision_and_its_meaning() {
    for (before, steps, after) in [
        ("x = |160", 5, "x = 165"),
        ("x = 0.2|5", -26, "x = -0.01"),
        ("x = -|1", 1, "x = 0"),
        ("x = |5000", 1, "x = 5010"),
        ("return -|2", 3, "return 1"),
        ("x = y-|1", -3, "x = y- -2"),
        ("x = f() -|1", 1, "x = f() -2"),
    ] {
        assert_eq!(dragged(before, steps, false).as_deref(), Some(after));
    }
    assert_eq!(dragged("x = |2", 3, true).as_deref(), Some("x = 2.3"));
    for not_one in ["x|2 = y", "s = '|12'", "-- |12", "x = |0xff", "x = |1e9"] {
        assert_eq!(dragged(not_one, 1, false), None, "{not_one}");
    }
}

#[test]
fn a_colour_is_written_back_in_its_own_notation() {
    let colours = |line: &str| Colour::all_in(line, &highlight(line, Language::Lua));
    for (line, written) in [
        ("c = { 0.123, 0.2,0.3 }", "{ 0.123, 1,0.5 }"),
        ("setColor(31/255, 0, 0 / 255, 1)", "(31/255, 1, 128 / 255, 1)"),
        ("c = '#1F0000'", "'#1Fff80'"),
    ] {
        assert_eq!(colours(line)[0].written(&[0.123, 1.0, 0.5, 1.0]), written);
    }
    assert_eq!(colours("MINT = { 0.3, 0.8, 0.7 }")[0].written(&[0.0; 3]), "{ 0.0, 0, 0 }");
    for not_one in ["move(0, 0, 1)", "p = {0, 1, 0}", "c = {0.5, 2, 0}", "-- {0.1, 0.2, 0.3}", "s = 'x{0.1,0.2,0.3}'"] {
        assert_eq!(colours(not_one), [], "{not_one}");
    }
}
