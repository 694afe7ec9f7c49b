//! Notes the line from which an engine call is made, by which a refresh knows the call again.

use smallvec::SmallVec;

use crate::errors::{UserFrame, user_frames};
use crate::load::{Line, Recording};
use crate::luajit::{Proto, Thread};
use crate::vm::Vm;

/// How many of the lines that lead to a roll tell it from others.
const LONGEST_TRAIL: usize = 4;

impl Vm {
    /// Notes the user's nearest line, or for a roll several, and gives the number of the nearest.
    pub(super) fn line_in(&self, recording: &mut Recording, thread: Thread, is_roll: bool) -> u32 {
        let frames: SmallVec<[UserFrame; LONGEST_TRAIL]> = if is_roll {
            self.frames_of_unit(thread).take(LONGEST_TRAIL).collect()
        } else {
            user_frames(thread).take(1).collect()
        };
        let places = frames.iter().rev().map(|frame| (frame.function.proto(), frame.line.max(1)));
        let nearest = places.fold(None, |caller, place| Some(self.note_line(recording, place, caller)));
        nearest.unwrap_or_else(|| self.note_line(recording, (None, 1), None))
    }

    fn note_line(&self, recording: &mut Recording, (proto, number): (Option<Proto>, u32), caller: Option<u32>) -> u32 {
        *recording.known_lines.entry((proto, number, caller)).or_insert_with(|| {
            let code = self.code.borrow();
            let chunk = proto.and_then(|proto| code.site_of_proto(proto)).map(|site| site.0);
            let hash = chunk.and_then(|chunk| chunk.line_hashes().get(number as usize - 1).copied()).unwrap_or(0);
            let path = chunk.map_or_else(|| "".into(), |chunk| chunk.path.clone());
            recording.lines.push(Line { path, number, hash, caller });
            recording.lines.len() as u32 - 1
        })
    }
}
