//! Adds the guard, a way to each file-level local, and the file's own loaders to its text, keeping every line.
//!
//! Debug hooks do not fire in compiled code, so the text itself must look up now and then. Reading the guard's flag
//! is nearly free, but the compiler hoists it out of a loop; only what may loop for ever pays for a counter.
//!
//! Each added statement starts with `if` and ends with `;`, so that it cannot complete a half-written one.

use std::ops::Range;

use emmylua_parser::LuaTokenKind as Kind;
use rustc_hash::FxHashSet;

use super::{Outline, Tokens};

/// The words whose paths are relative to the file that uses them.
pub const LOADERS: [&str; 5] = ["import", "optional", "requires", "include", "mount"];
/// The guard's name begins with this.
pub const GUARD: &str = "_guard";
/// A function may have 60 upvalues.
const LOCALS_PER_CAPTURE: usize = 50;
/// A counted loop of this many digits ends soon enough by itself.
const SHORT_COUNT_DIGITS: usize = 5;
const LONG_COUNT: usize = 1_000_000;

#[derive(Clone, Copy, Default)]
pub struct Rewrite {
    pub guard: bool,
    /// Hands the top level's locals to the guard's `scope`, and the arguments of `next` to its `ordered`.
    pub scope: bool,
    /// Hands over those of the function that it returns, too.
    pub factory_scope: bool,
    pub loaders: bool,
}

struct Rewriter<'a> {
    tokens: &'a Tokens<'a>,
    guard: String,
    /// Text to insert, by offset.
    insertions: Vec<(usize, Vec<u8>)>,
    captures: Vec<Captures>,
}

pub struct Rewritten {
    /// A chunk that takes the guard and then `loaders`, and returns the file's top level.
    pub text: Vec<u8>,
    pub loaders: Vec<&'static str>,
    pub captures: Vec<Captures>,
}

/// The functions that were added to a site to hand over its locals.
pub struct Captures {
    pub site: usize,
    /// Where they are among its children.
    pub children: Range<usize>,
}

pub fn rewrite(tokens: &Tokens<'_>, outline: &Outline, rewrite: Rewrite) -> Rewritten {
    let mut guard = String::from(GUARD);
    while memchr::memmem::find(tokens.text, guard.as_bytes()).is_some() {
        guard += &format!("{:x}", super::hash_of((&guard, tokens.text)));
    }
    let mut rewriter = Rewriter { tokens, guard, insertions: Vec::new(), captures: Vec::new() };
    if rewrite.guard {
        rewriter.guard_functions(outline, rewrite.scope);
        rewriter.guard_loops();
    }
    if rewrite.scope {
        rewriter.order_traversals();
        let last = rewriter.capture_locals(outline, 0, 0);
        let factory = outline.sites[0].children.last().filter(|_| tokens.kind(last + 1) == Kind::TkFunction);
        if let Some(&factory) = factory.filter(|_| rewrite.factory_scope) {
            rewriter.capture_locals(outline, factory, outline.sites[factory].tokens.start);
        }
    }
    let Rewriter { guard, mut insertions, captures, .. } = rewriter;
    let loaders: Vec<&str> = LOADERS.into_iter().filter(|name| rewrite.loaders && only_uses(tokens, name)).collect();
    let mut text =
        format!("local {}=...;return function(...)", [&[&*guard], &loaders[..]].concat().join(",")).into_bytes();
    text.reserve(tokens.text.len() + insertions.iter().map(|insertion| insertion.1.len()).sum::<usize>());
    insertions.sort_by_key(|insertion| insertion.0);
    let mut done = tokens.start;
    for (offset, inserted) in insertions {
        text.extend_from_slice(&tokens.text[done..offset]);
        text.extend(inserted);
        done = offset;
    }
    text.extend_from_slice(&tokens.text[done..]);
    text.extend(b"\nend");
    Rewritten { text, loaders, captures }
}

/// Whether the file has this name, and does not define a global of it, which must then stay a global.
fn only_uses(tokens: &Tokens<'_>, name: &str) -> bool {
    let defines = |index: usize| {
        let is_field = matches!(tokens.kind_before(index), Kind::TkDot | Kind::TkLocal)
            || tokens.enclosing(index).is_some_and(|opener| tokens.kind(opener) == Kind::TkLeftBrace);
        tokens.kind_before(index) == Kind::TkFunction || tokens.kind(index + 1) == Kind::TkAssign && !is_field
    };
    let mut mentions = (0..tokens.len()).filter(|&index| tokens.bytes(index) == name.as_bytes()).peekable();
    mentions.peek().is_some() && !mentions.any(defines)
}

