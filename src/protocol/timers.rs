//! One process's running timers, as every engine keeps them.

use std::time::Duration;

use super::handlers::Timer;
use crate::base::{Nanos, limits};

/// Each with its due time, in order of number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Timers(Vec<(Timer, Nanos)>);

impl Timers {
    /// Sets or cancels one. Gives its due time.
    pub fn change(&mut self, (timer, after): (Timer, Option<Duration>), now: Nanos) -> Option<Nanos> {
        self.remove(timer);
        // No trial goes on after the longest, so the cut changes no result.
        let due =
            now.saturating_add(after?.min(Duration::from_nanos(limits::TRIAL_TIME)).as_nanos() as Nanos);
        self.0.insert(self.0.partition_point(|(other, _)| *other < timer), (timer, due));
        Some(due)
    }

    /// Gives its due time, if it was running.
    pub fn remove(&mut self, timer: Timer) -> Option<Nanos> {
        self.0.iter().position(|(other, _)| *other == timer).map(|place| self.0.remove(place).1)
    }

    pub fn running(&self) -> &[(Timer, Nanos)] {
        &self.0
    }
}
