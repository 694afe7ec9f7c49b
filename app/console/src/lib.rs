//! Binds the engine to the VM as capabilities, and runs a game's life on its own thread.