pub(super) fn starts_arguments(kind: Kind) -> bool {
    matches!(kind, Kind::TkLeftParen | Kind::TkLeftBrace | Kind::TkString | Kind::TkLongString)
}

impl Rewriter<'_> {
    fn check_flag(&mut self, offset: usize, site: u32) {
        let guard = &self.guard;
        self.insertions.push((offset, format!(" if {guard}.on then {guard}.enter({site}) end;").into_bytes()));
    }

    fn count(&mut self, offset: usize) {
        let guard = &self.guard;
        let counter = format!("{guard}.steps_to_poll");
        self.insertions.push((
            offset,
            format!(" if true then {counter}={counter}-1 end if {counter}<0 then {guard}.poll() end;").into_bytes(),
        ));
    }

    /// A function that calls none cannot recur, but a load that runs compiled must still learn that it ran.
    fn guard_functions(&mut self, outline: &Outline, all: bool) {
        let tokens = self.tokens;
        let is_call = |index: usize| {
            starts_arguments(tokens.kind(index))
                && !matches!(tokens.kind_before(index), Kind::TkAssign | Kind::TkComma | Kind::TkFunction)
        };
        if all {
            self.check_flag(tokens.start, outline.sites[0].id);
        }
        for site in &outline.sites[1..] {
            let parameters_end = tokens.partner(site.tokens.start);
            if all || (parameters_end + 1..site.tokens.end).any(is_call) {
                self.check_flag(tokens.range(parameters_end).end, site.id);
            }
        }
    }

    fn guard_loops(&mut self) {
        let tokens = self.tokens;
        let mut labels = FxHashSet::default();
        for index in 0..tokens.len() {
            match tokens.kind(index) {
                Kind::TkFor | Kind::TkWhile => self.guard_loop(index),
                Kind::TkRepeat => self.count(tokens.range(index).end),
                Kind::TkDbColon if tokens.kind(index + 2) == Kind::TkDbColon => {
                    _ = labels.insert(tokens.bytes(index + 1))
                }
                Kind::TkGoto if labels.contains(tokens.bytes(index + 1)) && tokens.is_jump(index) => {
                    self.count(tokens.range(index).start)
                }
                Kind::TkReturn if self.may_recur_in_tail_call(index) => self.count(tokens.range(index).start),
                _ => {}
            }
        }
    }

    fn guard_loop(&mut self, first: usize) {
        let tokens = self.tokens;
        let Some(body) = tokens.loop_body(first) else { return };
        let is_loop = |index| matches!(tokens.kind(index), Kind::TkFor | Kind::TkWhile | Kind::TkRepeat);
        let is_numeric = tokens.kind(first + 2) == Kind::TkAssign;
        let offset = tokens.range(body).end;
        let is_endless = tokens.kind(first) == Kind::TkWhile || !self.ends_by_itself(first, body, is_numeric);
        if is_endless && tokens.kind(first) == Kind::TkFor && is_numeric && self.counts_up_by_one(first, body) {
            // Looking at the loop's own variable costs less than a counter, which only a long loop then needs.
            self.insertions
                .push((offset, [b" if ", tokens.bytes(first + 1), format!(">{LONG_COUNT} then").as_bytes()].concat()));
            self.count(offset);
            self.insertions.push((offset, b"end;".into()));
            self.check_flag(offset, 0);
        } else if is_endless {
            self.count(offset);
        } else if !is_numeric || (body..tokens.partner(body)).any(is_loop) {
            self.check_flag(offset, 0);
        }
    }

    /// A numeric `for` with no step, whose start is not plainly negative.
    fn counts_up_by_one(&self, first: usize, body: usize) -> bool {
        let header = self.tokens.level(first + 3).take_while(|&index| index < body);
        self.tokens.kind(first + 3) != Kind::TkMinus
            && header.filter(|&index| self.tokens.kind(index) == Kind::TkComma).count() == 1
    }

    /// A `for` over `pairs` or `ipairs`, or between small numbers and lengths.
    fn ends_by_itself(&self, first: usize, body: usize, is_numeric: bool) -> bool {
        let tokens = self.tokens;
        if !is_numeric {
            let call = tokens.partner(body - 1);
            return tokens.kind(call) == Kind::TkLeftParen
                && tokens.kind_before(call - 1) == Kind::TkIn
                && matches!(tokens.bytes(call - 1), b"pairs" | b"ipairs");
        }
        let mut commas = 0;
        tokens.level(first + 3).take_while(|&index| index < body).all(|index| match tokens.kind(index) {
            Kind::TkInt => {
                tokens.bytes(index).len() <= SHORT_COUNT_DIGITS && (commas < 2 || tokens.bytes(index) != b"0")
            }
            Kind::TkName => commas < 2 && tokens.kind_before(tokens.chain_start(index + 1)) == Kind::TkLen,
            Kind::TkComma => {
                commas += 1;
                true
            }
            Kind::TkMinus => commas < 2 || tokens.kind_before(index) == Kind::TkComma,
            kind => matches!(kind, Kind::TkLen | Kind::TkDot),
        })
    }

    /// Whether `return` is followed by one call, of anything but the standard library.
    fn may_recur_in_tail_call(&self, keyword: usize) -> bool {
        let tokens = self.tokens;
        if matches!(tokens.bytes(keyword + 1), b"setmetatable" | b"math" | b"string" | b"table") {
            return false;
        }
        let ends = |kind| matches!(kind, Kind::TkElse | Kind::TkElseIf | Kind::TkSemicolon);
        let (mut count, mut last) = (0, Kind::TkEof);
        for kind in tokens.level(keyword + 1).map(|index| tokens.kind(index)).take_while(|&kind| !ends(kind)) {
            if !starts_arguments(kind)
                && !matches!(kind, Kind::TkName | Kind::TkDot | Kind::TkColon | Kind::TkLeftBracket)
            {
                return false;
            }
            (count, last) = (count + 1, kind);
        }
        count > 1 && starts_arguments(last)
    }

    /// Wraps the arguments in `next(t)` and in `for key in next, t do`.
    fn order_traversals(&mut self) {
        let tokens = self.tokens;
        for name in (0..tokens.len()).filter(|&index| tokens.bytes(index) == b"next") {
            let end = match (tokens.kind_before(name), tokens.kind(name + 1)) {
                (Kind::TkDot | Kind::TkColon | Kind::TkFunction | Kind::TkGoto, _) => None,
                (_, Kind::TkLeftParen) => Some(tokens.partner(name + 1)),
                (Kind::TkIn, Kind::TkComma) => tokens.loop_body(name).filter(|&body| body > name + 2),
                _ => None,
            };
            if let Some(end) = end {
                self.insertions.push((tokens.range(name + 1).end, format!(" {}.ordered(", self.guard).into_bytes()));
                self.insertions.push((tokens.range(end - 1).end, b")".into()));
            }
        }
    }

    /// Passes functions that use each local of a site to the guard, just before it returns. Gives that token.
    fn capture_locals(&mut self, outline: &Outline, site: usize, first: usize) -> usize {
        let tokens = self.tokens;
        let names_from = |first: usize| {
            let names = std::iter::successors(Some(first), |&name| {
                (tokens.kind(name + 1) == Kind::TkComma).then_some(name + 2)
            });
            names
                .filter(|&name| matches!(tokens.kind(name), Kind::TkName | Kind::TkGoto))
                .map(|name| tokens.bytes(name))
        };
        let mut names: Vec<&[u8]> = if site == 0 { Vec::new() } else { names_from(first + 1).collect() };
        let mut last = outline.sites[site].tokens.end;
        for index in tokens.level(first) {
            match tokens.kind(index) {
                Kind::TkLocal => {
                    names.extend(names_from(index + 1 + usize::from(tokens.kind(index + 1) == Kind::TkFunction)))
                }
                Kind::TkReturn => last = index,
                _ => {}
            }
        }
        // A `goto` may jump past locals only to a label that ends its block.
        if names.is_empty() || tokens.kind_before(last) == Kind::TkDbColon {
            return last;
        }
        let functions: Vec<Vec<u8>> = names
            .chunks(LOCALS_PER_CAPTURE)
            .map(|names| [b"function()return ", &names.join(&b',')[..], b" end"].concat())
            .collect();
        let call =
            [format!(" if true then {}.scope(", self.guard).as_bytes(), &functions.join(&b','), b") end;"].concat();
        let offset = if last == tokens.len() { tokens.range(last - 1).end } else { tokens.range(last).start };
        self.insertions.push((offset, call));
        let position = outline.sites[site].children.partition_point(|&child| outline.sites[child].tokens.start < last);
        self.captures.push(Captures { site, children: position..position + functions.len() });
        last
    }
}
