//! `love.image`.

pub fn bind(_api: &mut crate::bind::Api) {}
