//! Saves, makes and moves the project's files. Nothing here replaces a file that is already there.

use std::fs;
use std::path::PathBuf;

use egui_tiles::Tile;
use source::{TextEdit, paths};

use super::{Pane, View, Workspace};
use crate::theme::Tone;
use crate::{Request, Selection};

impl Workspace {
    /// Returns whether all were saved. The tab of one that was not comes to the front.
    pub fn save(&mut self, paths: &[String]) -> bool {
        let mut saved = Vec::new();
        for path in paths {
            match self.documents.save(path) {
                Ok(change) => saved.push(change),
                Err(error) => {
                    self.cx.notify(Tone::Error, error.to_string());
                    self.cx.open_file(path);
                }
            }
        }
        let all = saved.len() == paths.len();
        self.feed.deliver(saved);
        all
    }

    /// A typed name as a path of the project and on disk, at which there is nothing yet.
    fn vacancy(&self, typed: &str) -> Result<(String, PathBuf), String> {
        let root = self.cx.project.root().ok_or("This project is read-only.")?;
        let path = paths::normalize(typed.trim()).ok_or("That is outside the project.")?;
        if path.is_empty() {
            return Err("Type a name.".to_owned());
        }
        if paths::is_ignored(&path) {
            return Err(
                "A hidden or temporary file would be neither listed nor reloaded. Choose another name.".to_owned()
            );
        }
        let target = root.join(&path);
        if target.symlink_metadata().is_ok() {
            return Err(format!("{path} is already there. Choose another name."));
        }
        let existing = target.ancestors().find_map(|folder| folder.canonicalize().ok());
        if !existing.is_some_and(|folder| folder.starts_with(root)) {
            return Err("That is outside the project.".to_owned());
        }
        Ok((path, target))
    }

    /// A vacancy whose folder has been made.
    fn make_room(&self, typed: &str) -> Result<(String, PathBuf), String> {
        let (path, target) = self.vacancy(typed)?;
        let made = target.parent().map_or(Ok(()), fs::create_dir_all);
        made.map_err(|error| format!("Cannot make the folder {}: {error}.", paths::parent(&path)))?;
        Ok((path, target))
    }

    pub fn create_file(&mut self, typed: &str) -> Result<(), String> {
        let (path, target) = self.make_room(typed)?;
        fs::File::create_new(target).map_err(|error| format!("Cannot make {path}: {error}."))?;
        self.feed.folders_changed();
        self.cx.open_file(path);
        Ok(())
    }

    pub fn create_folder(&mut self, typed: &str) -> Result<(), String> {
        let (path, target) = self.make_room(typed)?;
        fs::create_dir(target).map_err(|error| format!("Cannot make {path}: {error}."))?;
        self.feed.folders_changed();
        self.cx.selection = Selection::file(path);
        Ok(())
    }

    /// The path that was typed, if `from` can move there or is there already.
    pub fn destination(&self, from: &str, typed: &str) -> Result<String, String> {
        match paths::normalize(typed.trim()) {
            Some(to) if to == from => Ok(to),
            Some(to) if paths::is_within(&to, from) => Err(format!("{from} cannot go inside itself.")),
            _ => self.vacancy(typed).map(|(to, _)| to),
        }
    }

    /// Moves it, and then makes `edits`, whose paths are those before the move.
    pub fn move_file(&mut self, from: &str, to: &str, mut edits: Vec<TextEdit>) -> Result<(), String> {
        let (to, target) = self.make_room(to)?;
        let source = self.cx.project.root().ok_or("This project is read-only.")?.join(from);
        fs::rename(source, target).map_err(|error| format!("Cannot move {from}: {error}."))?;

        let moved = |path: &mut String| {
            if paths::is_within(path, from) {
                path.replace_range(..from.len(), &to);
            }
        };
        self.documents.rename(from, &to);
        for tile in self.layout.tree.tiles.iter_mut() {
            if let (_, Tile::Pane(Pane::File(path))) = tile {
                moved(path);
            }
        }
        self.panels.views.retain(|_, view| match view {
            View::Editor(editor) => {
                editor.renamed(from, &to);
                true
            }
            View::Preview(_) => false,
        });
        self.cx.selection.path.iter_mut().for_each(moved);
        edits.iter_mut().for_each(|edit| moved(&mut edit.path));
        self.update_references(&edits);
        self.feed.folders_changed();
        Ok(())
    }

    fn update_references(&mut self, edits: &[TextEdit]) {
        let earlier = std::mem::take(&mut self.cx.requests);
        let outcome = self.documents.apply(edits, &mut self.cx);
        // The watcher reports these saves together with the move, which the game must see as one edit.
        self.cx.requests.retain(|request| !matches!(request, Request::Saved(_)));
        self.cx.requests.extend(earlier);
        match (outcome, edits.len()) {
            (Ok(()), 0) => {}
            (Ok(()), 1) => self.cx.notify(Tone::Success, format!("Updated the reference in {}.", edits[0].path)),
            (Ok(()), count) => self.cx.notify(Tone::Success, format!("Updated {count} references.")),
            (Err(error), _) => {
                self.cx.notify(Tone::Error, format!("It was moved, but not all that refers to it was updated. {error}"))
            }
        }
    }

    /// Closes the tabs of what has gone to the trash, but for those with unsaved edits.
    pub fn trashed(&mut self, gone: &str) {
        let tabs = self
            .layout
            .files()
            .into_iter()
            .filter(|(_, path)| paths::is_within(path, gone) && !self.documents.is_dirty(path));
        let tabs: Vec<_> = tabs.map(|(id, _)| id).collect();
        self.cx.selection = Selection::default();
        self.close_tabs(&tabs);
        self.feed.folders_changed();
    }
}
