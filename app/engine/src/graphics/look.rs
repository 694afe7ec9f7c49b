//! How a recorded draw looks: all about it but its geometry.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec4};

use super::shader::Bindings;
use super::storage::Sampled;
use super::{BlendAlpha, BlendMode, Compare, Cull, StencilAction, Winding};

/// Position, texture coordinate and colour, then a shader's own.
pub(super) const MAX_ATTRIBUTES: usize = 7;

/// Uniform data is kept in units of the largest alignment that an adapter can ask for.
pub(super) type Block = [u32; 64];

/// The built-in uniforms of a draw, as the shaders declare them.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct Globals {
    pub clip_from_local: Mat4,
    pub color: Vec4,
    pub screen_size: Vec4,
    pub view_from_local: Mat4,
    pub clip_from_view: Mat4,
    /// The corners and the size of a swarm's sprite.
    pub sprite_uv: [Vec2; 2],
    pub sprite_size: Vec2,
    /// 1 if the colours of vertices are to be turned into linear light, else 0.
    pub gamma_correct: f32,
    pub mipmap_bias: f32,
}

/// Where a vertex attribute comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Feed {
    Unused,
    Quads,
    PerVertex,
    PerInstance,
    Constant,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stencil {
    Test(Compare),
    Write(StencilAction),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Primitive {
    Triangles,
    Points,
    /// A quad for each instance.
    Swarm,
    /// One triangle over all of the target.
    Layer,
}

/// The part of the state that selects a pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Style {
    pub blend: (BlendMode, BlendAlpha),
    pub color_mask: [bool; 4],
    pub stencil: Stencil,
    pub depth: (Compare, bool),
    pub cull: (Cull, Winding),
    pub wireframe: bool,
    pub primitive: Primitive,
    pub feeds: [Feed; MAX_ATTRIBUTES],
}

impl Style {
    pub fn uses_depth_stencil(&self) -> bool {
        self.stencil != Stencil::Test(Compare::Always) || self.depth != (Compare::Always, false)
    }
}

/// A game's shader as one draw saw it.
#[derive(Clone)]
pub(super) struct Effect {
    pub bindings: Rc<Bindings>,
    pub first_block: u32,
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.bindings, &other.bindings) && self.first_block == other.first_block
    }
}

/// Everything about a draw but its geometry. Neighbours that agree on it are one batch.
#[derive(Clone, PartialEq)]
pub(super) struct Look {
    pub style: Style,
    /// In the target's own rows and columns.
    pub scissor: [u32; 4],
    pub stencil_value: u8,
    pub texture: Option<Sampled>,
    pub effect: Option<Effect>,
    pub globals_block: u32,
}
