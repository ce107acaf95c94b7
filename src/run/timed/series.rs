//! The timed trials of one scenario, and what has become of them.

use std::collections::HashMap;

use rayon::prelude::*;

use super::twin::Twin;
use crate::base::Result;
use crate::config::Experiment;
use crate::engine::threads::{Waiting, cores_needed};
use crate::run::job::{Job, Sizings, jobs};
use crate::run::log::TrialLog;
use crate::store::Due;

/// The trials of one task that are to run now.
pub struct Batch<'a> {
    pub due: Vec<Due<'a>>,
    /// How the task's earlier trials on this machine waited.
    pub waiting: Option<Waiting>,
}

pub struct Series<'a> {
    pub task: usize,
    pub trials: Vec<TimedTrial<'a>>,
    pub wanted: Waiting,
    /// All rows of a scenario wait in one way, which is chosen as its first trial starts.
    pub waiting: Option<Waiting>,
    /// While a disturbance lasts, running every trial three times would only waste time.
    pub is_disturbance_lasting: bool,
    /// The algorithms whose rows a fault has ended.
    pub failed: Vec<&'a str>,
}

pub struct TimedTrial<'a> {
    pub job: Job<'a>,
    pub twin: Twin,
    /// The same for all trials of a row.
    pub cores_needed: usize,
    pub reruns: u32,
}

impl<'a> Series<'a> {
    /// Runs the pilots and the twins. A row with a fault there is on record, and has no trials here.
    pub fn prepare(
        experiment: &'a Experiment,
        batch: &Batch,
        sizings: &Sizings,
        log: &'a TrialLog,
    ) -> Result<Self> {
        let (task, mut failed, mut sound) = (batch.due[0].task, Vec::new(), Vec::new());
        let scenario = experiment.scenario(task)?;
        let jobs = jobs(experiment, &scenario, &batch.due, sizings, log.options)?;
        let twins = jobs
            .par_iter()
            .with_max_len(1)
            .map(|job| Twin::of(job, &scenario))
            .collect::<Result<Vec<_>>>()?;
        let mut needs = HashMap::new();
        for (job, twin) in jobs.into_iter().zip(twins) {
            let name = job.algorithm.name();
            match twin {
                _ if failed.contains(&name) => {}
                Ok(twin) => {
                    let most = needs.entry(name).or_insert(1);
                    *most = cores_needed(scenario.network.n(), twin.events_per_s).max(*most);
                    sound.push((job, twin));
                }
                Err(fault) => {
                    failed.push(name);
                    let fault =
                        fault.with_line("it showed when the trial was simulated, before it was timed");
                    log.keep(job.failure(&scenario, Some(&log.header.machine), fault))?;
                }
            }
        }
        sound.retain(|(job, _)| !failed.contains(&job.algorithm.name()));
        if sound.len() < batch.due.len() {
            log.count((batch.due.len() - sound.len()) as isize);
        }
        let trial = |(job, twin): (Job<'a>, Twin)| TimedTrial {
            cores_needed: needs[job.algorithm.name()],
            job,
            twin,
            reruns: 0,
        };
        let (trials, wanted) =
            (sound.into_iter().map(trial).collect(), batch.waiting.unwrap_or(scenario.setup.waiting()));
        let mut series = Self { task, trials, wanted, waiting: None, is_disturbance_lasting: false, failed };
        // A thread that watches the clock would keep an external program from its core.
        if series.wanted == Waiting::Auto && series.has_external() {
            series.wanted = Waiting::Park;
        }
        Ok(series)
    }

    pub fn has_external(&self) -> bool {
        self.trials.iter().any(|trial| trial.job.algorithm.origin.is_some())
    }

    /// How its trials wait, or would if it began with so many cores free.
    pub fn waiting_with(&self, free_cores: usize) -> Waiting {
        self.waiting.unwrap_or(match self.wanted {
            Waiting::Auto if free_cores == 0 => Waiting::Park,
            Waiting::Auto => Waiting::Clock,
            given => given,
        })
    }

    pub fn can_park(&self) -> bool {
        self.wanted == Waiting::Auto && self.waiting == Some(Waiting::Clock)
    }
}
