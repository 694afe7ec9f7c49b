//! The Lua VM: sandbox, loaders, wiring, classes, refresh and the runaway guard.
