//! What the grammars make of each language, and what a far jump costs.

use super::buffer;
use crate::{Language, Role, highlight};

#[track_caller]
fn check(language: Language, code: &str, expected: &[(&str, Role)]) {
    let spans = highlight(code, language);
    let found: Vec<_> = spans.iter().map(|span| (&code[span.range.clone()], span.role)).collect();
    assert_eq!(found.iter().map(|(text, _)| *text).collect::<String>(), code);
    for piece in expected {
        assert!(found.contains(piece), "{piece:?} is not in {found:?}");
    }
}

#[test]
fn lua() {
    check(
        Language::Lua,
        "--- ( x -- y ) See [Gun].\r\nlocal ending = fire(1.5, 'a\\'') --[=[ ]] \n]=] MAX = self..2",
        &[
            ("( x -- y )", Role::StackEffect),
            ("[Gun]", Role::Link),
            ("local", Role::Keyword),
            (" ending ", Role::Plain),
            ("fire", Role::Function),
            ("1.5", Role::Number),
            ("'a\\''", Role::String),
            ("]=]", Role::Comment),
            ("MAX", Role::Constant),
            ("self", Role::Builtin),
            ("2", Role::Number),
        ],
    );
}

#[test]
fn markdown_with_lua_in_it() {
    check(
        Language::Markdown,
        "# Title\n```lua\nreturn 1\n```\nreturn *soon*\n```\n# no\n```\n[a](b)",
        &[
            ("# Title", Role::Heading),
            ("return", Role::Keyword),
            ("*soon*", Role::Emphasis),
            ("# no", Role::String),
            ("[a](b)", Role::Link),
        ],
    );
}

#[test]
fn shader() {
    let expected = [("extern", Role::Keyword), ("vec4", Role::Type), ("b */", Role::Comment), ("1.0", Role::Number)];
    check(Language::of_path("glow.GLSL"), "extern vec4 /* a\nb */ c = 1.0;", &expected);
}

#[test]
fn the_end_of_a_long_comment_is_known_at_once() {
    let mut buffer = buffer(&format!("--[[\n{}", "local x = t[1]\n".repeat(20_000)), Language::Lua);
    let (rope, highlighter) = buffer.highlighted();
    assert_eq!(highlighter.spans(rope, 19_000)[0].role, Role::Comment);
    assert!(!highlighter.end_frame());
}

#[test]
fn a_frame_does_only_its_share_of_the_lines_above() {
    let mut buffer = buffer(&format!("{}--[[\nx", "s = [[a]]\n".repeat(2000)), Language::Lua);
    let (rope, highlighter) = buffer.highlighted();
    let mut frames = 1;
    while (highlighter.spans(rope, 2001)[0].role, highlighter.end_frame()) != (Role::Comment, false) {
        frames += 1;
        assert!(frames < 100);
    }
    assert!(frames > 5);
}
