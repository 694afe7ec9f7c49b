//! Work that reads the whole text: it is done at once in a file of usual size, and on a worker in a large one.

use text::{Buffer, Editing, Patch, Rope, Selections};

use super::EditorView;
use super::document::Version;
use super::view::Desk;
use crate::task::Task;

/// Going through more lines than this holds can take a frame.
const LARGE_BYTES: usize = 200_000;

type Sequel = Box<dyn FnOnce(&mut EditorView, &mut Desk) + Send>;

/// An edit or a move of the cursors cancels it.
pub(super) struct Errand {
    task: Task<Sequel>,
    version: Version,
    selections: Selections,
}

impl EditorView {
    /// Hands what `work` makes of the text to `then`.
    pub(super) fn work_out<T: Send + 'static>(
        &mut self,
        desk: &mut Desk,
        work: impl FnOnce(&Rope) -> T + Send + 'static,
        then: fn(&mut Self, T, &mut Desk),
    ) {
        let rope = desk.document.buffer.rope().clone();
        if rope.len_bytes() < LARGE_BYTES {
            return then(self, work(&rope), desk);
        }
        let task = Task::spawn(desk.egui, move || {
            let outcome = work(&rope);
            Ok(Box::new(move |view: &mut Self, desk: &mut Desk| then(view, outcome, desk)) as Sequel)
        });
        self.errand = Some(Errand { task, version: desk.document.version(), selections: self.selections.clone() });
    }

    /// As [`Self::edit`], for a change to each of the selected lines.
    pub(super) fn edit_lines(&mut self, desk: &mut Desk, change: fn(&mut Editing)) {
        if self.selections.all().iter().map(|selection| selection.range().len()).sum::<usize>() < LARGE_BYTES {
            return self.edit(desk.document, change);
        }
        let (before, language) = (desk.document.buffer.contents().clone(), desk.document.buffer.language());
        let mut selections = self.selections.clone();
        let folded = self.folds.at_cursors(&desk.document.buffer, &selections);
        let rehearse = move |_: &Rope| {
            let mut copy = Buffer::new(before.clone(), language);
            change(&mut Editing { buffer: &mut copy, selections: &mut selections, folded: &folded });
            Some(Patch::new(before, copy.edits_since(0)?.next()?.clone()))
        };
        self.work_out(desk, rehearse, |view, patch, desk| {
            patch.into_iter().for_each(|patch| view.edit(desk.document, |editing| editing.patch(patch)));
        });
    }

    pub(super) fn finish_errand(&mut self, desk: &mut Desk) {
        self.errand.take_if(|errand| errand.version != desk.document.version() || errand.selections != self.selections);
        let Some(std::task::Poll::Ready(sequel)) = self.errand.as_ref().map(|errand| errand.task.poll()) else {
            return;
        };
        self.errand = None;
        sequel.into_iter().for_each(|sequel| sequel(self, desk));
    }
}
