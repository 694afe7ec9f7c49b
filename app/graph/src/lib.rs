//! Questions about dependencies, their layout, and SVG and DOT.
