//! `love.data`.

pub fn bind(_api: &mut crate::bind::Api) {}
