//! The `runner` command, with the built-in strategies.

fn main() -> std::process::ExitCode {
    nim_runner::main(&nim_runner::strategy::Registry::builtin())
}
