//! Ends a refresh: lands the edit and says what it did, or takes everything back.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use source::{Place, ProjectKind};

use super::getters::Recorded;
use super::names::{Names, describe};
use super::patch::{Edit, Patcher};
use super::plan::Plan;
use super::playback::{Playback, method_call};
use super::replay::Fate;
use super::{END, Replay, Revision, Timeline};
use crate::load::Event;
use crate::luajit::{Slot, Val};
use crate::text::Site;
use crate::vm::Vm;
use crate::{
    FileRun, FunctionChange, FunctionEdit, Outcome, Report, SeenEdge, Unapplied, UnappliedKind, ValueEdit, Why,
};

/// A report lists no more values than this; an edited formula may change a hundred thousand.
const MOST_EDITS: usize = 1_000;

/// What a replay sets aside.
pub struct Before {
    pub history: Vec<Event>,
    pub run_counts: FxHashMap<(u8, Rc<str>), u32>,
    pub edges: BTreeSet<SeenEdge>,
}

impl Vm {
    pub(super) fn take_back(&self, before: Before, replay: Replay) {
        {
            let loads = &mut *self.loads.borrow_mut();
            (loads.history, loads.run_counts, loads.timeline) =
                (before.history, before.run_counts, Some(replay.old.clone()));
        }
        self.edges.replace(before.edges);
        // A body is in its world from the moment that it is made. It may have gone with another already.
        for (destroy, arguments) in replay.engine.made.iter().filter_map(|&object| method_call(self, object, "destroy"))
        {
            _ = self.call(destroy, &arguments);
        }
    }

    /// No Lua runs until the heap, the history and the anchors agree again, so nothing is collected meanwhile.
    pub(super) fn commit(
        &self,
        mut replay: Replay,
        before: Before,
        revisions: &[Revision],
        report: &mut Report,
    ) -> Vec<Recorded> {
        let is_saved = |path: &str| revisions.iter().any(|revision| &*revision.new.path == path);
        self.edges.borrow_mut().extend(
            before.edges.into_iter().filter(|edge| !is_saved(&edge.from) && !replay.plan.gone.contains(&edge.from)),
        );
        drop(before.history);
        let old = replay.old.clone();
        replay.suspect_disorder(old.events.len());
        for (unit, _) in
            old.units.iter().zip(replay.fates.clone()).filter(|(_, fate)| matches!(fate, Fate::Waiting | Fate::Dropped))
        {
            Playback::new(self, Some(unit.facts.clone()), &replay.plan, &replay.engine, false, false).finish(
                self,
                &mut replay.engine,
                &mut replay.anchor,
            );
        }

        let mut carried = self.carried.borrow_mut();
        let mut patcher = Patcher::new(&self.heap, &replay, &mut carried.attic);
        patcher.patch();
        let (mut edits, kept) = (patcher.edits, patcher.kept);
        let made_again: FxHashSet<Val> = replay.twins.old_objects().filter(|object| object.is_function()).collect();
        let leftovers = replay.upgrade_all(self);
        let replacements = replay.twins.replacements();
        let rename =
            |value: Val| if value.is_object() { replacements.get(&value).copied().unwrap_or(value) } else { value };
        let is_dropped =
            |object: Val| if object.is_function() { !made_again.contains(&object) } else { replay.is_dropped(object) };
        carried.attic.renew(&self.heap, &old, is_dropped, rename);
        drop(carried);
        let survivors =
            self.heap.objects().filter(|object| !object.is_container() || !replacements.contains_key(object));
        self.heap.replace_in(survivors, |value| replacements.get(&value).copied(), None);

        let (engine, files, notices, _kept) = replay.into_remains();
        drop(old);
        for event in &mut self.loads.borrow_mut().history {
            match event {
                Event::Segment(effects) => Rc::get_mut(effects).expect("only the history is left").rename(rename),
                Event::Exit(facts) => Rc::get_mut(facts).expect("only the history is left").rename(rename),
                _ => {}
            }
        }

        report.outcome = Outcome::Applied;
        report.kept = report.kept.max(kept);
        report.files = list_files([std::mem::take(&mut report.files), files].concat(), revisions);
        report.functions.extend(revisions.iter().flat_map(function_edits));
        report.unapplied.extend(engine.unapplied);
        let mut reachable = None;
        let mut is_reachable = |object: Val| reachable.get_or_insert_with(|| self.heap.reachable()).contains(&object);
        report.unapplied.extend(leftovers.report(self, is_saved, &mut is_reachable));
        edits.retain(|edit| self.is_worth_telling(edit));
        edits.iter_mut().for_each(|edit| (edit.slot.key, edit.new) = (rename(edit.slot.key), rename(edit.new)));
        self.tell_edits(edits, report, &mut is_reachable);
        self.tell_of_restarts(revisions, report);
        let versions = leftovers.versions(&self.code.borrow());
        self.code.borrow_mut().forget_versions(|chunk| versions.contains(&Rc::as_ptr(chunk)));
        self.heap.flush_compiled_code();

        let rename_all = |calls: Vec<(Val, crate::luajit::Values)>| {
            calls
                .into_iter()
                .map(|(function, arguments)| (function, arguments.into_iter().map(rename).collect::<Vec<_>>()))
        };
        let (retirements, queue): (Vec<_>, Vec<_>) =
            (rename_all(engine.retirements).collect(), rename_all(engine.queue).collect());
        let _retired = self.heap.anchored(retirements.iter().flat_map(|call| call.1.clone()));
        notices.into_iter().for_each(|notice| self.send_notice(notice));
        retirements.iter().for_each(|(function, arguments)| _ = self.call(*function, arguments));
        self.outdated_by(engine.watched, || {
            for (function, arguments) in &queue {
                let failure = self.call(*function, arguments).err();
                report.aftermath = report.aftermath.take().or(failure);
            }
        })
    }

