//! Recorded requests: a log as it is read, and the trace that it gives on a set of processes.

mod columns;
mod log;
mod moments;

use crate::base::time::Nanos;
use crate::protocol::Group;
pub use columns::ColumnMap;
pub use log::{Log, Stretch};
pub use moments::Moment;

pub struct Trace {
    /// Each process's requests, in order of time. The earliest of all is at 0.
    pub by_process: Vec<Vec<Recorded>>,
    /// Empty if the file has no groups.
    pub group_names: Vec<String>,
    /// None if the file has no holds.
    pub mean_hold: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Recorded {
    pub at: Nanos,
    pub hold: Nanos,
    pub group: Group,
}
