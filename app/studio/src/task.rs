//! Work on a thread of its own, which wakes the window when it is done.

use std::task::Poll;

use crossbeam_channel::{Receiver, TryRecvError};
use eframe::egui;

/// Dropping it lets the work finish unheard.
pub struct Task<T>(Receiver<Result<T, String>>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(ctx: &egui::Context, work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(1);
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
            sender.send(result.unwrap_or_else(|_| Err("Cartwright ran into a fault of its own.".to_owned()))).ok();
            ctx.request_repaint();
        });
        Self(receiver)
    }

    pub fn poll(&self) -> Poll<Result<T, String>> {
        match self.0.try_recv() {
            Ok(result) => Poll::Ready(result),
            Err(TryRecvError::Empty | TryRecvError::Disconnected) => Poll::Pending,
        }
    }

    /// Blocks until the work is done, or for `longest`.
    pub fn wait(&self, longest: std::time::Duration) {
        self.0.recv_timeout(longest).ok();
    }

    /// Empties `slot` and gives the result, once the task in it is done.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        let Poll::Ready(result) = slot.as_ref()?.poll() else { return None };
        *slot = None;
        Some(result)
    }
}

/// Frees what is large on a thread of its own, as that can take longer than a frame.
pub fn discard(large: impl Send + 'static) {
    std::thread::spawn(move || drop(large));
}
