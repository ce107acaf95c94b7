//! The one clock that all threads of a trial read.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::system;
use crate::base::{NEVER, Nanos};

/// Gives the scenario's time, which under `--time-scale` runs faster than the wall's.
pub struct Clock {
    /// On the system's clock. `NEVER` until it is set.
    zero: AtomicU64,
    /// The scenario's time at `zero`.
    start: Nanos,
    speed: f64,
}

impl Clock {
    pub fn new(start: Nanos, speed: f64) -> Self {
        Self { zero: NEVER.into(), start, speed }
    }

    pub fn start_in(&self, wall: Nanos) {
        self.zero.store(system::now() + wall, Ordering::Release);
    }

    pub fn is_started(&self) -> bool {
        self.zero.load(Ordering::Acquire) != NEVER
    }

    /// None before the start.
    #[inline]
    fn read(&self) -> Option<Nanos> {
        Some(self.start + self.scaled(system::now().checked_sub(self.zero.load(Ordering::Relaxed))?))
    }

    #[inline]
    pub fn now(&self) -> Nanos {
        self.read().unwrap_or(self.start)
    }

    #[inline]
    pub fn has_reached(&self, time: Nanos) -> bool {
        self.read().is_some_and(|now| now >= time)
    }

    /// The wall-clock time from now until `time`.
    pub fn until(&self, time: Nanos) -> Duration {
        let wall = time.saturating_sub(self.start) as f64 / self.speed;
        let then = self.zero.load(Ordering::Relaxed).saturating_add(wall as Nanos);
        Duration::from_nanos(then.saturating_sub(system::now()))
    }

    /// How much of the scenario's time passes in some of the wall's.
    #[inline]
    pub fn scaled(&self, wall: Nanos) -> Nanos {
        if self.speed == 1.0 { wall } else { times(wall, self.speed) }
    }
}

/// If inlined, it is worked out for real time too, and the next reading of the clock waits for that.
#[inline(never)]
#[cold]
fn times(time: Nanos, factor: f64) -> Nanos {
    (time as f64 * factor) as Nanos
}
