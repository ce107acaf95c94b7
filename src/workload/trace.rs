//! Recorded requests.

use crate::base::time::Nanos;
use crate::protocol::Group;

pub struct Trace {
    /// Each process's requests, in order of time.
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
