//! The transform, and the stack that saves it and the rest of the state.

use glam::{Affine2, Mat2, Vec2, vec2};

use super::{Graphics, Result, StackKind, State, refuse};

const MAX_STACK_DEPTH: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub transform: Affine2,
    /// About how many pixels a unit covers, which decides the smoothness of curves and the soft edge of lines.
    pub pixel_scale: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { transform: Affine2::IDENTITY, pixel_scale: 1.0 }
    }
}

#[derive(Default)]
pub(super) struct Stack {
    views: Vec<(View, StackKind)>,
    states: Vec<State>,
}

impl Graphics {
    #[inline]
    pub fn push(&mut self, kind: StackKind) -> Result<()> {
        if self.stack.views.len() == MAX_STACK_DEPTH {
            return refuse("Maximum stack depth reached (more pushes than pops?)");
        }
        self.stack.views.push((self.view, kind));
        if kind == StackKind::All {
            self.stack.states.push(self.state.clone());
        }
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Result<()> {
        let Some((view, kind)) = self.stack.views.pop() else {
            return refuse("Minimum stack depth reached (more pops than pushes?)");
        };
        self.view = view;
        if kind == StackKind::All
            && let Some(state) = self.stack.states.pop()
        {
            self.restore(state);
        }
        Ok(())
    }

    pub fn stack_depth(&self) -> usize {
        self.stack.views.len()
    }

    pub fn transform(&self) -> Affine2 {
        self.view.transform
    }

    pub fn origin(&mut self) {
        self.view = View::default();
    }

    pub fn set_transform(&mut self, transform: Affine2) {
        let axes = transform.matrix2;
        self.view = View { transform, pixel_scale: (axes.x_axis.length() + axes.y_axis.length()) / 2.0 };
    }

    #[inline]
    pub fn translate(&mut self, by: Vec2) {
        self.view.transform.translation += self.view.transform.matrix2 * by;
    }

    #[inline]
    pub fn rotate(&mut self, angle: f32) {
        self.view.transform.matrix2 *= Mat2::from_angle(angle);
    }

    #[inline]
    pub fn scale(&mut self, by: Vec2) {
        self.view.transform.matrix2 *= Mat2::from_diagonal(by);
        self.view.pixel_scale *= by.abs().element_sum() / 2.0;
    }

    pub fn shear(&mut self, by: Vec2) {
        self.view.transform.matrix2 *= Mat2::from_cols(vec2(1.0, by.y), vec2(by.x, 1.0));
    }
}
