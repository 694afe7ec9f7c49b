//! `love.bullets`.

pub fn bind(_api: &mut crate::bind::Api) {}
