//! An algorithm as a value: what it says of itself, and the engines built for its protocol.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::check::{Claims, Transcript};
use super::fault::OrHalt;
use super::sim;
use super::threads::{self, Placement, Timing};
use super::trial::{Outcome, Trial};
use crate::base::Error;
use crate::protocol::{AnyProtocol, Protocol, Reach, Site};

/// An algorithm with its parameters, ready for every engine.
#[derive(Clone)]
pub struct Algorithm {
    pub(crate) name: String,
    pub(crate) reach: Reach,
    pub(crate) source: String,
    pub(crate) bounds: String,
    pub(crate) good_for: String,
    pub(crate) claims: Claims,
    pub(crate) known_run: Option<KnownRun>,
    /// Members of its family that take other paths through its code, and that `check` thus tries too.
    pub(crate) also_checked: &'static [&'static str],
    /// Each process remembers the groups that wait below it, so a deep tree takes much memory.
    pub(crate) keeps_groups_on_paths: bool,
    /// Only a built-in one has it: its place among the plots' styles, the same in every report.
    pub(crate) style: Option<usize>,
    /// Only an external one has it.
    pub(crate) origin: Option<Origin>,
    pub(crate) engines: Arc<dyn Engines>,
}

/// A run that shows an algorithm to lack concurrent occupancy, where a reader would expect it.
#[derive(Clone)]
pub struct KnownRun {
    pub explanation: &'static str,
    pub transcript: Transcript,
}

/// The program of an external algorithm.
#[derive(Clone)]
pub struct Origin {
    pub command: String,
    /// None for the default.
    pub timeout: Option<Duration>,
    /// It differs whenever the program may have changed.
    pub build: String,
}

/// Hides the protocol's type, so that dispatch happens once a trial.
pub trait Engines: Send + Sync {
    fn simulate(&self, trial: &Trial) -> OrHalt<Outcome>;
    fn run_on_threads(&self, trial: &Trial, placement: &Placement) -> OrHalt<(Outcome, Timing)>;
    fn build(&self, site: Site) -> AnyProtocol;

    /// Why an external program has stopped answering.
    fn failure(&self) -> Option<Error> {
        None
    }
}

struct Builder<P>(Box<dyn Fn(Site) -> P + Send + Sync>);

impl<P: Protocol> Engines for Builder<P> {
    fn simulate(&self, trial: &Trial) -> OrHalt<Outcome> {
        sim::run(trial, &self.0)
    }

    fn run_on_threads(&self, trial: &Trial, placement: &Placement) -> OrHalt<(Outcome, Timing)> {
        threads::run(trial, &self.0, placement)
    }

    fn build(&self, site: Site) -> AnyProtocol {
        AnyProtocol::new(self.0(site))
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
            good_for: String::new(),
            claims: Claims { exclusion: true, occupancy: false, no_overtaking: true },
            known_run: None,
            also_checked: &[],
            keeps_groups_on_paths: false,
            style: None,
            origin: None,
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

    /// Says when it is a good choice, for `list`.
    pub fn good_for(self, good_for: &str) -> Self {
        Self { good_for: good_for.into(), ..self }
    }

    /// Gives up the claim that every request is served. `check` then shows a starved one as no fault.
    pub fn may_starve(self) -> Self {
        Self { claims: Claims { no_overtaking: false, ..self.claims }, ..self }
    }

    /// Says that exclusion rests on processes and messages being on time. In `check`, where a timer
    /// may fire at any step, two groups inside are then no fault. In a timed run they still are.
    pub fn safe_only_if_timely(self) -> Self {
        Self { claims: Claims { exclusion: false, ..self.claims }, ..self }
    }

    /// Claims that, with one group in play, nobody waits for another to leave. `check` holds it
    /// to that, as it holds every algorithm to exclusion and to freedom from deadlock and starvation.
    pub fn claims_concurrent_occupancy(self) -> Self {
        Self { claims: Claims { occupancy: true, ..self.claims }, ..self }
    }

    /// What `--algorithm` takes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whom it sends to.
    pub fn reach(&self) -> Reach {
        self.reach
    }

    /// One of its processes, to call in a test or to wrap in a protocol of one's own.
    pub fn build(&self, site: Site) -> AnyProtocol {
        self.engines.build(site)
    }

    pub(crate) fn keeps_groups_on_paths(self) -> Self {
        Self { keeps_groups_on_paths: true, ..self }
    }

    pub(crate) fn built_in(self, style: usize) -> Self {
        Self { style: Some(style), ..self }
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Algorithm").field(&self.name).finish()
    }
}