    /// Functions are told of by site, and the loaders' own tables not at all.
    fn is_worth_telling(&self, edit: &Edit) -> bool {
        let is_function_or_nil = |value: Val| value.is_function() || value.is_nil();
        let is_of_functions = is_function_or_nil(edit.old) && is_function_or_nil(edit.new) && edit.overwrote.is_none();
        let is_ours = edit.slot.key.is_table()
            || edit.slot.key.is_string()
                && ["loaded", "values", "finished"].iter().any(|name| self.framework(name) == edit.slot.object);
        !is_ours && !(is_of_functions && (edit.old.is_nil() || edit.new.is_nil()))
    }

    fn tell_edits(&self, mut edits: Vec<Edit>, report: &mut Report, is_reachable: &mut impl FnMut(Val) -> bool) {
        let Some(timeline) = Some(()).filter(|()| !edits.is_empty()).and_then(|()| self.timeline()) else { return };
        if edits.len() > MOST_EDITS {
            report.edits_left_out += edits.len() - MOST_EDITS;
            edits.select_nth_unstable_by_key(MOST_EDITS, |edit| edit.overwrote.is_none());
            edits.truncate(MOST_EDITS);
        }
        let wanted = edits.iter().map(|edit| edit.slot.object).collect();
        let names = Names::new(self, &timeline, &wanted, |path| report.saved.iter().any(|saved| saved == path));
        for edit in edits {
            let Some(name) = names.name_of(edit.slot) else { continue };
            let unit = timeline
                .state
                .value(edit.slot, END)
                .map(|(position, _)| timeline.units[timeline.unit_at(position)].facts.title());
            let path = unit.or(report.saved.first().map(String::as_str)).unwrap_or_default().to_owned();
            if self.reaches_play(&timeline, &names, &edit, is_reachable) {
                let [old, new] = [edit.old, edit.new].map(describe);
                report.edits.push(ValueEdit { name, path, old, new, overwrote: edit.overwrote.map(describe) });
            } else {
                let message = format!(
                    "play has replaced or removed what holds `{name}`, so the edit applies to the next one made"
                );
                let file = if self.code.borrow().current.contains_key(path.as_str()) {
                    &path
                } else {
                    report.saved.first().unwrap_or(&path)
                };
                report.unapplied.push(Unapplied {
                    kind: UnappliedKind::Stale,
                    place: Place::new(file, self.line_defining(file, &name)),
                    message,
                });
            }
        }
        report.edits.sort_by(|a, b| (&a.path, &a.name).cmp(&(&b.path, &b.name)));
    }

    /// Whether play can see an edited slot. If play has put a table of its own in the place of the edited one, and
    /// that has the old value, as after a new round, the edit goes to that table.
    fn reaches_play(
        &self,
        timeline: &Timeline,
        names: &Names,
        edit: &Edit,
        is_reachable: &mut impl FnMut(Val) -> bool,
    ) -> bool {
        let path = names.path_to(edit.slot.object);
        let follow = |holder: Val, slot: &Slot| {
            if holder.is_container() { self.heap.get(Slot::new(holder, slot.key)) } else { Val::NIL }
        };
        let live = path.first().map_or(edit.slot.object, |first| path.iter().fold(first.object, follow));
        if live == edit.slot.object || is_reachable(edit.slot.object) {
            return true;
        }
        let slot = Slot::new(live, edit.slot.key);
        let is_by_name = !path.iter().any(|slot| slot.key.as_index().is_some());
        let is_copy = live.is_table()
            && is_by_name
            && !timeline.state.is_born(live)
            && !edit.new.is_object()
            && self.heap.get(slot) == edit.old;
        if is_copy {
            self.heap.set(slot, edit.new);
        }
        is_copy
    }

