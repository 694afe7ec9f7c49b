//! The project's files as the index last saw them, each parsed once.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::roles::Setting;
use crate::{Change, File, FileRole, Project, ProjectError, Word, WordId, limits, paths};

pub struct Sources {
    pub project: Project,
    pub paths: Arc<[String]>,
    pub files: Vec<Arc<File>>,
    /// The limit that kept some files out.
    pub limit: Option<ProjectError>,
    numbers: Arc<FxHashMap<String, u32>>,
    setting: Setting,
}

impl Sources {
    pub fn read(project: &Project) -> Self {
        let (setting, (paths, limit)) = (Setting::of(project), project.walk(""));
        let read = |path: &String| match project.info(path) {
            Some(info) if info.size > limits::SOURCE_BYTES => File::too_large(path, setting),
            _ => match project.read(path) {
                Ok(bytes) => File::parse(path, bytes.into(), setting),
                Err(error) => File::unreadable(path, format!("cannot read this file: {error}."), setting),
            },
        };
        let files: Vec<_> =
            paths.par_iter().with_max_len(1).filter(|path| paths::is_lua(path)).map(read).map(Arc::new).collect();
        Self { project: project.clone(), paths: paths.into(), numbers: numbers(&files), files, limit, setting }
    }

    pub fn already_has(&self, change: &Change) -> bool {
        match (&change.bytes, self.number(&change.path)) {
            _ if paths::is_ignored(&change.path) => true,
            (Some(bytes), Some(number)) => self.file(number).bytes == *bytes && !bytes.is_empty(),
            (bytes, _) => bytes.is_some() == self.has(&change.path),
        }
    }

    pub fn with_changes(&self, changes: &[Change]) -> Self {
        let mut latest: BTreeMap<&str, &Change> = changes.iter().map(|change| (change.path.as_str(), change)).collect();
        latest.retain(|_, change| !self.already_has(change));
        let parse = |(path, change): (&&str, &&Change)| {
            let bytes = change.bytes.clone().filter(|_| paths::is_lua(path))?;
            Some(Arc::new(File::parse(path, bytes, self.setting)))
        };
        let mut files: Vec<_> =
            self.files.iter().filter(|file| !latest.contains_key(file.path.as_str())).cloned().collect();
        files.par_extend(latest.par_iter().filter_map(parse));
        files.sort_by(|a, b| a.path.cmp(&b.path));

        let (mut paths, mut by_path) = (self.paths.clone(), self.numbers.clone());
        if latest.values().any(|change| change.bytes.is_some() != self.has(&change.path)) {
            let mut all: Vec<String> =
                paths.iter().filter(|path| !latest.contains_key(path.as_str())).cloned().collect();
            all.extend(latest.values().filter(|change| change.bytes.is_some()).map(|change| change.path.clone()));
            all.sort();
            (paths, by_path) = (all.into(), numbers(&files));
        }
        Self {
            project: self.project.clone(),
            paths,
            files,
            limit: self.limit.clone(),
            numbers: by_path,
            setting: self.setting,
        }
    }

    /// Whether a file runs as part of a cart, as a recipe does in any project.
    pub fn is_in_cart(&self, file: &File) -> bool {
        self.project.is_cart() || file.role == FileRole::Recipe
    }

    pub fn number(&self, path: &str) -> Option<u32> {
        self.numbers.get(path).copied()
    }

    pub fn file(&self, number: u32) -> &File {
        &self.files[number as usize]
    }

    pub fn numbered(&self) -> impl Iterator<Item = (u32, &File)> {
        (0..).zip(self.files.iter().map(Arc::as_ref))
    }

    pub fn word(&self, id: WordId) -> &Word {
        &self.file(id.file).words[id.word as usize]
    }

    pub fn words(&self) -> impl Iterator<Item = (WordId, &Word)> {
        self.numbered().flat_map(|(number, file)| (0..).map(move |word| WordId { file: number, word }).zip(&file.words))
    }

    pub fn has(&self, path: &str) -> bool {
        self.paths.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    pub fn explain_missing(&self, path: &str) -> String {
        self.project.explain_link(path).unwrap_or_else(|| paths::explain_missing(path, &self.paths))
    }

    /// Every file in a folder and below it.
    pub fn under(&self, folder: &str) -> &[String] {
        self.starting_with(&paths::join(folder, ""))
    }

    pub fn starting_with(&self, prefix: &str) -> &[String] {
        let rest = &self.paths[self.paths.partition_point(|path| path.as_str() < prefix)..];
        &rest[..rest.partition_point(|path| path.starts_with(prefix))]
    }

    /// The names in a folder, with whether each is a folder.
    pub fn entries(&self, folder: &str) -> Vec<(String, bool)> {
        let names = self.under(folder).iter().map(|path| path[folder.len()..].trim_start_matches('/'));
        let mut entries: Vec<_> =
            names.map(|rest| rest.split_once('/').map_or((rest, false), |(name, _)| (name, true))).collect();
        entries.dedup();
        entries.into_iter().map(|(name, is_dir)| (name.to_owned(), is_dir)).collect()
    }

    /// The files that starting the game runs: the entry, then a cart's siblings or LÖVE's `conf.lua`.
    pub fn started(&self) -> Vec<u32> {
        let Some(entry) = self.project.entry() else { return Vec::new() };
        let others = if self.project.is_cart() {
            crate::loads::siblings_among(entry, self.entries("app"))
        } else {
            vec!["conf.lua".to_owned()]
        };
        [entry].into_iter().chain(others.iter().map(String::as_str)).filter_map(|path| self.number(path)).collect()
    }
}

fn numbers(files: &[Arc<File>]) -> Arc<FxHashMap<String, u32>> {
    Arc::new(files.iter().map(|file| file.path.clone()).zip(0..).collect())
}
