//! Takes an edit of a constructor to the objects that play has made, so that its new methods find what they need.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use source::Place;

use crate::code::Chunk;
use crate::luajit::{Anchor, Val};
use crate::refresh::telling::names::describe;
use crate::refresh::{Revision, Timeline};
use crate::text::{self, Assignment, Site, Tokens, line_at};
use crate::vm::Vm;
use crate::{Report, Unapplied, UnappliedKind, ValueEdit};

/// What the common libraries call the function that sets an object up.
const CONSTRUCTORS: [&str; 6] = ["new", "init", "initialize", "create", "constructor", SCENE_CONSTRUCTOR];
/// This one is often called on the very table that has it.
const SCENE_CONSTRUCTOR: &str = "enter";
const DEEPEST_INHERITANCE: usize = 16;

impl Vm {
    pub fn follow_constructors(&self, revisions: &[Revision], report: &mut Report) {
        for Revision { old, new } in revisions {
            let sites = new.outline.sites.iter().enumerate().filter(|(_, site)| CONSTRUCTORS.contains(&site.word()));
            for (index, site) in sites {
                if let Some(before) =
                    old.site_with(site.id).filter(|&was| old.outline.sites[was].own_hash != site.own_hash)
                {
                    self.follow_constructor((old, before), (new, index), report);
                }
            }
        }
    }

    fn follow_constructor(&self, old: (&Chunk, usize), (chunk, index): (&Chunk, usize), report: &mut Report) {
        let (Some(old_tokens), Some(tokens)) = (Tokens::read(&old.0.text), Tokens::read(&chunk.text)) else { return };
        let (before, site) = (text::own_fields(&old_tokens, &old.0.outline, old.1), &chunk.outline.sites[index]);
        let former = |field: &Assignment<'_>| before.iter().find(|former| former.name == field.name);
        let mut fields = text::own_fields(&tokens, &chunk.outline, index);
        fields
            .retain(|field| before.iter().all(|former| (former.name, former.constant) != (field.name, field.constant)));
        let Some(timeline) = self.timeline().filter(|_| !fields.is_empty()) else { return };
        let (objects, _kept) = self.made_in_play_by(chunk, site, &timeline);
        for field in fields.iter().filter(|_| !objects.is_empty()) {
            let (name, line) = (String::from_utf8_lossy(field.name), line_at(&chunk.text, field.offset));
            let problem = match former(field) {
                Some(former) => self.count_holders(&objects, former, &chunk.path).map(|count| {
                    format!(
                        "play has made {} with the old `{name}`, so the edit applies to the next ones made",
                        counted(count)
                    )
                }),
                None if old.0.outline.mentions(old.1, field.name) => None,
                None => self.add_field(&objects, field, &chunk.path, report).map(|count| {
                    format!(
                        "play has made {} without `{name}`. Set it there in the console, or restart",
                        counted(count)
                    )
                }),
            };
            let place = Place::new(&*chunk.path, line);
            report.unapplied.extend(problem.map(|message| Unapplied { kind: UnappliedKind::Stale, place, message }));
        }
    }

    /// How many objects still have the constant that a constructor used to set, if any do.
    fn count_holders(&self, objects: &[Val], former: &Assignment<'_>, path: &str) -> Option<usize> {
        let (name, constant) = (String::from_utf8_lossy(former.name), std::str::from_utf8(former.constant?).ok()?);
        let answers = self.for_each_object(objects, &format!("return self.{name} == {constant}"), path);
        Some(answers.iter().filter(|answer| answer.as_deref() == Some("true")).count()).filter(|&count| count > 0)
    }

