//! Runs trials on threads: all their simulated twins first, then wave after wave of trials that
//! each have cores of their own.

mod scheduler;
mod series;
#[cfg(test)]
mod tests;
mod twin;
mod wave;

use std::time::Duration;

use rayon::prelude::*;

use super::job::Sizings;
use super::log::TrialLog;
use super::options::Progress;
use crate::base::Result;
use crate::config::Experiment;
use scheduler::Scheduler;
pub use scheduler::{Host, ThisMachine};
pub use series::Batch;
use series::Series;

/// A user is told of a longer run before it starts.
const LONG_RUN_S: f64 = 40.0;

pub fn run(
    experiment: &Experiment,
    batches: &[Batch],
    sizings: &Sizings,
    log: &TrialLog,
    host: &dyn Host,
) -> Result<()> {
    let prepare = |batch| Series::prepare(experiment, batch, sizings, log);
    let all: Vec<Series> = batches.par_iter().with_max_len(1).map(prepare).collect::<Result<_>>()?;
    if all.iter().any(Series::has_external) {
        let note = "on threads each event of an external algorithm crosses a pipe, which its fidelity shows, and it counts among the other programs; --engine sim compares algorithms fairly";
        log.options.tell(Progress::Note(note));
    }
    let scheduler = Scheduler::new(experiment, all, log, host);
    let expected = scheduler.expected_seconds();
    if expected > LONG_RUN_S {
        let time = humantime::format_duration(Duration::from_secs(expected as u64));
        let note =
            format!("this takes {time} on threads; --engine sim, --time-scale or fewer --trials are quicker");
        log.options.tell(Progress::Note(&note));
    }
    scheduler.run()
}
