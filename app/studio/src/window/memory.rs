//! Keeps the window and the settings in step.

use eframe::egui::{self, ViewportCommand};

use super::{Screen, Studio, launch};
use crate::settings::{Origin, Recent, WindowSize};

const TITLE_BAR_HEIGHT: f32 = 16.0;

impl Studio {
    pub(super) fn apply_appearance(&self) {
        let settings = self.settings.get();
        self.egui.set_theme(
            settings.dark.map_or(egui::ThemePreference::System, |dark| egui::Theme::from_dark_mode(dark).into()),
        );
        self.egui.set_zoom_factor(settings.interface_zoom.clamp(0.7, 3.0));
    }

    pub(super) fn restore_window(&self) {
        match self.settings.get().window {
            WindowSize::Usual => {}
            WindowSize::Maximised => self.egui.send_viewport_cmd(ViewportCommand::Maximized(true)),
            WindowSize::Points(size) => {
                let size = egui::Vec2::from(size).clamp(launch::SMALLEST.into(), egui::Vec2::splat(4096.0));
                self.egui.send_viewport_cmd(ViewportCommand::InnerSize(size));
            }
        }
    }

    /// A window as large as the screen would have its foot pushed off that by its title bar.
    pub(super) fn fit_small_screen(&self) {
        let screen = self.egui.input(|input| input.viewport().monitor_size);
        if screen.is_some_and(|screen| self.egui.viewport_rect().height() + TITLE_BAR_HEIGHT > screen.y) {
            self.egui.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
    }

    pub(super) fn remember_window(&mut self) {
        let is_maximised = self.egui.input(|input| input.viewport().maximized == Some(true));
        let size = if is_maximised {
            WindowSize::Maximised
        } else {
            WindowSize::Points(self.egui.viewport_rect().size().into())
        };
        self.settings.edit(move |settings| settings.window = size);
    }

    pub(super) fn remember_changes(&mut self) {
        let Screen::Project(workspace) = &self.screen else { return };
        let kept = self.settings.get();
        let now = (workspace.documents.code_size, workspace.play.whole_pixels, workspace.play.is_muted());
        let origin = Origin::of(&workspace.cx.project);
        let is_rearranged =
            kept.recent(&origin).zip(workspace.arrangement()).is_some_and(|(kept, now)| kept.arrangement != now);
        if now != (kept.code_size, kept.whole_pixels, kept.muted) {
            self.settings.edit(move |settings| (settings.code_size, settings.whole_pixels, settings.muted) = now);
        }
        if is_rearranged {
            self.remember_project();
        }
    }

    pub(super) fn remember_project(&mut self) {
        let Screen::Project(workspace) = &self.screen else { return };
        let Some(arrangement) = workspace.arrangement() else { return };
        let recent = Recent { origin: Origin::of(&workspace.cx.project), arrangement, cursors: workspace.cursors() };
        self.settings.edit(move |settings| settings.remember(recent.clone()));
    }
}
