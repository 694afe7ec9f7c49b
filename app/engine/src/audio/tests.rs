//! Listens to the mixer without a device.

use glam::Vec3;

use super::*;

const RATE: u32 = 8000;

fn wav(channels: u16, samples: &[i16]) -> SoundFile {
    let size = samples.len() as u32 * 2;
    let header: [&[u8]; 11] = [
        b"RIFF",
        &(36 + size).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0",
        &channels.to_le_bytes(),
        &RATE.to_le_bytes(),
        &(RATE * 2 * u32::from(channels)).to_le_bytes(),
        &(2 * channels).to_le_bytes(),
        &16u16.to_le_bytes(),
        b"data",
        &size.to_le_bytes(),
        bytemuck::cast_slice(samples),
    ];
    SoundFile::open(header.concat().into()).unwrap()
}

fn ramp(frames: i16) -> SoundFile {
    wav(2, &(0..frames).flat_map(|frame| [frame, -frame]).collect::<Vec<_>>())
}

fn decoded(file: SoundFile) -> Sound {
    Sound::Decoded(Arc::new(Decoder::new(file).unwrap().read_to_end().unwrap()))
}

fn playing(sound: Sound) -> (Audio, Source) {
    let (mut audio, source) = (Audio::new(Output::Silent), Source::new(sound, SourceKind::Static));
    assert!(audio.play(std::slice::from_ref(&source)));
    (audio, source)
}

fn listen(audio: &Audio, frames: usize) -> Vec<[i32; 2]> {
    let (mut mixer, mut out) = (audio.mixer.lock(), vec![[0.0; 2]; frames]);
    mixer.clock = Clock::Device;
    mixer.mix(&mut out, RATE.into());
    out.into_iter().map(|frame| frame.map(|sample| (sample * 32_767.0).round() as i32)).collect()
}

#[test]
fn a_sound_plays_once_and_then_stops() {
    let (audio, source) = playing(decoded(ramp(3)));
    assert_eq!(listen(&audio, 5), [[0, 0], [1, -1], [2, -2], [0, 0], [0, 0]]);
    assert!(!source.voice().is_playing() && audio.active().is_empty());
}

#[test]
fn a_stream_sounds_like_the_decoded_file_through_seeks_loops_and_pitches() {
    for pitch in [0.3, 1.0, 2.7] {
        let [streamed, in_memory] = [Sound::Encoded(ramp(20_000)), decoded(ramp(20_000))].map(|sound| {
            let (audio, source) = playing(sound);
            source.voice().settings.looping = true;
            source.voice().settings.pitch = pitch;
            [0, 15_000, 100, 19_999].map(|frame| {
                source.voice().seek(frame);
                listen(&audio, 15_000)
            })
        });
        assert!(streamed == in_memory, "at pitch {pitch}");
    }
}

#[test]
fn without_a_device_frames_keep_the_time() {
    let (mut audio, source) = playing(Sound::Encoded(ramp(8000)));
    source.voice().settings.pitch = 2.0;
    audio.advance(0.25);
    audio.set_paused(true);
    audio.advance(9.0);
    assert_eq!(source.voice().frame(), 4000);
    audio.set_paused(false);
    audio.advance(0.25);
    assert!(!source.voice().is_playing());
}

#[test]
fn a_mono_sound_fades_with_distance_and_comes_from_its_side() {
    let (audio, source) = playing(decoded(wav(1, &[8000; 9])));
    source.voice().settings.emitter.position = Vec3::new(4.0, 0.0, 0.0);
    assert_eq!(listen(&audio, 1), [[0, 2000]]);
}

#[test]
fn a_queue_frees_each_buffer_once_it_is_played() {
    let data = Decoder::new(ramp(3)).unwrap().read_to_end().unwrap();
    let (mut audio, source) = (Audio::new(Output::Silent), Source::queueable(data.format(), 2));
    assert_eq!([(); 3].map(|()| source.voice().queue(&data, 0..12).unwrap()), [true, true, false]);
    audio.play(std::slice::from_ref(&source));
    assert_eq!(listen(&audio, 5), [[0, 0], [1, -1], [2, -2], [0, 0], [1, -1]]);
    assert_eq!(source.voice().free_buffers(), 1);
}

#[test]
fn what_is_no_sound_is_refused() {
    assert!(SoundFile::open(b"RIFF but nothing more"[..].into()).is_err());
    assert!(SoundData::silence(Format::new(44_100, 16, 2).unwrap(), usize::MAX).is_err());
}
