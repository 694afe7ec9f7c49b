//! Edits that come from outside a view: a value written back, references to a renamed file, replace in project.

use std::collections::BTreeMap;
use std::ops::Range;

use source::{Place, TextEdit};
use text::{Bias, Buffer, Contents, Edit, Grouping, Lines};

use super::{Documents, Fault, FileError};
use crate::theme::Tone;
use crate::{Context, Request};

impl Documents {
    /// Makes edits whose offsets are those of the saved files. If one no longer fits, none is made.
    pub fn apply(&mut self, edits: &[TextEdit], cx: &mut Context) -> Result<(), FileError> {
        let mut by_path = BTreeMap::<&str, Vec<_>>::new();
        for TextEdit { path, span, text } in edits {
            let document = self.document(path)?;
            let range = document.saved.locate(span.clone());
            let range = range.and_then(|range| carried_over(range, &document.saved, &document.buffer));
            by_path.entry(path).or_default().push((range.ok_or_else(|| Fault::Outdated.of(path))?, text.clone()));
        }
        let mut edits: BTreeMap<_, _> = by_path.into_iter().map(|(path, list)| (path, Edit::new(list))).collect();
        let paths: Vec<String> = edits.keys().map(|&path| path.to_owned()).collect();
        self.rewrite(&paths, cx, |path, buffer| {
            buffer.edit_unattended(edits.remove(path).unwrap_or_default(), Grouping::Alone);
        })
    }

    /// Replaces the literal `old_text`, which is at `range` of the file as the game loaded it.
    pub fn write_back(
        &mut self,
        place: &Place,
        range: Range<usize>,
        old_text: &str,
        new_text: &str,
        cx: &mut Context,
    ) -> Result<(), FileError> {
        let document = self.document(&place.path)?;
        let loaded = document.previewed.as_ref().unwrap_or(&document.saved);
        let is_intact = loaded.encode().get(range.clone()).is_some_and(|old| String::from_utf8_lossy(old) == old_text);
        let range = loaded.locate(range).filter(|_| is_intact);
        let range = range.and_then(|range| carried_over(range, loaded, &document.buffer));
        let edit = Edit::replace(range.ok_or_else(|| Fault::Outdated.of(&place.path))?, new_text);
        let paths = [place.path.clone()];
        self.rewrite(&paths, cx, |_, buffer| buffer.edit_unattended(edit.clone(), Grouping::Alone))
    }

    /// Changes each file through its buffer, and saves it unless that would also save edits of the user's own.
    pub(super) fn rewrite(
        &mut self,
        paths: &[String],
        cx: &mut Context,
        mut change: impl FnMut(&str, &mut Buffer),
    ) -> Result<(), FileError> {
        for path in paths {
            if self.document(path)?.is_read_only {
                return Err(Fault::ReadOnlyProject.of(path));
            }
        }
        let (mut saved, mut outcome) = (Vec::new(), Ok(()));
        for path in paths {
            let document = self.document(path)?;
            let was_dirty = document.is_dirty();
            change(path, &mut document.buffer);
            if was_dirty {
                cx.notify(Tone::Info, format!("{path} was changed but not saved, as it has other unsaved edits."));
                continue;
            }
            match self.save(path) {
                Ok(change) => saved.push(change),
                Err(error) => {
                    cx.open_file(path);
                    outcome = Err(error);
                }
            }
        }
        if !saved.is_empty() {
            cx.request(Request::Saved(saved));
        }
        outcome
    }
}

/// Where `range` of an `earlier` version is in the buffer, unless it has been edited since.
fn carried_over(range: Range<usize>, earlier: &Contents, buffer: &Buffer) -> Option<Range<usize>> {
    let since = Edit::between(&earlier.rope.to_string(), &buffer.rope().to_string());
    let now = since.map(range.start, Bias::Before)..since.map(range.end, Bias::After);
    (buffer.rope().text(now.clone()) == earlier.rope.text(range)).then_some(now)
}
