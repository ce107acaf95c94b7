//! From a command to an algorithm that every engine runs.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::process::Remote;
use super::program::Program;
use crate::base::{Error, Result, printable};
use crate::engine::threads::{Placement, Timing};
use crate::engine::{Algorithm, Engines, Halt, OrHalt, Origin, Outcome, Trial};
use crate::protocol::{AnyProtocol, Site};

/// An algorithm that is a program of its own, in any language: `--external`.
///
/// ```no_run
/// use gme_bench::{Catalog, External};
///
/// let catalog = Catalog::built_in().with(External::new("python3 my_algorithm.py").start()?);
/// # Ok::<(), gme_bench::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct External {
    command: String,
    timeout: Duration,
}

impl External {
    const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// The command is split into words as a shell would, but no shell runs it.
    pub fn new(command: &str) -> Self {
        Self { command: command.into(), timeout: Self::DEFAULT_TIMEOUT }
    }

    /// How long the program may take to start, and for each answer. The default is 10 s.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Starts the program, and asks what it is. It runs until the last clone of the algorithm is dropped.
    pub fn start(self) -> Result<Algorithm> {
        let words = shlex::split(&self.command).filter(|words| !words.is_empty());
        let words = words.ok_or_else(|| self.error("needs a command, with its quotes closed"))?;
        let program = Arc::new(Program::start(words, self.timeout).map_err(|what| self.error(&what))?);
        let about = &program.description;
        let remote = |uses_cache| {
            let program = program.clone();
            Algorithm::new(&about.name, about.reach, move |site| Remote::new(&program, site, uses_cache))
        };
        let mut algorithm = remote(true).source(&printable(&self.command));
        algorithm.claims.occupancy = about.concurrent_occupancy;
        algorithm.claims.no_overtaking = !about.may_starve;
        algorithm.claims.exclusion = !about.safe_only_if_timely;
        // A program that does not say what it is built from may differ at each start.
        let unique = || format!("{:?} {}", SystemTime::now(), std::process::id());
        let build = format!("{about:?} {}", about.build.clone().unwrap_or_else(unique));
        let timeout = Some(self.timeout).filter(|it| *it != Self::DEFAULT_TIMEOUT);
        algorithm.origin = Some(Origin { command: self.command.clone(), timeout, build });
        let (cached, piped) = (algorithm.engines, remote(false).engines);
        algorithm.engines = Arc::new(Watched { external: self, program, cached, piped });
        Ok(algorithm)
    }

    fn error(&self, what: &str) -> Error {
        Error::option("external", &self.command, format!("the program {what}"))
    }
}

/// Makes an error of a program that has failed. It is no fault of the algorithm, and no result.
struct Watched {
    external: External,
    program: Arc<Program>,
    cached: Arc<dyn Engines>,
    piped: Arc<dyn Engines>,
}

impl Watched {
    fn unless_failed<T>(&self, outcome: OrHalt<T>) -> OrHalt<T> {
        self.failure().map_or(outcome, |error| Err(Halt::Refused(error).into()))
    }
}

impl Engines for Watched {
    fn simulate(&self, trial: &Trial) -> OrHalt<Outcome> {
        self.unless_failed(self.cached.simulate(trial))
    }

    fn run_on_threads(&self, trial: &Trial, placement: &Placement) -> OrHalt<(Outcome, Timing)> {
        self.program.start_all();
        self.unless_failed(self.piped.run_on_threads(trial, placement))
    }

    fn build(&self, site: Site) -> AnyProtocol {
        self.cached.build(site)
    }

    fn failure(&self) -> Option<Error> {
        self.program.failure.get().map(|what| self.external.error(what))
    }
}
