//! The part of a trial that counts.

use crate::base::time::{NEVER, Nanos};
use crate::workload::{Extent, Span};

#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub start: Nanos,
    pub end: Nanos,
    /// The load stops here at the latest, even if requests from before the end still wait.
    pub cap: Nanos,
}

impl Window {
    pub fn of(extent: Extent) -> Self {
        match extent {
            Extent::Window(Span { warmup_ns: warmup, duration_ns: duration }) => {
                Self { start: warmup, end: warmup + duration, cap: warmup + 2 * duration }
            }
            Extent::Requests(_) => Self { start: 0, end: NEVER, cap: NEVER },
        }
    }

    #[inline]
    pub fn contains(&self, time: Nanos) -> bool {
        self.start <= time && time < self.end
    }

    /// How much of the time from `from` to `to` lies inside.
    pub fn overlap(&self, from: Nanos, to: Nanos) -> Nanos {
        to.min(self.end).saturating_sub(from.max(self.start))
    }
}
