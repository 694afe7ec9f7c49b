//! Finished pictures, and who gets them.

use std::sync::mpsc::SyncSender;

/// RGBA bytes, top row first.
#[derive(Clone)]
pub struct Frame {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    /// Where the bytes go when the frame is dropped, to hold a later one.
    pub(super) spares: SyncSender<Vec<u8>>,
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.spares.try_send(std::mem::take(&mut self.rgba)).ok();
    }
}

/// What travels with a frame to its audience.
#[derive(Debug, Clone, Copy, Default)]
pub struct Timing {
    /// Counts from 1.
    pub number: u64,
    /// Time in the script, and from the frame before.
    pub script_ms: f32,
    pub frame_ms: f32,
}

/// Whoever shows a game's frames. It gets them on the renderer's thread.
pub trait Audience: Send + Sync {
    fn receive(&self, frame: Frame, timing: Timing);
}
