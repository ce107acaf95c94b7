//! The command line: arguments, progress and exit codes.

mod advice;
mod args;
mod check;
mod commands;
mod external;
mod list;
mod program;
mod progress;
mod show;
mod signals;
mod terminal;

pub use program::main;
