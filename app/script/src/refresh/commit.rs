//! Ends a refresh: lands the edit, or takes everything back.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::getters::Recorded;
use super::patch::Patcher;
use super::playback::{Playback, method_call};
use super::replay::Fate;
use super::telling::{function_edits, list_files};
use super::{Replay, Revision};
use crate::load::Event;
use crate::luajit::Val;
use crate::vm::Vm;
use crate::{FileRun, Outcome, Report, SeenEdge, Why};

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

        let rename = |value: Val| replay.twins.survivor(value);
        let is_dropped =
            |object: Val| if object.is_function() { !made_again.contains(&object) } else { replay.is_dropped(object) };
        carried.attic.renew(&self.heap, &old, is_dropped, rename);
        drop(carried);
        let survivors = self.heap.objects().filter(|&object| rename(object) == object);
        self.heap.replace_in(survivors, |value| Some(rename(value)).filter(|&survivor| survivor != value), None);

        let (twins, engine, files, notices, _kept) = replay.into_remains();
        let rename = |value: Val| twins.survivor(value);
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
        let earlier: FxHashSet<String> = report.files.iter().map(|file| file.path.clone()).collect();
        let more: Vec<FileRun> =
            list_files(files, revisions).into_iter().filter(|file| !earlier.contains(&file.path)).collect();
        report.files.extend(more);
        report.functions.extend(revisions.iter().flat_map(function_edits));
        report.unapplied.extend(engine.unapplied);
        let mut reachable = None;
        let mut is_reachable = |object: Val| reachable.get_or_insert_with(|| self.heap.reachable()).contains(&object);
        report.unapplied.extend(leftovers.report(self, is_saved, &mut is_reachable));
        edits.retain(|edit| self.is_worth_telling(edit, is_saved));
        edits.iter_mut().for_each(|edit| (edit.slot.key, edit.new) = (rename(edit.slot.key), rename(edit.new)));
        self.tell_edits(edits, report, &mut is_reachable);
        self.tell_of_restarts(revisions, report);
        // That `love.load` or `setup` was only checked again is no news.
        let is_file = |path: &str| self.code.borrow().current.contains_key(path);
        let has_news = |file: &FileRun| {
            matches!(file.why, Why::Calls(_)) || report.edits.iter().any(|edit| edit.path == file.path)
        };
        report.files.retain(|file| is_file(&file.path) || has_news(file));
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
}
