//! Bullets.