    fn tell_of_restarts(&self, revisions: &[Revision], report: &mut Report) {
        let is_love = self.files.borrow().project.kind() == ProjectKind::Love;
        let loads = self.loads.borrow();
        for Revision { old, new } in revisions {
            let mut tell =
                |kind, place, message: &str| report.unapplied.push(Unapplied { kind, place, message: message.into() });
            let (top, old_top) = (&new.outline.sites[0], &old.outline.sites[0]);
            let was_loaded =
                loads.history.iter().any(|event| matches!(event, Event::Exit(facts) if facts.ran.contains(&top.id)));
            if is_love && &*new.path == "conf.lua" && top.hash != old_top.hash {
                tell(UnappliedKind::NeedsRestart, new.place_of(0), "conf.lua is read only when the game starts");
            } else if !was_loaded
                && top.own_hash != old_top.own_hash
                && self.files.borrow().used_in_play.contains(&*new.path)
            {
                tell(
                    UnappliedKind::Stale,
                    new.place_of(0),
                    "play loaded this file, so its values apply the next time it does",
                );
            }
            let is_run = |edit: &&FunctionEdit| is_love && edit.name == "love.run" && edit.place.path == *new.path;
            if let Some(edit) = report
                .functions
                .iter()
                .find(is_run)
                .filter(|edit| !report.unapplied.iter().any(|told| told.place == edit.place))
            {
                let message = "love.run is called only when the game starts".into();
                report.unapplied.push(Unapplied {
                    kind: UnappliedKind::NeedsRestart,
                    place: edit.place.clone(),
                    message,
                });
            }
        }
    }

    /// Tells of data that only play has read. Returns whether play has used, or looked for, any of the saved files.
    pub(super) fn note_play_files(
        &self,
        waiting: &BTreeMap<String, Option<Arc<[u8]>>>,
        plan: &Plan,
        report: &mut Report,
    ) -> bool {
        let (files, code) = (self.files.borrow(), self.code.borrow());
        let is_new_to_code = |path: &&String| waiting[*path].is_some() && !code.current.contains_key(path.as_str());
        let used: Vec<&String> =
            waiting.keys().filter(is_new_to_code).filter(|path| files.used_in_play.contains(*path)).collect();
        for &path in used.iter().filter(|path| !source::paths::is_lua(path)) {
            if !plan.timeline.units.iter().any(|unit| unit.facts.files.contains(path)) {
                let message = "play read this file, so the edit applies the next time it does".into();
                report.unapplied.push(Unapplied { kind: UnappliedKind::Stale, place: Place::new(path, 1), message });
            }
        }
        !used.is_empty()
    }
}

/// Each file once, and then the saved files that only got new code.
fn list_files(mut files: Vec<FileRun>, revisions: &[Revision]) -> Vec<FileRun> {
    files.extend(revisions.iter().map(|revision| FileRun { path: revision.new.path.to_string(), why: Why::Saved }));
    let mut listed = FxHashSet::default();
    files.retain(|file| listed.insert(file.path.clone()));
    files
}

/// A function inside one that was added or removed goes without saying.
fn function_edits(Revision { old, new }: &Revision) -> Vec<FunctionEdit> {
    let by_id = |sites: &[Site]| -> FxHashMap<_, _> {
        sites.iter().enumerate().map(|(index, site)| (site.id, index)).collect()
    };
    let (old_sites, new_sites) = (by_id(&old.outline.sites), by_id(&new.outline.sites));
    let mut edits = Vec::new();
    for (chunk, others, change) in
        [(new, &old_sites, FunctionChange::Added), (old, &new_sites, FunctionChange::Removed)]
    {
        for (index, site) in chunk.outline.sites.iter().enumerate().skip(1) {
            let before = old_sites.get(&site.id).map(|&index| &old.outline.sites[index]);
            let change = match others.contains_key(&site.id) {
                false if others.contains_key(&chunk.outline.sites[site.parent].id) => change,
                true if before.is_some_and(|before| before.own_hash != site.own_hash) => FunctionChange::Edited,
                _ => continue,
            };
            edits.push(FunctionEdit { name: site.title().into(), place: chunk.place_of(index), change });
        }
    }
    edits
}
