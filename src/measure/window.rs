//! The part of a trial that counts.

use crate::base::{NEVER, Nanos};
use crate::model::{RunLength, Span};

#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub start: Nanos,
    pub end: Nanos,
    /// The load stops here at the latest, even if requests from before the end still wait.
    pub cap: Nanos,
}

impl Window {
    pub fn of(length: RunLength) -> Self {
        match length {
            RunLength::Window(Span { warmup_ns: warmup, duration_ns: duration }) => {
                Self { start: warmup, end: warmup + duration, cap: warmup + 2 * duration }
            }
            RunLength::Requests(_) => Self { start: 0, end: NEVER, cap: NEVER },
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
