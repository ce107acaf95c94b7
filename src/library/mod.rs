//! What a program calls to run, load and save. The command line goes through the same.

mod capacity;
mod diff;
mod experiments;
mod results;

pub use capacity::{Capacities, CapacitySearch};
pub use diff::Diff;
pub use experiments::{Comparison, Sweep, Unfinished};
pub use results::Results;
