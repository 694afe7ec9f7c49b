//! Tests that drive the real widgets.
