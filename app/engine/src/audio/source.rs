//! A playable sound with its position and settings, shared between the game and the mixer.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::feed::Feed;
use super::space::Heard;
use super::{Emitter, Error, Format, Listener, Sound, SoundData};

/// Frames of a sound that one frame of output may pass over. Bounds the work that an absurd pitch causes.
const MAX_STEP: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    Static,
    Stream,
    Queue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Stopped,
    Playing,
    Paused,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub volume: f32,
    pub volume_limits: [f32; 2],
    pub pitch: f32,
    pub looping: bool,
    /// Heeded only if the sound is mono.
    pub emitter: Emitter,
}

impl Settings {
    /// Left and right.
    fn gains(&self, heard: &Heard, master_volume: f32) -> [f32; 2] {
        let [quietest, loudest] = self.volume_limits;
        let gain = (self.volume * heard.gain).max(quietest).min(loudest) * master_volume;
        heard.pan.map(|side| Some(side * gain).filter(|gain| gain.is_finite()).unwrap_or(0.0))
    }
}

/// A handle: its clones are the same source. `duplicate` makes another.
#[derive(Clone)]
pub struct Source(Arc<Mutex<Voice>>);

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Source {
    pub fn new(sound: Sound, kind: SourceKind) -> Self {
        Self::with_feed(Feed::new(sound), kind)
    }

    pub fn queueable(format: Format, buffers: usize) -> Self {
        Self::with_feed(Feed::queue(format, buffers), SourceKind::Queue)
    }

    fn with_feed(feed: Feed, kind: SourceKind) -> Self {
        let emitter = Emitter::default();
        let settings = Settings { volume: 1.0, volume_limits: [0.0, 1.0], pitch: 1.0, looping: false, emitter };
        Self(Arc::new(Mutex::new(Voice { settings, kind, feed, state: State::Stopped, position: 0.0, gains: None })))
    }

    /// A stopped source with the same sound and settings.
    pub fn duplicate(&self) -> Self {
        let voice = self.voice();
        let copy = Self::with_feed(voice.feed.fresh(), voice.kind);
        copy.voice().settings = voice.settings.clone();
        copy
    }

    /// Locks the source against the mixer. Do not call `Audio` while holding it.
    pub fn voice(&self) -> MutexGuard<'_, Voice> {
        self.0.lock()
    }

    pub(super) fn is_active(&self) -> bool {
        self.voice().state != State::Stopped
    }

    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

pub struct Voice {
    pub settings: Settings,
    kind: SourceKind,
    feed: Feed,
    state: State,
    /// In frames of the sound.
    position: f64,
    /// Left and right, as last mixed. Changes are spread over a stretch so that they do not click.
    gains: Option<[f32; 2]>,
}

impl Voice {
    pub fn kind(&self) -> SourceKind {
        self.kind
    }

    pub fn format(&self) -> Format {
        self.feed.format()
    }

    pub fn frames(&self) -> u64 {
        self.feed.frames()
    }

    pub fn frame(&self) -> u64 {
        self.position as u64
    }

    pub fn is_playing(&self) -> bool {
        self.state == State::Playing
    }

    pub fn is_paused(&self) -> bool {
        self.state == State::Paused
    }

    /// False if there is nothing to play.
    pub(super) fn start(&mut self) -> bool {
        if self.feed.frames() > 0 {
            self.state = State::Playing;
        }
        self.is_playing()
    }

    pub fn pause(&mut self) {
        if self.is_playing() {
            self.state = State::Paused;
        }
    }

    /// Rewinds a source that has been started, and empties its queue.
    pub fn stop(&mut self) {
        if self.state != State::Stopped {
            self.feed.drop_played(f64::INFINITY);
            (self.state, self.position, self.gains) = (State::Stopped, 0.0, None);
        }
    }

    /// Past the end, a looping source starts again and any other stops.
    pub fn seek(&mut self, frame: u64) {
        self.position = if frame < self.feed.frames() { frame as f64 } else { 0.0 };
        if frame >= self.feed.frames() && !self.settings.looping {
            self.stop();
        }
    }

    /// Swaps the sound, and goes on from the same time if the new one is long enough.
    pub fn replace(&mut self, sound: Sound) {
        let secs = self.position / self.format().rate();
        self.feed = Feed::new(sound);
        self.seek((secs * self.format().rate()) as u64);
    }

    pub fn free_buffers(&self) -> usize {
        match &self.feed {
            Feed::Queue { lengths, capacity, .. } => capacity - lengths.len(),
            _ => 0,
        }
    }

    /// Queues the bytes of `data` in `range`. False if every buffer is taken.
    pub fn queue(&mut self, data: &SoundData, range: std::ops::Range<usize>) -> Result<bool, Error> {
        let Feed::Queue { waiting, lengths, capacity } = &mut self.feed else { return Err(Error::NotQueueable) };
        let frame_bytes = data.format.frame_bytes();
        let bytes =
            data.bytes.get(range).filter(|bytes| data.format == waiting.format && bytes.len() % frame_bytes == 0);
        let bytes = bytes.ok_or(Error::QueueFormat)?;
        if waiting.bytes.len() + bytes.len() > super::sound_data::MAX_BYTES {
            return Err(Error::TooLong);
        }
        let has_room = lengths.len() < *capacity;
        if has_room && !bytes.is_empty() {
            waiting.bytes.extend(bytes);
            lengths.push_back(bytes.len() / frame_bytes);
        }
        Ok(has_room || bytes.is_empty())
    }

    /// Moves on without making a sound.
    pub(super) fn skip(&mut self, secs: f64) {
        self.position += secs * self.format().rate() * f64::from(self.settings.pitch);
        self.wrap_or_stop();
        self.position = self.feed.drop_played(self.position);
    }

    /// Adds its next stretch to `out`, each frame of which takes `frame_secs` of the game's time.
    pub(super) fn mix(&mut self, out: &mut [[f32; 2]], frame_secs: f64, listener: &Listener, loudness: f32) {
        self.feed.finish_decoding();
        let format = self.format();
        let heard = if format.channels() == 1 { listener.hear(&self.settings.emitter) } else { Heard::default() };
        let target = self.settings.gains(&heard, listener.volume.max(0.0) * loudness);
        let from = self.gains.replace(target).unwrap_or(target);
        let step = (frame_secs * format.rate() * f64::from(self.settings.pitch * heard.pitch)).min(MAX_STEP);
        let (frames, count) = (self.feed.frames(), out.len() as f32);

        for (index, mixed) in out.iter_mut().enumerate() {
            let (frame, fraction) = (self.frame(), (self.position - self.frame() as f64) as f32);
            let here = self.feed.stereo(frame);
            let next = match frame + 1 < frames {
                true => self.feed.stereo(frame + 1),
                false if self.settings.looping => self.feed.first_stereo(),
                false => here,
            };
            for side in 0..2 {
                let gain = from[side] + (target[side] - from[side]) * (index as f32 / count);
                mixed[side] += (here[side] + (next[side] - here[side]) * fraction) * gain;
            }
            self.position += step;
            if self.position >= frames as f64 && !self.wrap_or_stop() {
                return;
            }
        }
        self.position = self.feed.drop_played(self.position);
    }

    /// Deals with the end of the sound, and returns whether it plays on.
    fn wrap_or_stop(&mut self) -> bool {
        let frames = self.feed.frames() as f64;
        if self.settings.looping && frames > 0.0 {
            self.position %= frames;
        } else if self.position >= frames {
            self.stop();
        }
        self.is_playing()
    }
}
