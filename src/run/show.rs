//! `show`: one short simulated run of one algorithm, step by step.

use std::path::Path;
use std::sync::Arc;

use crate::algorithms::Catalog;
use crate::base::{Cancel, Error, Result, Seed, program_name};
use crate::config::{Engine, Experiment, Length, Options, Topology, external_arguments};
use crate::engine::{Algorithm, Fault, Halt, Keep, Step, record};
use crate::model::{Choice, Names, RunLength, Shape};

const MOST_STEPS: usize = 200_000;
/// A message may hold a number for each process.
const MOST_PROCESSES: usize = 500;
const DEFAULT_ALGORITHM: &str = "ra2";

/// One simulated run of one algorithm: `gme-bench show`.
///
/// ```
/// use gme_bench::{Catalog, Options, ShowFormat, Shown};
///
/// let shown = Shown::run(&Options::new().with("algorithm", "ra1")?, &Catalog::built_in())?;
/// assert_eq!(shown.steps.iter().filter(|step| step.enters).count(), 3);
/// shown.write(ShowFormat::Svg, &mut Vec::new()).unwrap();
/// # Ok::<(), gme_bench::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Shown {
    /// The algorithm's name.
    pub algorithm: String,
    /// The command that gives this run.
    pub command: String,
    /// All that happened, in order.
    pub steps: Vec<Step>,
    /// What the run ended in, if it went wrong.
    pub fault: Option<Fault>,
    /// What was made of the files.
    pub notes: Vec<String>,
    pub(crate) n: usize,
    pub(crate) names: Arc<Names>,
}

impl Shown {
    /// The options of a comparison that mean nothing for one whole simulated run.
    pub(crate) const LEFT_OUT: [&str; 7] =
        ["baseline", "trials", "precision", "duration", "warmup", "waiting", "time-scale"];
    /// Small enough for a slide, and yet with a conflict and a shared session.
    pub(crate) const DEFAULTS: [(&str, &str); 6] = [
        ("engine", "sim"),
        ("n", "3"),
        ("groups", "2"),
        ("choice", "fixed"),
        ("think", "exp:100us"),
        ("requests", "1"),
    ];

    /// Takes the options of a comparison, with smaller defaults.
    pub fn run(options: &Options, catalog: &Catalog) -> Result<Self> {
        let algorithm = &only_algorithm(options.checked()?, catalog)?;
        let options = with_defaults(options)?.with("algorithm", &algorithm.name)?;
        let scenario = Experiment::of_options(&options, catalog)?.scenario(0)?;
        let n = scenario.network.n();
        if n > MOST_PROCESSES {
            let cause = format!(
                "{n} processes are over the limit of {MOST_PROCESSES} for show; lower --n or --clients"
            );
            return Err(Error::Input(cause));
        }
        let Length::Requests(requests) = scenario.length else { unreachable!("a window is left out") };
        let (seed, cancel) = (Seed { seed: scenario.setup.seed(), trial: 0 }, &Cancel::default());
        let trial = scenario.trial(algorithm, RunLength::Requests(requests), seed, Keep::Measures, cancel);
        let (steps, outcome) = record(algorithm, &trial, MOST_STEPS);
        algorithm.engines.failure().map_or(Ok(()), Err)?;
        if trial.cancel.is_cancelled() {
            let advice = "lower --n or --requests, or cut a trace with --to";
            return Err(Error::Input(format!(
                "the run has over {MOST_STEPS} steps, too many to show; {advice}"
            )));
        }
        let mut given = options;
        (given.engine, given.trace_hash) = (None, scenario.replay.trace_hash.clone());
        Ok(Self {
            algorithm: algorithm.name.clone(),
            command: format!(
                "{} show{}{}",
                program_name(),
                external_arguments([algorithm]),
                given.arguments()
            ),
            steps,
            fault: Halt::split(outcome)?.err(),
            notes: scenario.setup.notes.clone(),
            n,
            names: scenario.names.clone(),
        })
    }
}

/// By default, the latest that the user has added.
fn only_algorithm(options: &Options, catalog: &Catalog) -> Result<Algorithm> {
    let own = catalog.algorithms().iter().rfind(|it| it.style.is_none()).map(Algorithm::name);
    let list = options.algorithm.as_deref().or(own).unwrap_or(DEFAULT_ALGORITHM);
    match &catalog.select(Some(list)).map_err(|cause| options.error("algorithm", cause))?[..] {
        [only] => Ok(only.clone()),
        _ => Err(options.error("algorithm", "one run shows one algorithm; name only one")),
    }
}

/// A default is left out where a file or another option decides the matter.
fn with_defaults(options: &Options) -> Result<Options> {
    let on_threads = (options.engine == Some(Engine::Threads)).then_some("engine");
    if let Some(name) = Shown::LEFT_OUT.into_iter().find(|name| options.get(name).is_some()).or(on_threads) {
        return Err(options.refusal(name, "one simulated run is shown whole, and --requests sets its length"));
    }
    let [topology] = &Topology::list(&options.topology(), Path::new(""))[..] else {
        return Err(options.error("topology", "one run has one topology; name only one"));
    };
    let is_open = |name: &str| match name {
        "engine" => true,
        _ if options.trace.is_some() || options.get(name).is_some() => false,
        "n" => Shape::parse(topology).is_some(),
        "groups" => !matches!(options.choice, Some(Choice::ReadWrite(_))),
        "think" => options.rate.is_none(),
        _ => true,
    };
    let mut open = Shown::DEFAULTS.into_iter().filter(|(name, _)| is_open(name));
    open.try_fold(options.clone(), |options, (name, value)| options.with(name, value))
}
