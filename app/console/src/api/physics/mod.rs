//! `love.physics`.

pub fn bind(_api: &mut crate::bind::Api) {}
