//! The `cartwright` program.

fn main() -> std::process::ExitCode {
    cli::main()
}
