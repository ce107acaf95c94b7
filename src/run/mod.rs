//! The one runner of comparisons and sweeps, and the checks.

pub mod check;
mod job;
mod log;
mod options;
mod pilots;
mod precision;
mod recovery;
mod resume;
mod runner;
mod show;
mod timed;
mod window;

pub use options::{Progress, RunOptions};
pub use runner::run;
pub use show::Shown;
pub use timed::ThisMachine;
