//! Input past a limit is refused, and no text at all makes the index panic.

use cartwright_source::{Index, Project, carts, limits};

fn index_of(text: impl AsRef<[u8]>) -> Index {
    Index::build(&Project::from_files("game", [("app/main.lua", text)]))
}

#[track_caller]
fn assert_refused(text: String, reason: &str) {
    let index = index_of(text);
    assert!(
        matches!(index.diagnostics(), [only] if only.is_error() && only.message.contains(reason)),
        "{:?}",
        index.diagnostics()
    );
}

#[test]
fn code_past_a_limit_is_refused() {
    for opener in ["(", "{", "f(", "function() return ", "t["] {
        assert_refused(format!("x = {}", opener.repeat(20_000)), "nested more than");
    }
    assert_refused("do ".repeat(20_000), "nested more than");
    for link in [" .. 'a'", ".b", "()", " + 1", "''"] {
        assert_refused(format!("x = a{}", link.repeat(20_000)), "parts");
    }
    assert_refused(format!("x = {}1", "not ".repeat(20_000)), "parts");
    assert_refused(" ".repeat(limits::SOURCE_BYTES as usize + 1), "larger than");
}

#[test]
fn utf16_is_refused_by_name() {
    assert!(index_of(b"\xff\xfex\0=\x001\0").diagnostics()[0].message.contains("UTF-16"));
}

#[test]
fn code_within_the_limits_is_read() {
    let nested = format!("x = {}1{}", "{ a = ".repeat(190), " }".repeat(190));
    let long = [" .. 'a'", ".b", " or c"]
        .map(|link| format!("function f(a, c) return a{} end", link.repeat(limits::CHAIN - 10)));
    for text in long.into_iter().chain([nested, "print(1) print 'a' ".repeat(10_000)]) {
        assert_eq!(index_of(&text).diagnostics(), [], "{}", &text[..40]);
    }
}

#[test]
fn broken_code_that_hides_its_depth_does_not_overflow_the_stack() {
    assert_refused("if x then + end ".repeat(1_500), "syntax error");
}

#[test]
fn no_edit_of_a_sample_makes_a_question_panic() {
    const PIECES: [&[u8]; 16] = [
        b"end",
        b"(",
        b"}",
        b"function ",
        b"--[[",
        b"'",
        b"\xff",
        b".",
        b":",
        b"=",
        b"\r",
        b"[[",
        b"--- ( a -- ",
        b"local ",
        b"...",
        b"--[=[x]]",
    ];
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let texts: Vec<Vec<u8>> = carts::samples()
        .iter()
        .flat_map(|sample| Index::build(sample).files().to_vec())
        .map(|file| file.bytes.to_vec())
        .collect();
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let mut text = texts[below(texts.len())].clone();
        text.truncate(1 + below(1_500));
        for _ in 0..below(6) {
            let start = below(text.len());
            text.splice(start..(start + below(20)).min(text.len()), PIECES[below(PIECES.len())].iter().copied());
        }
        let (index, path, offset) = (index_of(&text), "app/main.lua", below(text.len() + 1));
        let spans = (index.problems(path).into_iter().map(|problem| problem.span))
            .chain(index.words().map(|(_, word)| word.span.clone()))
            .chain(index.hover(path, offset).map(|hover| hover.span))
            .chain(index.definition(path, offset).map(|found| found.span))
            .chain(index.uses_at(path, offset).into_iter().map(|found| found.span))
            .chain(index.quick_fix(path, offset).map(|fix| fix.edit.span))
            .chain([index.complete(path, offset, &text[..offset]).replace]);
        for span in spans {
            assert!(text.get(span.clone()).is_some(), "{span:?} in {}", String::from_utf8_lossy(&text));
        }
    }
}
