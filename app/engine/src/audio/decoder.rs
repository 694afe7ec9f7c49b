//! Turns the content of a sound file into samples, piece by piece.

use std::io::Cursor;
use std::sync::Arc;

use symphonia::core::audio::SampleBuffer;
use symphonia::core::codecs::{self, CODEC_TYPE_MP3, CodecParameters};
use symphonia::core::errors::Error as CodecError;
use symphonia::core::formats::{FormatOptions, FormatReader, SeekMode, SeekTo};
use symphonia::core::io::MediaSourceStream;

use super::sound_data::MAX_BYTES;
use super::{Error, Format, SoundData};

/// A file's content that is known to be a sound. Cheap to clone.
#[derive(Clone)]
pub struct SoundFile {
    content: Arc<[u8]>,
    format: Format,
    frames: u64,
}

impl SoundFile {
    /// Tells the kind of file from its content, whatever its name.
    pub fn open(content: Arc<[u8]>) -> Result<Self, Error> {
        let (mut reader, _, parameters) = open_track(&content)?;
        let bits = if parameters.bits_per_sample == Some(8) { 8 } else { 16 };
        let channels = parameters.channels.map_or(0, |channels| channels.count() as i64);
        let format = Format::new(parameters.sample_rate.unwrap_or(0).into(), bits, channels)?;
        // The length of an MP3 may be only a guess from its first frames.
        let stated = parameters.n_frames.filter(|_| parameters.codec != CODEC_TYPE_MP3);
        let frames = stated.unwrap_or_else(|| std::iter::from_fn(|| reader.next_packet().ok()).map(|p| p.dur).sum());
        Ok(Self { content, format, frames })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn duration_secs(&self) -> f64 {
        self.frames as f64 / self.format.rate()
    }

    pub fn size_in_bytes(&self) -> usize {
        self.content.len()
    }
}

type Track = (Box<dyn FormatReader>, Box<dyn codecs::Decoder>, CodecParameters);

fn open_track(content: &Arc<[u8]>) -> Result<Track, CodecError> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(content.clone())), Default::default());
    let options = FormatOptions { enable_gapless: true, ..Default::default() };
    let reader =
        symphonia::default::get_probe().format(&Default::default(), stream, &options, &Default::default())?.format;
    let parameters = reader.default_track().ok_or(CodecError::Unsupported("no sound track"))?.codec_params.clone();
    Ok((reader, symphonia::default::get_codecs().make(&parameters, &Default::default())?, parameters))
}

pub struct Decoder {
    file: SoundFile,
    reader: Box<dyn FormatReader>,
    codec: Box<dyn codecs::Decoder>,
    /// Decoded, and not yet asked for.
    pending: Vec<u8>,
    /// The number of the next frame to be decoded. After a seek, the next packet tells it.
    next_frame: Option<u64>,
    /// After a seek, the frame before which everything is dropped.
    wanted_frame: u64,
    ended: bool,
}

impl Decoder {
    pub fn new(file: SoundFile) -> Result<Self, Error> {
        let (reader, codec, _) = open_track(&file.content)?;
        Ok(Self { file, reader, codec, pending: Vec::new(), next_frame: Some(0), wanted_frame: 0, ended: false })
    }

    pub fn file(&self) -> &SoundFile {
        &self.file
    }

    /// The next frames: fewer than asked for only at the end.
    pub fn read(&mut self, frames: usize) -> SoundData {
        let size = frames.saturating_mul(self.file.format.frame_bytes());
        while self.pending.len() < size && !self.ended {
            self.decode_packet();
        }
        let rest = self.pending.split_off(size.min(self.pending.len()));
        SoundData { format: self.file.format, bytes: std::mem::replace(&mut self.pending, rest) }
    }

    pub fn read_to_end(&mut self) -> Result<SoundData, Error> {
        let limit = MAX_BYTES / self.file.format.frame_bytes();
        if self.file.frames > limit as u64 { Err(Error::TooLong) } else { Ok(self.read(limit)) }
    }

    /// Goes to exactly this frame, or to the end if there is none.
    pub fn seek(&mut self, frame: u64) {
        // Compressed packets lean on those before them, so decoding starts a little early.
        const LEAD_IN_FRAMES: u64 = 16_384;
        if frame > LEAD_IN_FRAMES {
            let track_id = self.reader.default_track().map_or(0, |track| track.id);
            let to = SeekTo::TimeStamp { ts: frame - LEAD_IN_FRAMES, track_id };
            self.ended = frame >= self.file.frames || self.reader.seek(SeekMode::Accurate, to).is_err();
            self.codec.reset();
            self.pending.clear();
            self.next_frame = None;
        } else if let Ok(fresh) = Self::new(self.file.clone()) {
            *self = fresh;
        }
        self.wanted_frame = frame;
    }

    fn decode_packet(&mut self) {
        let Ok(packet) = self.reader.next_packet() else {
            self.ended = true;
            return;
        };
        // A damaged packet is a short gap, as in any player.
        let Ok(decoded) = self.codec.decode(&packet) else { return };
        let (frames, spec) = (decoded.frames() as u64, *decoded.spec());
        if frames == 0 || spec.channels.count() != self.file.format.channels() {
            return;
        }
        let first = self.next_frame.unwrap_or((packet.ts + packet.dur).saturating_sub(frames));
        self.next_frame = Some(first + frames);
        // The last packet may be padded beyond the sound's end.
        let [from, to] = [self.wanted_frame, self.file.frames]
            .map(|frame| frame.saturating_sub(first).min(frames) as usize * spec.channels.count());
        let mut samples = SampleBuffer::<i16>::new(frames, spec);
        samples.copy_interleaved_ref(decoded);
        let samples = samples.samples().get(from..to).unwrap_or_default();
        match self.file.format.bits() {
            8 => self.pending.extend(samples.iter().map(|sample| ((sample >> 8) + 128) as u8)),
            _ => self.pending.extend(samples.iter().flat_map(|sample| sample.to_le_bytes())),
        }
    }
}
