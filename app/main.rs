//! The `cartwright` program.
#![windows_subsystem = "windows"]

// Indexing makes many small objects, on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    #[cfg(windows)]
    join_the_calling_console();
    cli::main()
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
