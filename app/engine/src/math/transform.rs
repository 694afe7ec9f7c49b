//! A transform of the plane that scripts build and hand to drawing calls.

use glam::{Affine2, Mat4, Vec2, Vec4Swizzles};

/// Scripts may set all sixteen elements, so the whole matrix is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform(pub Mat4);

impl Transform {
    /// From the usual arguments of a drawing call: x, y, angle, sx, sy, ox, oy, kx, ky.
    pub fn from_parts([x, y, angle, sx, sy, ox, oy, kx, ky]: [f32; 9]) -> Self {
        let (sin, cos) = angle.sin_cos();
        let across = Vec2::new(cos * sx - ky * sin * sy, sin * sx + ky * cos * sy);
        let down = Vec2::new(kx * cos * sx - sin * sy, kx * sin * sx + cos * sy);
        let origin = Vec2::new(x, y) - across * ox - down * oy;
        let mut matrix = Mat4::from_translation(origin.extend(0.0));
        matrix.x_axis = (across, 0.0, 0.0).into();
        matrix.y_axis = (down, 0.0, 0.0).into();
        Self(matrix)
    }

    pub fn from_columns(elements: &[f32; 16]) -> Self {
        Self(Mat4::from_cols_array(elements))
    }

    pub fn transposed(&self) -> Self {
        Self(self.0.transpose())
    }

    pub fn rows(&self) -> [f32; 16] {
        self.0.transpose().to_cols_array()
    }

    /// The part that acts on the plane.
    pub fn affine(&self) -> Affine2 {
        Affine2::from_cols(self.0.x_axis.xy(), self.0.y_axis.xy(), self.0.w_axis.xy())
    }

    pub fn is_affine_2d(&self) -> bool {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = self.0;
        let off_plane = [x_axis.zw(), y_axis.zw(), z_axis.xy(), z_axis.zw() - Vec2::X, w_axis.zw() - Vec2::Y];
        off_plane.iter().all(|pair| pair.abs().max_element() < 1e-5)
    }

    /// Makes `other` act on points before this one does.
    pub fn apply(&mut self, other: &Self) {
        self.0 *= other.0;
    }

    pub fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    pub fn point(&self, point: Vec2) -> Vec2 {
        self.affine().transform_point2(point)
    }
}
