//! The `cartwright` program.
#![windows_subsystem = "windows"]

use std::process::ExitCode;

// Indexing makes many small objects, on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    #[cfg(windows)]
    join_the_calling_console();
    let status = cli::main();
    #[cfg(unix)]
    leave_at_once(status);
    status.into()
}

/// Ends the process without running libraries' exit handlers. That of NVIDIA's driver frees what a game, a thumbnail or
/// a recipe may still be using on its own thread, and a game that is stuck cannot be waited for.
#[cfg(unix)]
fn leave_at_once(status: cli::Status) {
    use std::io::Write;
    std::io::stdout().flush().ok();
    // SAFETY: given null, `fflush` writes out every stream, such as those of a trusted game; `_exit` takes any number.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(status.into())
    }
}

/// A windowed program opens no console of its own, and must ask for the one that it was started from.
#[cfg(windows)]
fn join_the_calling_console() {
    const PARENT_PROCESS: u32 = u32::MAX;
    // SAFETY: this is the function's documented signature, and it takes no pointers.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }
    AttachConsole(PARENT_PROCESS);
}