    /// Sets a constant in the objects that lack its field. Of any other value, gives how many do.
    fn add_field(&self, objects: &[Val], field: &Assignment<'_>, path: &str, report: &mut Report) -> Option<usize> {
        let name = String::from_utf8_lossy(field.name);
        let set = field
            .constant
            .map(|constant| format!("self.{name} = {}", String::from_utf8_lossy(constant)))
            .unwrap_or_default();
        let answers =
            self.for_each_object(objects, &format!("if self.{name} == nil then {set} return self.{name} end"), path);
        let (lacking, given): (Vec<String>, Vec<String>) =
            answers.into_iter().flatten().partition(|value| value == "nil");
        if let Some(new) = given.first().cloned() {
            let name = format!("{name} of {}", counted(given.len()));
            report.edits.push(ValueEdit { name, path: path.into(), old: describe(Val::NIL), new, overwrote: None });
        }
        Some(lacking.len()).filter(|&count| count > 0)
    }

    /// Runs code among a file's locals with each object as `self`, so that shared members and the like are heeded.
    /// Describes what it returns, if anything; an error counts as nil.
    fn for_each_object(&self, objects: &[Val], code: &str, path: &str) -> Vec<Option<String>> {
        let Ok(function) = self.evaluate(Some(path), &format!("return function(self) {code} end")) else {
            return Vec::new();
        };
        let function = self.heap.anchored(function);
        let run = |&object: &Val| match self.call(function.first(), &[object]) {
            Ok(results) => results.first().copied().map(describe),
            Err(_) => Some(describe(Val::NIL)),
        };
        objects.iter().map(run).collect()
    }

    /// The objects that a constructor may have set up in play, and an anchor that keeps them.
    fn made_in_play_by(&self, chunk: &Chunk, site: &Site, timeline: &Timeline) -> (Vec<Val>, Anchor) {
        let is_it = |method: Val| self.code.borrow().id_of(method) == Some(site.id);
        // A derived class has a constructor of its own, but is known by the other methods.
        let is_of_class = |method: Val| {
            let is_sibling = |(file, other): (&Rc<Chunk>, usize)| {
                file.path == chunk.path && file.outline.sites[other].owner() == site.owner()
            };
            is_it(method) || !site.owner().is_empty() && self.code.borrow().site_of(method).is_some_and(is_sibling)
        };
        let (tables, mut is_instance) = (self.game_tables(), self.instance_test(is_of_class));
        let mut objects: Vec<Val> =
            tables.iter().copied().filter(|&table| !timeline.state.is_born(table) && is_instance(table)).collect();
        if objects.is_empty() && site.word() == SCENE_CONSTRUCTOR {
            let has_run_in_load = timeline.units.iter().any(|unit| unit.facts.ran.contains(&site.id));
            objects.extend(
                tables.iter().filter(|&&table| !has_run_in_load && is_it(self.heap.field(table, SCENE_CONSTRUCTOR))),
            );
        }
        let kept = self.heap.anchored(objects.iter().copied());
        (objects, kept)
    }

    /// Tells whether a table inherits a method that `is_wanted`.
    pub fn instance_test(&self, is_wanted: impl Fn(Val) -> bool) -> impl FnMut(Val) -> bool {
        let mut known: FxHashMap<Val, bool> = FxHashMap::default();
        move |table| {
            let has_it =
                |class: Val| class.slots().into_iter().any(|(_, method)| method.is_function() && is_wanted(method));
            *known.entry(table.metatable()).or_insert_with(|| self.lineage(table).skip(1).any(has_it))
        }
    }

    /// A table, and those that it inherits from. Behind an `__index` function, that is taken to be the metatable.
    fn lineage(&self, table: Val) -> impl Iterator<Item = Val> {
        let parent = |table: &Val| {
            let metatable = Some(table.metatable()).filter(|metatable| metatable.is_table())?;
            Some(self.heap.field(metatable, "__index")).filter(|index| index.is_table()).or(Some(metatable))
        };
        std::iter::successors(Some(table), parent).take(DEEPEST_INHERITANCE)
    }
}

pub fn counted(objects: usize) -> String {
    if objects == 1 { "1 object".into() } else { format!("{objects} objects") }
}
