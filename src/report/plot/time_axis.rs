//! A trial's time, on the log's clock if it has one.

use crate::base::Nanos;
use crate::model::LogClock;
use crate::report::draw::axis::{Axis, Variable};
use crate::report::draw::clock::clock_axis;

/// From `start` in the trial.
pub fn time_axis(clock: Option<&LogClock>, start: Nanos, length: Nanos) -> Axis {
    match clock {
        Some(clock) => clock_axis(i128::from(clock.first_ns) + i128::from(start), length, &clock.zone),
        None => Axis::ruler(Variable { label: "time", is_time: true }, length as f64),
    }
}

/// As the page's script takes it.
pub fn in_milliseconds(clock: &LogClock) -> f64 {
    clock.first_ns as f64 / 1e6
}
