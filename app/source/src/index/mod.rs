//! All that is known of a project without running it.

mod edges;
mod members;
mod names;
mod resolver;
mod sources;
mod targets;
mod uses;

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::syntax::WORKERS;
use crate::wiring::{self, Mounted, Wiring};
use crate::{
    CapabilityUse, Change, Diagnostic, Edge, File, FileRole, Problem, Project, Target, Unresolved, Use, Word, WordId,
};
use crate::{check, paths};
pub(crate) use members::Members;
pub(crate) use resolver::{Entity, Member};
pub(crate) use sources::Sources;
pub(crate) use targets::{LoadTarget, Targets};
pub(crate) use uses::Meanings;

/// Immutable, cheap to clone, Send and Sync. All the work is done by `build` and `update`; the rest are look-ups.
#[derive(Clone)]
pub struct Index {
    pub(crate) linked: Arc<Linked>,
    pub(crate) findings: Arc<Findings>,
}

/// The files, with what is needed to follow a name from one to another.
pub(crate) struct Linked {
    pub sources: Sources,
    pub targets: Targets,
    pub wiring: Wiring,
    pub mounted: Mounted,
    pub members: Members,
    names: OnceLock<names::Names>,
}

/// What following every name has shown.
#[derive(Default)]
pub(crate) struct Findings {
    edges: Vec<Edge>,
    unresolved: Vec<Unresolved>,
    capability_uses: Vec<CapabilityUse>,
    /// Sorted, and the same again without their spans.
    pub problems: Vec<Problem>,
    diagnostics: Vec<Diagnostic>,
    uses: OnceLock<uses::Uses>,
}

impl Index {
    pub fn build(project: &Project) -> Self {
        Self::link(|| Sources::read(project))
    }

    /// Parses only the changed files. Also takes an unsaved buffer, as `Change::write(path, bytes)`.
    pub fn update(&self, changes: &[Change]) -> Self {
        if changes.iter().all(|change| self.linked.sources.already_has(change)) {
            return self.clone();
        }
        Self::link(|| self.linked.sources.with_changes(changes))
    }

    fn link(sources: impl FnOnce() -> Sources + Send) -> Self {
        // Read outside the pool, as a worker that waited for it could be the one that it needs.
        crate::api();
        WORKERS.install(|| {
            let sources = sources();
            let targets = Targets::new(&sources);
            let wiring = wiring::trace(&sources, &targets, &[] as &[&str]);
            let mounted = Mounted::new(&sources, &wiring);
            let mut linked =
                Linked { sources, targets, wiring, mounted, members: Members::default(), names: OnceLock::new() };
            members::gather(&mut linked);
            Self { findings: Arc::new(Findings::new(&linked)), linked: Arc::new(linked) }
        })
    }

    pub fn project(&self) -> &Project {
        &self.linked.sources.project
    }

    /// Every file, assets included, sorted.
    pub fn paths(&self) -> &[String] {
        &self.linked.sources.paths
    }

    /// The Lua files, sorted by path. An unchanged file is the same `Arc` after an update.
    pub fn files(&self) -> &[Arc<File>] {
        &self.linked.sources.files
    }

    pub fn file(&self, path: &str) -> Option<&Arc<File>> {
        self.file_number(path).map(|number| &self.files()[number as usize])
    }

    /// A position in `files`.
    pub fn file_number(&self, path: &str) -> Option<u32> {
        self.linked.sources.number(path)
    }

    pub fn words(&self) -> impl Iterator<Item = (WordId, &Word)> {
        self.linked.sources.words()
    }

    pub fn word(&self, id: WordId) -> &Word {
        self.linked.sources.word(id)
    }

    pub fn target(&self, target: Target) -> &Word {
        match target {
            Target::Project(id) => self.word(id),
            Target::Engine(word) => word,
        }
    }

    fn all_uses(&self) -> &uses::Uses {
        self.findings.uses.get_or_init(|| uses::Uses::new(&self.linked))
    }

    /// Where a word is used, by path and line.
    pub fn uses(&self, id: WordId) -> Vec<Use> {
        self.all_uses().certain(&self.linked, id)
    }

