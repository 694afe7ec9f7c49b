//! Recording a frame like the last one allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use super::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: all requests go unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_is_recorded_without_allocating() {
    let (mut graphics, sprite, layer, font) = (Graphics::new(64, 64), image(&[RED]), canvas(8.0, 8.0), font(12.0));
    let shader = shaders::pixel_shader("uniform float t;", "return vec4(t);");
    let mut batch = SpriteBatch::new(sprite.clone(), 100).unwrap();
    let mut frame = || {
        let before = ALLOCATIONS.get();
        graphics.clear(Clear::all(BLUE));
        batch.clear();
        for index in 0..100 {
            let place = Vec2::splat(index as f32);
            graphics.push(StackKind::All).unwrap();
            graphics.draw(&sprite, None, at(place.x, 0.0));
            graphics.ellipse(DrawMode::Line, place, place, None);
            graphics.print(
                &font,
                RichText::plain("two words"),
                Some(Wrapping { limit: 30.0, align: Align::Center }),
                at(0.0, 0.0),
            );
            graphics.state_mut().shader = Some(shader.clone());
            graphics.send(&shader, "t", &[index.into()]);
            graphics.fill_rectangle(place, place);
            graphics.pop().unwrap();
            batch.add(None, at(place.x, 0.0)).unwrap();
        }
        paint(&mut graphics, &layer, |graphics| graphics.draw_batch(&batch, at(1.0, 1.0)).unwrap());
        graphics.draw(&layer, None, at(0.0, 0.0));
        let allocations = ALLOCATIONS.get() - before;
        shown(&mut graphics);
        allocations
    };
    assert!(frame() > 0);
    let later: Vec<_> = (0..6).map(|_| frame()).collect();
    assert_eq!(later[3..], [0; 3]);
}
