//! The mistakes that are particular to carts: wiring, scenes, declared assets, globals and private names.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::MOST_SEARCHES;
use crate::facts::{Access, Definition, ENV, Mention, Reference, Term};
use crate::index::{Entity, Linked, Meanings, Member, Sources};
use crate::syntax::Span;
use crate::wiring::{self, Layout, MODULE_GLOBALS};
use crate::{Diagnostic, File, FileRole, Problem, Severity, api, did_you_mean, nearest, paths, standard};

pub fn check_file(meanings: &Meanings<'_>, problems: &mut Vec<Problem>) {
    let (linked, file) = (meanings.linked, meanings.file);
    let seat = linked.mounted.seat(&linked.wiring, meanings.number);
    let mut searches = 0..MOST_SEARCHES;
    let mut seen = FxHashSet::with_capacity_and_hasher(file.facts.references.len(), Default::default());
    for reference in file
        .facts
        .references
        .iter()
        .filter(|reference| seen.insert((reference.term, reference.access == Access::Write)))
    {
        let Term::Field(owner, name) = file.facts.term(reference.term) else { continue };
        let name = file.facts.name(name);
        if owner == ENV && seat.is_some() {
            if reference.access == Access::Write || !MODULE_GLOBALS.contains(&name) {
                problems.push(file.problem(Severity::Error, reference.span, wiring::no_global_message(name)));
            }
        } else if file.role == FileRole::Code
            && let Some(message) = misuse(meanings, reference, name, &mut searches)
        {
            problems.push(file.problem(Severity::Warning, reference.span, message));
        }
    }

    let returns_table = file
        .facts
        .returned
        .is_none_or(|returned| matches!(file.facts.term(file.facts.value(returned)), Term::Table { .. }));
    if matches!(seat, Some((_, _, 1))) && returns_table {
        let message = "a config returns a function: `return function(self, …) end`.";
        problems.push(file.problem(Severity::Error, Span::default(), message));
    }
    if let Some((_, slot, 0)) = seat.filter(|_| !file.bytes.trim_ascii().is_empty()) {
        let silent_factory = file.facts.factory().map(|(_, factory)| factory).filter(|factory| {
            !factory.returns.is_empty() && factory.returns.iter().all(|result| result.values.is_empty())
        });
        let span = silent_factory.map(|factory| factory.header).or(file.facts.returned.is_none().then(Span::default));
        problems
            .extend(span.map(|span| file.problem(Severity::Error, span, wiring::returns_nothing_message(&slot.name))));
    }
}

/// Another file's private name, or a near miss of a global or a slot.
fn misuse(meanings: &Meanings<'_>, reference: &Reference, name: &str, searches: &mut Range<usize>) -> Option<String> {
    let (linked, meaning) = (meanings.linked, meanings.of(reference.term));
    match (meaning.member, meaning.owner?) {
        (Some(Member::Defined(id)), _)
            if name.starts_with('_') && !name.starts_with("__") && id.file != meanings.number =>
        {
            let facts = &meanings.file.facts;
            let defines_it_too = facts.definitions.iter().any(|definition| facts.name(definition.name) == name);
            (!defines_it_too).then(|| {
                format!(
                    "`{name}` is private to `{}`. Rename it there without the `_`.",
                    linked.sources.file(id.file).path
                )
            })
        }
        (None, Entity::Globals) if name != "assets" && !standard::is_global(name) => {
            searches.next()?;
            let facts = &meanings.file.facts;
            let locals =
                facts.locals.iter().filter(|local| (local.span.end..local.scope_end).contains(&reference.span.start));
            let globals = linked.members.globals().map(|id| linked.sources.defined_name(id));
            let known = locals
                .map(|local| facts.name(local.name))
                .chain(globals)
                .chain(api().names_in(""))
                .chain(standard::members("").map(|name| name as &str));
            nearest(name, known)
                .filter(|_| name.len() > 2)
                .map(|near| format!("nothing defines `{name}`. Did you mean `{near}`?"))
        }
        (None, Entity::Module(module)) => {
            searches.next()?;
            let module = &linked.wiring.modules[module as usize];
            let near = nearest(name, module.slots.iter().map(|slot| &slot.name))?;
            Some(format!("`{}` has no slot `{name}`. Did you mean `{near}`?", module.folder))
        }
        _ => None,
    }
}

