//! Finds what is certainly wrong, or certainly will not work here, without running anything.

mod cart;
mod comments;
mod engine;
mod loads;

use std::cell::LazyCell;

pub use cart::{declared_assets, scene_names};

use crate::index::{Linked, Meanings, Sources};
use crate::{Diagnostic, File, FileRole, Place, Problem, Severity};

/// A search for the nearest name reads every name, so a file gets only this many of each kind.
const MOST_SEARCHES: usize = 25;

pub fn syntax_error(file: &File) -> Option<Problem> {
    file.error.as_ref().map(|fault| file.problem(Severity::Error, fault.span, &fault.message))
}

pub fn limit(sources: &Sources) -> Option<Problem> {
    sources
        .limit
        .as_ref()
        .map(|limit| Problem { diagnostic: Diagnostic::error(Place::new(".", 1), limit.to_string()), span: 0..0 })
}

pub fn file(meanings: &Meanings<'_>) -> Vec<Problem> {
    // What follows a syntax error is read by guesswork, so nothing else is held against the file.
    if let Some(error) = syntax_error(meanings.file) {
        return vec![error];
    }
    let (project, mut problems) = (&meanings.linked.sources.project, Vec::new());
    comments::check(meanings, &mut problems);
    if project.entry().is_some() {
        engine::check(meanings, &mut problems);
    }
    if project.is_cart() {
        cart::check_file(meanings, &mut problems);
    }
    problems
}

/// Libraries come with examples, tests and parts that the game never loads, and those cannot harm it.
pub fn excuse_unused_libraries(linked: &Linked, problems: &mut Vec<Problem>) {
    let reachable = LazyCell::new(|| linked.targets.reachable(&linked.sources));
    problems.retain_mut(|problem| {
        let file = linked.sources.number(&problem.diagnostic.place.path);
        let is_unused =
            file.is_some_and(|file| linked.sources.file(file).role == FileRole::Vendored && !reachable[file as usize]);
        !is_unused || std::mem::replace(&mut problem.diagnostic.severity, Severity::Warning) == Severity::Error
    });
}

pub fn project(linked: &Linked) -> Vec<Problem> {
    let mut problems: Vec<Problem> = limit(&linked.sources).into_iter().collect();
    if linked.sources.project.entry().is_some() {
        loads::check(linked, &mut problems);
    }
    cart::check_wiring(linked, &mut problems);
    if linked.sources.project.is_cart() {
        cart::check_scenes(linked, &mut problems);
        cart::check_assets(linked, &mut problems);
    }
    problems
}
