//! An algorithm as a value: what it says of itself, and the engines built for its protocol.

use std::sync::Arc;

use crate::engine::check::{Process, Transcript};
use crate::engine::threads::{self, Pace};
use crate::engine::{Halt, Outcome, Trial, sim};
use crate::network::Site;
use crate::protocol::{Protocol, Reach};

/// An algorithm with its parameters, ready for every engine.
#[derive(Clone)]
pub struct Algorithm {
    pub(crate) name: String,
    pub(crate) reach: Reach,
    pub(crate) source: String,
    pub(crate) bounds: String,
    pub(crate) concurrent_occupancy: bool,
    pub(crate) known_run: Option<KnownRun>,
    pub(crate) engines: Arc<dyn Engines>,
}

/// A run that shows an algorithm to lack concurrent occupancy, where a reader would expect it.
#[derive(Clone)]
pub struct KnownRun {
    pub explanation: &'static str,
    pub transcript: Transcript,
}

/// Hides the protocol's type, so that dispatch happens once a trial.
pub trait Engines: Send + Sync {
    fn simulate(&self, trial: &Trial) -> Result<Outcome, Box<Halt>>;
    fn run_on_threads(&self, trial: &Trial, pace: &Pace) -> Result<Outcome, Box<Halt>>;
    fn process_to_check(&self, site: Site) -> Process;
}

struct Builder<P>(Box<dyn Fn(Site) -> P + Send + Sync>);

impl<P: Protocol> Engines for Builder<P> {
    fn simulate(&self, trial: &Trial) -> Result<Outcome, Box<Halt>> {
        sim::run(trial, &self.0)
    }

    fn run_on_threads(&self, trial: &Trial, pace: &Pace) -> Result<Outcome, Box<Halt>> {
        threads::run(trial, &self.0, pace)
    }

    fn process_to_check(&self, site: Site) -> Process {
        Process::new(self.0(site))
    }
}

impl Algorithm {
    /// `name` is what `--algorithm` takes, and `build` makes the process for each site.
    pub fn new<P: Protocol>(
        name: &str,
        reach: Reach,
        build: impl Fn(Site) -> P + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            reach,
            source: String::new(),
            bounds: String::new(),
            concurrent_occupancy: false,
            known_run: None,
            engines: Arc::new(Builder(Box::new(build))),
        }
    }

    /// Says where it comes from, for `list`.
    pub fn source(self, source: &str) -> Self {
        Self { source: source.into(), ..self }
    }

    /// Says what it costs, for `list`.
    pub fn bounds(self, bounds: &str) -> Self {
        Self { bounds: bounds.into(), ..self }
    }

    /// Claims that, with one group in play, nobody waits for another to leave. `check` holds it
    /// to that, as it holds every algorithm to exclusion and to freedom from deadlock.
    pub fn claims_concurrent_occupancy(self) -> Self {
        Self { concurrent_occupancy: true, ..self }
    }

    /// What `--algorithm` takes.
    pub fn name(&self) -> &str {
        &self.name
    }
}
