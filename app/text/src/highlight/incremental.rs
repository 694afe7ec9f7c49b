//! Highlights the lines that are asked for, and no others.
//!
//! To learn the state at a far line, it parses only the few lines above that could have changed it.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use regex::bytes::Regex;
use ropey::Rope;

use super::{Role, Span, State, tail_start};
use crate::{Language, Lines};

/// What one frame may spend on lines that nobody sees, in bytes parsed: about a millisecond.
const FRAME_ALLOWANCE: usize = 4000;
/// How many bytes can be searched for markers in the time that parsing one takes.
const SEARCH_SPEEDUP: usize = 500;
/// What parsing a line costs beside its bytes.
const LINE_OVERHEAD: usize = 20;
const CACHED_LINES: usize = 4096;

/// A parser state, and a number that stands for it in the cache.
#[derive(Clone)]
struct KeyedState {
    key: u64,
    state: Rc<State>,
}

/// A pattern of byte pairs. A line can change the colours below it only if it, or the line above, holds one.
fn state_markers(language: Language) -> &'static str {
    match language {
        Language::Lua => r"\[[\[=]|[\]=]\]|\\[\r\n]",
        Language::Markdown => r"``|~~|\[[\[=]|[\]=]\]|\\[\r\n]",
        Language::Shader | Language::Plain => r"/\*|\*/",
    }
}

pub struct Highlighter {
    language: Language,
    markers: Regex,
    /// Each line that starts in another state than the line above. Empty for plain text.
    states: Vec<(usize, KeyedState)>,
    /// `states` is right up to and including this line.
    known_line: usize,
    /// What is left of [`FRAME_ALLOWANCE`].
    allowance: usize,
    /// Whether a line beyond the known one has been coloured in this frame.
    guessed: bool,
    /// By the state before a line and its text: its spans, and the state after it.
    cache: HashMap<u64, (Rc<[Span]>, KeyedState)>,
    hasher: RandomState,
}

impl Highlighter {
    pub fn new(language: Language) -> Self {
        let first = State::new(language).map(|state| (0, KeyedState { key: 0, state: state.into() }));
        Self {
            language,
            markers: Regex::new(state_markers(language)).expect("the markers are a valid pattern"),
            states: Vec::from_iter(first),
            known_line: 0,
            allowance: FRAME_ALLOWANCE,
            guessed: false,
            cache: HashMap::new(),
            hasher: RandomState::new(),
        }
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub(crate) fn changed_from(&mut self, line: usize) {
        self.known_line = self.known_line.min(line);
        self.states.truncate(self.states.partition_point(|&(start, _)| start <= line));
    }

    /// Ends a frame and renews the allowance. Returns whether some colours were a guess, which another frame improves.
    pub fn end_frame(&mut self) -> bool {
        self.allowance = FRAME_ALLOWANCE;
        std::mem::take(&mut self.guessed)
    }

    /// The spans of [`Lines::line_head`], counted from the start of the line. Plain text has none.
    pub fn spans(&mut self, rope: &Rope, line: usize) -> Rc<[Span]> {
        if self.states.is_empty() {
            return Rc::default();
        }
        self.catch_up(rope, line);
        self.guessed |= self.known_line < line;
        let (spans, next) = self.parse(rope, line);
        if line == self.known_line {
            self.step_past(line, next);
        }
        spans
    }

    pub fn role_at(&mut self, rope: &Rope, position: usize) -> Role {
        let line = rope.byte_to_line(position);
        let offset = position - rope.line_to_byte(line);
        let spans = self.spans(rope, line);
        spans.get(spans.partition_point(|span| span.range.end <= offset)).map_or(Role::Plain, |span| span.role)
    }

    fn catch_up(&mut self, rope: &Rope, goal: usize) {
        while self.known_line < goal && self.allowance > 0 {
            self.known_line = self.next_marked_line(rope, goal);
            if self.known_line < goal {
                let line = self.known_line;
                self.spend(rope.line_head(line).len() + LINE_OVERHEAD);
                let (_, next) = self.parse(rope, line);
                self.step_past(line, next);
            }
        }
    }

    /// The first line from the known one that may change the state, or as far as the search got.
    fn next_marked_line(&mut self, rope: &Rope, goal: usize) -> usize {
        let mut position = rope.line_to_byte(self.known_line.saturating_sub(1));
        let mut last_byte = b' ';
        for chunk in rope.byte_slice(position..rope.line_to_byte(goal)).chunks().map(str::as_bytes) {
            let (Some(&first), Some(&last)) = (chunk.first(), chunk.last()) else { continue };
            // A marker may lie across two chunks.
            if self.markers.is_match(&[last_byte, first]) {
                position -= 1;
                break;
            }
            if let Some(found) = self.markers.find(chunk) {
                position += found.start();
                break;
            }
            (position, last_byte) = (position + chunk.len(), last);
            self.spend(chunk.len().div_ceil(SEARCH_SPEEDUP));
            if self.allowance == 0 {
                position -= 1;
                break;
            }
        }
        rope.byte_to_line(position).max(self.known_line)
    }

    fn spend(&mut self, cost: usize) {
        self.allowance = self.allowance.saturating_sub(cost);
    }

    fn step_past(&mut self, line: usize, next: KeyedState) {
        self.known_line = line + 1;
        if self.states.last().is_some_and(|(_, last)| last.key != next.key) {
            self.states.push((line + 1, next));
        }
    }

    fn parse(&mut self, rope: &Rope, line: usize) -> (Rc<[Span]>, KeyedState) {
        let (_, before) = &self.states[self.states.partition_point(|&(start, _)| start <= line) - 1];
        let range = rope.line_range(line);
        let (head, tail) =
            (rope.line_head(line), rope.text(rope.snap(range.start + tail_start(range.len()))..range.end));
        let key = self.hasher.hash_one((before.key, &head, &tail));
        if self.cache.len() >= CACHED_LINES {
            self.cache.clear();
        }
        let parsed = self.cache.entry(key).or_insert_with(|| {
            let mut state = State::clone(&before.state);
            let spans = state.advance(&head, &tail).into();
            // A state that is met again keeps its key, so that the lines after it are found in the cache.
            let same = [before, &self.states[0].1].into_iter().find(|known| *known.state == state).cloned();
            (spans, same.unwrap_or_else(|| KeyedState { key, state: state.into() }))
        });
        parsed.clone()
    }
}
