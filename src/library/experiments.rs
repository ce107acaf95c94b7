//! Comparisons and sweeps.

use std::fmt;

use super::results::Results;
use crate::algorithms::Catalog;
use crate::analysis::Analysis;
use crate::base::{Error, Result};
use crate::config::{self, Experiment, Options, Plan};
use crate::report;
use crate::run::{self, Progress, RunOptions, ThisMachine};

/// Some algorithms on some topologies, checked and ready to run.
#[derive(Debug)]
pub struct Comparison(pub(crate) Sweep);

/// A plan's scenarios, checked and ready to run.
pub struct Sweep(Experiment);

/// Why a run was refused or could not be saved, and what it had measured by then.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Unfinished {
    /// The cause.
    pub error: Error,
    /// None if it has no trials.
    pub results: Option<Box<Results>>,
}

impl From<Unfinished> for Error {
    fn from(unfinished: Unfinished) -> Self {
        unfinished.error
    }
}

impl Comparison {
    /// Checks the options and reads the files that they name.
    pub fn new(options: &Options, catalog: &Catalog) -> Result<Self> {
        Experiment::of_options(options, catalog).map(|experiment| Self(Sweep(experiment)))
    }

    /// As [`Sweep::run`].
    pub fn run(&self) -> Result<Results> {
        self.0.run()
    }

    /// As [`Sweep::run_with`].
    pub fn run_with(&self, options: &RunOptions) -> Result<Results, Unfinished> {
        self.0.run_with(options)
    }
}

impl Sweep {
    /// Checks every scenario, and reads the files that they name.
    pub fn new(plan: &Plan, catalog: &Catalog) -> Result<Self> {
        config::of_plan(plan, catalog).map(Self)
    }

    /// Runs every trial. Simulated ones use all cores; timed ones each get free cores of
    /// their own, and want a quiet machine. An algorithm's fault is a result, and stops no other algorithm.
    pub fn run(&self) -> Result<Results> {
        Ok(self.run_with(&RunOptions::default())?)
    }

    /// The same, but it can save as it goes, go on from saved trials, be watched and be cancelled.
    pub fn run_with(&self, options: &RunOptions) -> Result<Results, Unfinished> {
        let (data, folder, mut error) =
            run::run(&self.0, options, &ThisMachine).map_err(|error| Unfinished { error, results: None })?;
        // After a failed write the journal has what there was room for.
        if let Some(folder) = folder.filter(|_| !matches!(error, Some(Error::File { action: "write", .. }))) {
            options.tell(Progress::Activity("saving"));
            let saved =
                folder.reopened().and_then(|mut it| report::save(&Analysis::of(&data), &mut it, None));
            error = error.or(saved.err());
        }
        let has_trials = !data.records.is_empty() || !data.header.failures.is_empty();
        match error {
            Some(error) => {
                Err(Unfinished { error, results: has_trials.then(|| Box::new(Results::new(data))) })
            }
            None => Ok(Results::new(data)),
        }
    }
}

impl fmt::Debug for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sweep").field(&self.0.command).finish()
    }
}
