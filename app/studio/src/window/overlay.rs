//! What floats above the panels and takes the keyboard from them for a while.

use eframe::egui;

use super::dialog::Dialog;
use super::palette::{Outcome, Palette};
use super::{Action, Studio, shortcuts};

pub(super) enum Overlay {
    Dialog(Box<Dialog>),
    Palette(Palette),
    Shortcuts,
}

impl Studio {
    pub(super) fn cover(&mut self, overlay: Overlay) {
        if self.overlay.is_none() {
            self.focus_under_overlay = self.egui.memory(egui::Memory::focused).or(self.focus_under_overlay);
        }
        self.uncover();
        self.overlay = Some(overlay);
    }

    pub(super) fn uncover(&mut self) {
        self.background.extend(self.dialog_job.take());
        self.overlay = None;
        self.egui.memory_mut(egui::Memory::stop_text_input);
        self.egui.request_repaint();
    }

    pub(super) fn ask(&mut self, dialog: Dialog) {
        self.cover(Overlay::Dialog(dialog.into()));
    }

    pub(super) fn overlay_ui(&mut self) {
        let is_saving = self.is_saving();
        match &mut self.overlay {
            Some(Overlay::Dialog(dialog)) => self.actions.extend(dialog.ui(&self.egui, is_saving)),
            Some(Overlay::Palette(palette)) => match palette.ui(&self.egui) {
                Outcome::Open => {}
                Outcome::Dismissed => self.uncover(),
                Outcome::Chosen(request) => {
                    self.uncover();
                    self.actions.push(Action::Request(request));
                }
            },
            Some(Overlay::Shortcuts) if !shortcuts::ui(&self.egui) => self.uncover(),
            Some(Overlay::Shortcuts) | None => {}
        }
    }
}
