//! The output device, opened and held by a thread of its own because opening can take a long time.

use std::sync::{Arc, mpsc};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample, Stream, StreamConfig, StreamError};
use parking_lot::Mutex;

use super::{Clock, Mixer};

/// Dropping it ends the thread, which closes the device.
pub(super) struct Device {
    _keep_open: mpsc::Sender<()>,
}

impl Device {
    pub(super) fn open(mixer: Arc<Mutex<Mixer>>) -> Self {
        let (keep_open, closed) = mpsc::channel();
        std::thread::spawn(move || {
            // ALSA reports a missing device on standard error unless this thread collects its messages.
            #[cfg(target_os = "linux")]
            let _messages = alsa::Output::local_error_handler();
            match start(&mixer) {
                Some(_stream) => while closed.recv().is_ok() {},
                None => mixer.lock().clock = Clock::Frames,
            }
        });
        Self { _keep_open: keep_open }
    }
}

fn start(mixer: &Arc<Mutex<Mixer>>) -> Option<Stream> {
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?;
    let build = match config.sample_format() {
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I32 => build::<i32>,
        _ => build::<f32>,
    };
    let stream = build(&device, &config.into(), mixer.clone())?;
    stream.play().ok()?;
    Some(stream)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: &StreamConfig,
    mixer: Arc<Mutex<Mixer>>,
) -> Option<Stream> {
    let (channels, rate) = (usize::from(config.channels), f64::from(config.sample_rate));
    let on_error = {
        let mixer = mixer.clone();
        move |error| {
            if matches!(error, StreamError::DeviceNotAvailable | StreamError::StreamInvalidated) {
                mixer.lock().clock = Clock::Frames;
            }
        }
    };
    let mut stereo = Vec::new();
    let fill = move |out: &mut [T], _: &cpal::OutputCallbackInfo| {
        stereo.clear();
        stereo.resize(out.len() / channels, [0.0; 2]);
        mixer.lock().mix(&mut stereo, rate);
        out.fill(T::EQUILIBRIUM);
        for (frame, &[left, right]) in out.chunks_exact_mut(channels).zip(&stereo) {
            let mixed = if channels == 1 { [(left + right) / 2.0; 2] } else { [left, right] };
            for (sample, value) in frame.iter_mut().zip(mixed) {
                *sample = T::from_sample(value.clamp(-1.0, 1.0));
            }
        }
    };
    device.build_output_stream(config, fill, on_error, None).ok()
}
