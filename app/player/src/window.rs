//! The window that holds nothing but a game.

use std::sync::Arc;

use console::{Command, Event, Failure, Frame, Game, Input, Launch, WindowState};
use eframe::egui::{self, Color32, RichText, Ui, Vec2, ViewportCommand};

use crate::{Scaling, Viewport, WindowError, open_window};

/// Plays a game until it ends or its window is closed, and returns its exit status and last frame. `started` gets the
/// game as soon as there is one, and `log` every event that the window has no use for.
pub fn play(
    mut launch: Launch,
    started: impl FnOnce(&Arc<Game>),
    log: impl Fn(&Event),
) -> Result<(i32, Option<Frame>), WindowError> {
    let mut outcome = (0, None);
    let viewport = egui::ViewportBuilder::default().with_inner_size([800.0, 600.0]).with_app_id(launch.project.name());
    let options = eframe::NativeOptions { viewport, centered: true, dithering: false, ..Default::default() };
    let name = launch.project.name().to_owned();
    let create = |cc: &eframe::CreationContext| {
        if let Some(monitor) = cc.winit_window().and_then(|window| window.current_monitor()) {
            launch.desktop = monitor.size().to_logical::<u32>(monitor.scale_factor()).into();
        }
        // Nobody sees the standard error of a published game, so its window stays open to show what went wrong.
        let shows_failures = launch.live || (launch.published && launch.frames.is_none());
        let ctx = cc.egui_ctx.clone();
        ctx.options_mut(|options| (options.zoom_with_keyboard, options.quit_shortcuts) = (false, Vec::new()));
        let game = Arc::new(Game::start(launch, move || ctx.request_repaint()));
        started(&game);
        let (viewport, applied, failure, told_size, stuck, ended, pasting) = Default::default();
        Player {
            game,
            viewport,
            log: &log,
            outcome: &mut outcome,
            shows_failures,
            applied,
            failure,
            told_size,
            stuck,
            ended,
            pasting,
        }
    };
    open_window(&name, options, create)?;
    Ok(outcome)
}

struct Player<'a> {
    game: Arc<Game>,
    viewport: Viewport,
    log: &'a dyn Fn(&Event),
    outcome: &'a mut (i32, Option<Frame>),
    shows_failures: bool,
    /// What the real window was last made to match.
    applied: Option<WindowState>,
    failure: Option<Failure>,
    told_size: Option<[u32; 2]>,
    stuck: bool,
    ended: bool,
    /// The passes left in which the clipboard may still arrive; an empty one never does.
    pasting: u8,
}

impl eframe::App for Player<'_> {
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.answer_clipboard(ctx);
        while let Some(event) = self.game.poll() {
            (self.log)(&event);
            self.take(event, ctx);
        }
        if let Some(shown) = self.game.take_frame() {
            self.viewport.receive(shown.frame);
            self.follow_window(ctx);
        }
        for file in ctx.input_mut(|input| std::mem::take(&mut input.raw.dropped_files)) {
            self.game.send(Command::Input(Input::Dropped(file.path().to_owned())));
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.ended {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.shows_failures = false;
            self.game.send(if self.stuck { Command::Stop } else { Command::Quit });
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let area = ui.max_rect();
        let size = [area.width(), area.height()].map(|side| side.round() as u32);
        if self.told_size.replace(size).is_some_and(|told| told != size) {
            self.game.send(Command::Input(Input::Resized(size)));
        }
        self.viewport.focus(ui.ctx());
        self.viewport.ui(ui, Some(&self.game), Scaling::Fit);
        if let Some(failure) = self.failure.as_ref().filter(|_| self.shows_failures) {
            ui.painter().rect_filled(area, 0, Color32::from_black_alpha(215));
            let remedy = if self.ended {
                "The game has stopped."
            } else {
                "The game is paused. Fix the file and save it to go on."
            };
            let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(24.0)));
            inside.label(RichText::new(remedy).size(18.0).color(Color32::WHITE));
            inside.add_space(8.0);
            inside.label(RichText::new(failure.to_string()).monospace().size(14.0).color(Color32::LIGHT_RED));
        }
    }

    fn on_exit(&mut self) {
        self.outcome.1 = self.game.take_frame().map(|shown| shown.frame).or_else(|| self.viewport.frame().cloned());
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}

impl Player<'_> {
    fn take(&mut self, event: Event, ctx: &egui::Context) {
        match event {
            Event::Running => (self.failure, self.stuck) = (None, false),
            Event::Stuck(_) => self.stuck = true,
            Event::Failed(failure) => self.failure = Some(failure),
            Event::WantsUrl(url) => ctx.open_url(egui::OpenUrl::new_tab(url)),
            Event::Copied(text) => ctx.copy_text(text),
            Event::WantsClipboard => {
                self.pasting = 3;
                ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            Event::Ended(status) => {
                (self.outcome.0, self.ended) = (status, true);
                if self.failure.is_none() || !self.shows_failures {
                    ctx.send_viewport_cmd(ViewportCommand::Close);
                }
            }
            _ => {}
        }
    }

    fn answer_clipboard(&mut self, ctx: &egui::Context) {
        if self.pasting == 0 {
            return;
        }
        let pasted = ctx.input_mut(|input| {
            let at = input.events.iter().position(|event| matches!(event, egui::Event::Paste(_)))?;
            if let egui::Event::Paste(text) = input.events.remove(at) { Some(text) } else { None }
        });
        self.pasting = if pasted.is_some() { 0 } else { self.pasting - 1 };
        if self.pasting == 0 {
            self.game.send(Command::Clipboard(pasted.unwrap_or_default()));
        }
        ctx.request_repaint();
    }

    fn follow_window(&mut self, ctx: &egui::Context) {
        let wanted = self.game.window();
        if self.applied.as_ref() != Some(&wanted) {
            changes(self.applied.as_ref(), &wanted).into_iter().for_each(|command| ctx.send_viewport_cmd(command));
            self.applied = Some(wanted);
        }
    }
}

/// Only what the game has changed is sent, so that the player's own moves and resizes stay.
fn changes(had: Option<&WindowState>, wanted: &WindowState) -> Vec<ViewportCommand> {
    let points = |size: [u32; 2]| Vec2::new(size[0] as f32, size[1] as f32);
    let settings = |window: &WindowState| {
        let mut settings = vec![
            ViewportCommand::Decorations(!window.borderless),
            ViewportCommand::Fullscreen(window.fullscreen),
            ViewportCommand::MinInnerSize(points(window.min_size)),
            ViewportCommand::InnerSize(points(window.size)),
            ViewportCommand::Maximized(window.maximized),
            ViewportCommand::Minimized(window.minimized),
        ];
        settings.extend(window.position.map(|[x, y]| ViewportCommand::OuterPosition([x as f32, y as f32].into())));
        settings.push(ViewportCommand::Title(window.title.clone()));
        settings
    };
    let (old, mut commands) = (had.map(settings).unwrap_or_default(), settings(wanted));
    commands.retain(|command| !old.contains(command));
    if let Some(icon) = wanted.icon.as_ref().filter(|_| had.is_none_or(|had| had.icon != wanted.icon)) {
        let icon = egui::IconData { rgba: icon.rgba.to_vec(), width: icon.size[0], height: icon.size[1] };
        commands.push(ViewportCommand::Icon(Some(icon.into())));
    }
    if wanted.attention_requests > had.map_or(0, |had| had.attention_requests) {
        commands.push(ViewportCommand::RequestUserAttention(egui::UserAttentionType::Informational));
    }
    commands
}