    /// Calls of a method of this name on values whose class cannot be told, when several classes have one.
    /// Every such class shares them all, so take only as many as are shown.
    pub fn possible_uses(&self, id: WordId) -> impl ExactSizeIterator<Item = Use> + '_ {
        self.all_uses().possible(&self.linked, id)
    }

    /// The words, of the project and of the engine, that some lines of a file use: each once, in order of first use.
    pub fn words_used(&self, path: &str, lines: RangeInclusive<u32>) -> Vec<Target> {
        let Some(number) = self.file_number(path) else { return Vec::new() };
        let file = &self.files()[number as usize];
        let (meanings, mut seen) = (Meanings::new(&self.linked, number), FxHashSet::default());
        let within =
            meanings.uses().filter(|(reference, _)| lines.contains(&file.line_at(reference.span.start as usize)));
        within
            .flat_map(|(reference, target)| target.into_iter().chain(meanings.constructor(reference, target)))
            .filter(|target| seen.insert(std::ptr::from_ref(self.target(*target))))
            .collect()
    }

    /// What `[name]` means in a comment of the file `from`. A table's or a file's name leads to its first word.
    pub fn find_word(&self, name: &str, from: &str) -> Option<Target> {
        self.linked.find_word(name, self.file_number(from))
    }

    /// The message for a `[name]` that means nothing, with the nearest word.
    pub fn broken_link_message(&self, name: &str) -> String {
        self.linked.broken_link_message(name)
    }

    /// Sorted by file and line.
    pub fn edges(&self) -> &[Edge] {
        &self.findings.edges
    }

    pub fn unresolved(&self) -> &[Unresolved] {
        &self.findings.unresolved
    }

    pub fn capability_uses(&self) -> &[CapabilityUse] {
        &self.findings.capability_uses
    }

    /// The files that run though nothing loads them: the entry, then its siblings or `conf.lua`; tests and recipes.
    pub fn roots(&self) -> Vec<&str> {
        let stands_alone = |file: &&Arc<File>| {
            matches!(file.role, FileRole::Test | FileRole::Recipe) && !paths::parent(&file.path).contains('/')
        };
        let started = self.linked.sources.started().into_iter().map(|number| &self.files()[number as usize]);
        started.chain(self.files().iter().filter(stands_alone)).map(|file| file.path.as_str()).collect()
    }

    pub fn wiring(&self) -> &Wiring {
        &self.linked.wiring
    }

    /// The wiring with some capabilities, libraries or files withheld, by name or by path.
    pub fn wiring_without<S: AsRef<str>>(&self, without: &[S]) -> Wiring {
        wiring::trace(&self.linked.sources, &self.linked.targets, without)
    }

    /// All that `check` reports, except about recipes; sorted.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.findings.diagnostics
    }

    /// The same with some names withheld. What only they leave out is a warning; every other fault stays.
    pub fn diagnostics_without<S: AsRef<str>>(&self, without: &[S]) -> Vec<Diagnostic> {
        let is_of_wiring = |diagnostic: &Diagnostic| {
            self.wiring().left_out(&diagnostic.place.path).is_some_and(|slot| slot.reason == *diagnostic)
        };
        let mut diagnostics: Vec<_> =
            self.diagnostics().iter().filter(|diagnostic| !is_of_wiring(diagnostic)).cloned().collect();
        diagnostics.extend(self.wiring_without(without).left_out.into_iter().map(|slot| slot.reason));
        diagnostics.sort();
        diagnostics
    }

    /// The syntax errors and unreadable files among them.
    pub fn syntax_diagnostics(&self) -> Vec<Diagnostic> {
        let errors = self.files().iter().filter_map(|file| check::syntax_error(file));
        check::limit(&self.linked.sources).into_iter().chain(errors).map(|problem| problem.diagnostic).collect()
    }
}

impl Findings {
    fn new(linked: &Linked) -> Self {
        let of_file = |number: usize| {
            let meanings = Meanings::new(linked, number as u32);
            (edges::of_file(&meanings), check::file(&meanings))
        };
        let by_file: Vec<_> = (0..linked.sources.files.len()).into_par_iter().map(of_file).collect();
        let mut findings = Self { problems: check::project(linked), ..Self::default() };
        for (dependencies, problems) in by_file {
            findings.edges.extend(dependencies.edges);
            findings.unresolved.extend(dependencies.unresolved);
            findings.capability_uses.extend(dependencies.capability_uses);
            findings.problems.extend(problems);
        }
        check::excuse_unused_libraries(linked, &mut findings.problems);
        findings.problems.sort_by(|a, b| a.diagnostic.cmp(&b.diagnostic));
        findings.problems.dedup_by(|a, b| a.diagnostic == b.diagnostic);
        findings.diagnostics = findings.problems.iter().map(|problem| problem.diagnostic.clone()).collect();
        findings
    }
}
