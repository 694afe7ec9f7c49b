//! Brings rendered pixels back, on a thread of its own so that the game need not wait for them.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::graphics::{Error, Frame, Result, refuse};

const PATIENCE: Duration = Duration::from_secs(60);

/// A texture on its way into a buffer.
pub(super) struct Copy {
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    width: u32,
    height: u32,
    /// The screen is stored bottom row first, and its alpha means nothing.
    is_screen: bool,
}

type Job = (Copy, Box<dyn FnOnce(Result<Frame>) + Send>);

pub(super) struct Readback {
    /// Holds nothing, so a game is never more than one frame ahead of what is shown.
    jobs: Option<SyncSender<Job>>,
    /// The buffer of each finished job, or why it failed.
    finished: Receiver<Result<wgpu::Buffer>>,
    failure: Option<Error>,
    worker: Option<JoinHandle<()>>,
}

pub(super) fn wait(device: &wgpu::Device, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
    let waited = device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) });
    waited.map(drop).map_err(|why| Error(format!("The graphics adapter did not finish a frame: {why}")))
}

fn row_bytes(width: u32) -> u32 {
    (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Copy {
    fn read(&self, device: &wgpu::Device) -> Result<Frame> {
        let (tell, mapped) = mpsc::channel();
        wait(device, Some(self.submission.clone()))?;
        self.buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(tell.send(outcome)));
        wait(device, Some(self.submission.clone()))?;
        let view = mapped.recv_timeout(PATIENCE).ok().and_then(|_| self.buffer.get_mapped_range(..).ok());
        let Some(view) = view else { return refuse("The graphics adapter did not hand back a frame.") };
        let (width, height) = (self.width as usize, self.height as usize);
        let mut rgba = Vec::with_capacity(width * height);
        for y in 0..height {
            let (y, alpha) = if self.is_screen { (height - 1 - y, [0, 0, 0, 255]) } else { (y, [0; 4]) };
            let row = view[y * row_bytes(self.width) as usize..][..width * 4].as_chunks::<4>().0;
            rgba.extend(row.iter().map(|&pixel| (u32::from_ne_bytes(pixel) | u32::from_ne_bytes(alpha)).to_ne_bytes()));
        }
        drop(view);
        self.buffer.unmap();
        Ok(Frame { width: self.width, height: self.height, rgba: rgba.into_flattened() })
    }
}

impl Readback {
    pub fn start(device: &wgpu::Device) -> Result<Self> {
        let ((jobs, inbox), (outbox, finished)) = (mpsc::sync_channel::<Job>(0), mpsc::channel());
        let device = device.clone();
        let work = move || {
            for (copy, deliver) in inbox {
                let frame = copy.read(&device);
                // Nobody listens once the game has ended.
                outbox.send(frame.as_ref().map(|_| copy.buffer).map_err(Error::clone)).ok();
                deliver(frame);
            }
        };
        let worker = std::thread::Builder::new().name("readback".to_owned()).spawn(work);
        let worker = worker.map_err(|why| Error(format!("The renderer could not start: {why}")))?;
        Ok(Self { jobs: Some(jobs), finished, failure: None, worker: Some(worker) })
    }

    /// Submits the encoder, with a copy of the texture's first level at its end.
    pub fn copy(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut encoder: wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        is_screen: bool,
    ) -> Copy {
        let (width, height) = (texture.width(), texture.height());
        let size = u64::from(row_bytes(width)) * u64::from(height);
        let mut free = self.finished.try_iter().filter_map(|job| job.map_err(|error| self.failure = Some(error)).ok());
        let buffer = free.find(|buffer| buffer.size() == size).unwrap_or_else(|| {
            let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        });
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes(width)), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        Copy { submission: queue.submit([encoder.finish()]), buffer, width, height, is_screen }
    }

    fn send(&mut self, job: Job) -> Result<()> {
        if self.jobs.as_ref().is_none_or(|jobs| jobs.send(job).is_err()) {
            return refuse("The renderer has stopped.");
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    pub fn later(&mut self, copy: Copy, deliver: Box<dyn FnOnce(Frame) + Send>) -> Result<()> {
        // A failure is reported with the next frame.
        self.send((copy, Box::new(|frame| frame.map_or((), deliver))))
    }

    pub fn now(&mut self, copy: Copy) -> Result<Frame> {
        let (tell, told) = mpsc::channel();
        self.send((copy, Box::new(move |frame| drop(tell.send(frame)))))?;
        told.recv().unwrap_or_else(|_| refuse("The renderer has stopped."))
    }
}

impl Drop for Readback {
    /// Lets the last frame arrive, and keeps the driver from being in use while the program exits.
    fn drop(&mut self) {
        self.jobs = None;
        self.worker.take().map(JoinHandle::join);
    }
}
