//! Names that mean nothing. Finding what was meant reads every name, so only a project's first few get that search.

use rustc_hash::FxHashMap;

use super::MOST_SEARCHES;
use crate::index::{Entity, Linked};
use crate::syntax::Span;
use crate::{Problem, Severity, api, nearest, standard};

pub struct Doubt {
    pub file: u32,
    pub span: Span,
    /// Where the name was looked for; `None` for a `[link]`.
    pub owner: Option<Entity>,
}

pub fn settle(linked: &Linked, doubts: &[Doubt]) -> Vec<Problem> {
    let (mut links, mut searches, mut problems) = (FxHashMap::default(), 0..MOST_SEARCHES, Vec::new());
    for doubt in doubts {
        let file = linked.sources.file(doubt.file);
        let (name, earlier_ones) = (file.source(doubt.span), links.len());
        if doubt.owner.is_none() {
            let message = links.entry(name).or_insert_with_key(|name| linked.broken_link_message(name, earlier_ones));
            problems.push(file.problem(Severity::Error, doubt.span, message.as_str()));
        } else if let Some(message) = searches.next().and_then(|_| near_miss(linked, doubt, &name)) {
            problems.push(file.problem(Severity::Warning, doubt.span, message));
        }
    }
    problems
}

/// A name that is like no other may well be made in a way that cannot be followed, and is let pass.
fn near_miss(linked: &Linked, doubt: &Doubt, name: &str) -> Option<String> {
    if let Some(Entity::Module(module)) = doubt.owner {
        let module = &linked.wiring.modules[module as usize];
        let near = nearest(name, module.slots.iter().map(|slot| &slot.name))?;
        return Some(format!("`{}` has no slot `{name}`. Did you mean `{near}`?", module.folder));
    }
    let facts = &linked.sources.file(doubt.file).facts;
    let locals = facts.locals.iter().filter(|local| (local.span.end..local.scope_end).contains(&doubt.span.start));
    let known = (locals.map(|local| facts.name(local.name)))
        .chain(linked.members.globals().map(|id| linked.sources.defined_name(id)))
        .chain(api().names_in(""))
        .chain(standard::members("").map(|name| name as &str));
    nearest(name, known).map(|near| format!("nothing defines `{name}`. Did you mean `{near}`?"))
}
