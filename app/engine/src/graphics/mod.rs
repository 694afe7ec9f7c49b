//! Drawing: the draw list, its renderer, and everything that can be drawn.
