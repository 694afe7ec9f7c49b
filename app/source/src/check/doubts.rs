//! Names that mean nothing. Finding what was meant reads every name, so only a project's first few get that search.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::MOST_SEARCHES;
use crate::facts::Access;
use crate::index::{Entity, Linked};
use crate::syntax::Span;
use crate::{File, Problem, Severity, api, nearest, standard};

pub struct Doubt {
    pub file: u32,
    pub span: Span,
    /// Where the name was looked for; `None` for a `[link]`.
    pub owner: Option<Entity>,
}

pub fn settle(linked: &Linked, doubts: &[Doubt]) -> Vec<Problem> {
    let (mut links, mut searches, mut problems) = (FxHashMap::default(), 0..MOST_SEARCHES, Vec::new());
    // A table's members may come from anywhere, so only a name that nothing has is in doubt.
    let assigned = LazyCell::new(|| {
        let facts = linked.sources.files.iter().map(|file| &file.facts);
        facts.flat_map(|facts| facts.definitions.iter().map(|it| facts.name(it.name))).collect::<FxHashSet<_>>()
    });
    let may_be_member = |name: &str| assigned.contains(name) || api().has_method(name);
    for doubt in doubts {
        let file = linked.sources.file(doubt.file);
        let (name, earlier_ones) = (file.source(doubt.span), links.len());
        if matches!(doubt.owner, Some(Entity::Made(..))) && may_be_member(&name) {
            continue;
        }
        if doubt.owner.is_none() {
            let message = links.entry(name).or_insert_with_key(|name| linked.broken_link_message(name, earlier_ones));
            problems.push(file.problem(Severity::Error, doubt.span, message.as_str()));
        } else if let Some(message) = searches.next().and_then(|_| near_miss(linked, doubt, &name)) {
            problems.push(file.problem(Severity::Warning, doubt.span, message));
        }
    }
    problems
}

/// A name that is like no other may well be made in a way that cannot be followed, and is mostly let pass.
fn near_miss(linked: &Linked, doubt: &Doubt, name: &str) -> Option<String> {
    if let Some(Entity::Module(module)) = doubt.owner {
        let module = &linked.wiring.modules[module as usize];
        let near = nearest(name, module.slots.iter().map(|slot| &slot.name))?;
        return Some(format!("`{}` has no slot `{name}`. Did you mean `{near}`?", module.folder));
    }
    let message = |near| format!("nothing defines `{name}`. Did you mean `{near}`?");
    if let Some(table @ Entity::Made(..)) = doubt.owner {
        let members = linked.lineage(table).into_iter().flat_map(|entity| linked.members.all_in(entity));
        return nearest(name, members.map(|id| linked.sources.defined_name(id))).map(message);
    }
    let facts = &linked.sources.file(doubt.file).facts;
    let locals = facts.locals.iter().filter(|local| (local.span.end..local.scope_end).contains(&doubt.span.start));
    let known = (locals.map(|local| facts.name(local.name)))
        .chain(linked.members.globals().map(|id| linked.sources.defined_name(id)))
        .chain(api().names_in(""))
        .chain(standard::members("").map(|name| name as &str));
    let is_nil = || format!("nothing defines `{name}`, so this fails. Make it a local or a parameter.");
    nearest(name, known).filter(|_| name.len() > 2).map(message).or_else(|| surely_fails(linked, doubt).then(is_nil))
}

/// Whether a global that no file assigns is only used in ways that fail on nil.
fn surely_fails(linked: &Linked, doubt: &Doubt) -> bool {
    let facts = &linked.sources.file(doubt.file).facts;
    let term = facts.reference_at(doubt.span.start as usize).map(|reference| reference.term);
    let is_tested = facts.references.iter().any(|other| Some(other.term) == term && other.access == Access::Read);
    let hides_globals = |file: &Arc<File>| {
        file.error.is_some() || ["_G", "getfenv", "loadstring"].iter().any(|name| file.facts.has_name(name))
    };
    !is_tested && !linked.sources.files.iter().any(hides_globals)
}
