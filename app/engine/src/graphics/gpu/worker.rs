//! The thread that submits a frame and waits for its pixels, so that the game can make the next one meanwhile.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use glam::Vec4;

use super::glow::Glow;
use super::layers::Layer;
use super::readback::{self, Readback, Spares};
use crate::graphics::{Audience, Error, Frame, Result, Timing, refuse};

pub(super) struct Job {
    pub layers: Vec<Layer>,
    pub commands: wgpu::CommandBuffer,
    pub readback: Option<Readback>,
    /// Without this, the frame comes back in [`Done`].
    pub deliver: Option<(Arc<dyn Audience>, Timing)>,
}

/// What a job leaves, for the caller or to be used again.
pub(super) struct Done {
    pub layers: Vec<Layer>,
    pub buffer: Option<wgpu::Buffer>,
    pub frame: Option<Frame>,
}

/// Has one job at a time.
pub(super) struct Worker {
    jobs: Option<SyncSender<Job>>,
    done: Receiver<Result<Done>>,
    is_busy: bool,
    thread: Option<JoinHandle<()>>,
}

/// Memory that is kept from job to job.
#[derive(Default)]
struct Scratch {
    pixels: Vec<Vec4>,
    spares: Spares,
    glow: Glow,
}

fn run(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    Scratch { pixels, spares, glow }: &mut Scratch,
    job: Job,
) -> Result<Done> {
    let Job { layers, commands, readback, deliver } = job;
    for Layer { composition, texture } in &layers {
        pixels.clear();
        pixels.resize(composition.size.element_product() as usize, Vec4::ZERO);
        composition.paint(pixels);
        let bytes_per_row = Some(texture.width() * size_of::<Vec4>() as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(pixels), layout, texture.size());
    }
    queue.submit([commands]);
    let Some(readback) = readback else {
        return readback::wait(device).map(|()| Done { layers, buffer: None, frame: None });
    };
    let mut frame = Some(readback.read(device, spares, glow)?);
    if let Some((audience, timing)) = deliver
        && let Some(frame) = frame.take()
    {
        audience.receive(frame, timing);
    }
    Ok(Done { layers, buffer: Some(readback.buffer), frame })
}

impl Worker {
    pub fn start(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        let ((jobs, inbox), (outbox, done)) = (mpsc::sync_channel(1), mpsc::sync_channel(1));
        let work = move || {
            let mut scratch = Scratch::default();
            for job in inbox {
                // The worker outlives this thread, so somebody always listens.
                outbox.send(run(&device, &queue, &mut scratch, job)).ok();
            }
        };
        let thread = std::thread::Builder::new().name("render".to_owned()).spawn(work);
        let thread = thread.map_err(|why| Error(format!("The renderer could not start: {why}")))?;
        Ok(Self { jobs: Some(jobs), done, is_busy: false, thread: Some(thread) })
    }

    /// The last job must have been finished.
    pub fn begin(&mut self, job: Job) {
        self.is_busy = true;
        // If the thread has gone, `finish` says so.
        self.jobs.as_ref().and_then(|jobs| jobs.send(job).ok());
    }

    /// Waits for the job in hand, if there is one.
    pub fn finish(&mut self) -> Result<Option<Done>> {
        if !std::mem::take(&mut self.is_busy) {
            return Ok(None);
        }
        self.done.recv().unwrap_or_else(|_| refuse("The renderer has stopped.")).map(Some)
    }
}

impl Drop for Worker {
    /// Lets the last frame arrive, and keeps the driver from being in use while the program exits.
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}
