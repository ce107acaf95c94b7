//! Where the threads of one trial run, and how they wait.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::system;

/// Beyond this many events a second, those of one core begin to queue behind each other.
const EVENTS_PER_CORE: f64 = 100_000.0;
/// Events come in waves as wide as the network, whatever their mean rate.
const PHILOSOPHERS_PER_CORE: f64 = 64.0;
const MOST_CORES: usize = 16;

/// How threads wait for their next event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Waiting {
    /// Whichever suits the machine. No trial has this on record.
    Auto,
    /// The threads of a core take turns to watch the clock. This needs the core to itself.
    Clock,
    /// Each thread sleeps on a timer.
    Park,
}

impl Waiting {
    pub(crate) const ALL: [Self; 3] = [Self::Auto, Self::Clock, Self::Park];
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["auto", "clock", "park"][*self as usize])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub waiting: Waiting,
    pub cores: Vec<usize>,
    /// How many times faster than the wall's the scenario's time runs.
    pub speed: f64,
}

impl Placement {
    /// On any core that this program may use.
    pub fn parked(speed: f64) -> Self {
        Self {
            waiting: Waiting::Park,
            cores: system::allowed_cores().iter().map(|core| core.id).collect(),
            speed,
        }
    }
}

/// For `clock`. `events_per_s` is the rate, in wall-clock time, that the threads have to keep up
/// with; it is None if events take no time, and so cannot be late.
pub fn cores_needed(n: usize, events_per_s: Option<f64>) -> usize {
    let load =
        events_per_s.map_or(0.0, |rate| f64::max(rate / EVENTS_PER_CORE, n as f64 / PHILOSOPHERS_PER_CORE));
    (load.ceil() as usize).clamp(1, n.min(MOST_CORES))
}
