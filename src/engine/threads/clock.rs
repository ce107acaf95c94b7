//! The one clock that all threads of a trial read.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::base::{Nanos, SECOND};

/// Gives the scenario's time, which under `--time-scale` runs faster than the wall's.
pub struct Clock {
    zero: OnceLock<Instant>,
    /// The scenario's time at `zero`.
    start: Nanos,
    speed: f64,
}

impl Clock {
    pub fn new(start: Nanos, speed: f64) -> Self {
        Self { zero: OnceLock::new(), start, speed }
    }

    pub fn start_in(&self, delay: Duration) {
        self.zero.get_or_init(|| Instant::now() + delay);
    }

    pub fn is_started(&self) -> bool {
        self.zero.get().is_some()
    }

    /// None before the start.
    #[inline]
    fn read(&self) -> Option<Nanos> {
        let elapsed = Instant::now().checked_duration_since(*self.zero.get()?)?;
        let wall = elapsed.as_secs() * SECOND + Nanos::from(elapsed.subsec_nanos());
        Some(self.start + if self.speed == 1.0 { wall } else { (wall as f64 * self.speed) as Nanos })
    }

    #[inline]
    pub fn now(&self) -> Nanos {
        self.read().unwrap_or(self.start)
    }

    #[inline]
    pub fn has_reached(&self, time: Nanos) -> bool {
        self.read().is_some_and(|now| now >= time)
    }

    /// The wall-clock time from now until `time`. None if that is too far off to reckon with.
    pub fn until(&self, time: Nanos) -> Option<Duration> {
        let wall = time.saturating_sub(self.start) as f64 / self.speed;
        let then = self.zero.get()?.checked_add(Duration::from_nanos(wall as Nanos))?;
        Some(then.saturating_duration_since(Instant::now()))
    }

    /// How much of the scenario's time passes in some of the wall's.
    pub fn scaled(&self, wall: Nanos) -> Nanos {
        (wall as f64 * self.speed) as Nanos
    }
}
