//! What a program calls to run, load and save. The command line goes through the same.

mod experiments;
mod results;

pub use experiments::{Comparison, Sweep, Unfinished};
pub use results::Results;