pub fn check_wiring(linked: &Linked, problems: &mut Vec<Problem>) {
    let sources = &linked.sources;
    let at_name = |diagnostic: Diagnostic, name: &str| {
        let file = sources.number(&diagnostic.place.path).map(|number| sources.file(number));
        let parameter = file.and_then(|file| {
            let mut parameters = file.facts.parameters(file.facts.factory()?.1);
            parameters.find(|(parameter, _)| *parameter == name).map(|(_, local)| local.span.range())
        });
        Problem { diagnostic, span: parameter.unwrap_or_default() }
    };
    problems.extend(linked.wiring.left_out.iter().map(|left_out| at_name(left_out.reason.clone(), &left_out.lacks)));
    for module in &linked.wiring.modules {
        problems.extend(
            Layout::new(&module.folder, sources.entries(&module.folder))
                .faults
                .into_iter()
                .map(|fault| at_name(fault, "")),
        );
    }
}

/// The file and the literal, if it is one, of each name given to `scene` or to `switch`.
pub fn scene_names(sources: &Sources, kind: Mention) -> impl Iterator<Item = (&File, Option<Span>)> {
    sources.numbered().flat_map(move |(_, file)| {
        let mentions = file.facts.mentions.iter().filter(move |(mention, _)| *mention == kind);
        mentions.map(move |(_, term)| {
            (file, file.facts.text(*term).filter(|_| matches!(file.facts.term(*term), Term::Text(_))))
        })
    })
}

pub fn check_scenes(linked: &Linked, problems: &mut Vec<Problem>) {
    let sources = &linked.sources;
    let scenes: Option<Vec<String>> =
        scene_names(sources, Mention::Scene).map(|(file, span)| Some(file.string(span?))).collect();
    let is_whole = sources.files.iter().all(|file| file.error.is_none()) && linked.members.global("switch").is_none();
    let Some(scenes) = scenes.filter(|scenes| is_whole && !scenes.is_empty()) else { return };
    for (file, span) in scene_names(sources, Mention::Switch).filter_map(|(file, span)| Some((file, span?))) {
        let name = file.string(span);
        if !scenes.contains(&name) && file.role == FileRole::Code {
            let hint = did_you_mean(&name, &scenes);
            let remedy = if hint.is_empty() { format!(" Declare it with `scene(\"{name}\", …)`.") } else { hint };
            problems.push(file.problem(Severity::Error, span, format!("there is no scene `{name}`.{remedy}")));
        }
    }
}

/// The entry, and the table of assets that it declares.
pub fn declared_assets(sources: &Sources) -> Option<(u32, &Definition)> {
    let entry = sources.number(sources.project.entry()?)?;
    let facts = &sources.file(entry).facts;
    Some((entry, facts.member(facts.returned?, "assets")?))
}

pub fn check_assets(linked: &Linked, problems: &mut Vec<Problem>) {
    let sources = &linked.sources;
    let Some((entry, assets)) = declared_assets(sources) else { return };
    let entry = sources.file(entry);
    for group in entry.facts.members(assets.value) {
        for span in entry.facts.members(group.value).filter_map(|asset| entry.facts.text(asset.value)) {
            let name = entry.string(span);
            if !paths::normalize(&name).is_some_and(|path| sources.has(&path)) {
                problems.push(entry.problem(Severity::Error, span, sources.explain_missing(&name)));
            }
        }
    }
    for file in sources
        .files
        .iter()
        .filter(|file| file.role == FileRole::Code && file.facts.names.iter().any(|name| &**name == "assets"))
    {
        let facts = &file.facts;
        let misspelt = |reference: &Reference| {
            let Term::Field(group, name) = facts.term(reference.term) else { return None };
            let Term::Field(table, group) = facts.term(facts.unalias(group)) else { return None };
            facts.last_name(table).filter(|name| *name == "assets")?;
            let group = entry.facts.member(assets.value, facts.name(group))?;
            let declared: Vec<&str> =
                entry.facts.members(group.value).map(|asset| entry.facts.name(asset.name)).collect();
            let near = nearest(facts.name(name), &declared).filter(|_| !declared.contains(&facts.name(name)))?;
            Some(file.problem(
                Severity::Warning,
                reference.span,
                format!("no asset `{}` is declared. Did you mean `{near}`?", facts.name(name)),
            ))
        };
        problems
            .extend(facts.references.iter().filter(|reference| reference.access != Access::Write).filter_map(misspelt));
    }
}
