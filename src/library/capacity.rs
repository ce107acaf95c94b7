//! The search for each algorithm's capacity: a simulated comparison for each load that it tries.

use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::algorithms::Catalog;
use crate::analysis::capacity::{self, Capacity, Probe};
use crate::analysis::{Analysis, Objective};
use crate::base::{Error, Result, SECOND, program_name, shell_word};
use crate::config::{Engine, Experiment, Options, Topology, external_arguments};
use crate::report::Format;
use crate::report::capacity::{Document, FILES};
use crate::run::{self, Progress, RunOptions, ThisMachine};
use crate::store::{Dataset, Failure, Folder};

/// A load that is in doubt gets more trials: for this share as its interval, within these limits.
const WANTED_INTERVAL: f64 = 0.02;
const MOST_TRIALS: f64 = 200.0;
const MOST_EVENTS: f64 = 4e6;

/// `gme-bench capacity`, checked and ready to run.
///
/// ```
/// use gme_bench::{CapacitySearch, Catalog, Options};
///
/// let options = Options::new().with("algorithm", "central")?.with("n", 1)?.with("trials", 2)?;
/// let found = CapacitySearch::new("wait_ns<100us", &options.with("rate", 1500)?, &Catalog::built_in())?.run()?;
/// assert!(found.results()[0].capacity.mean > Some(250.0));
/// # Ok::<(), gme_bench::Error>(())
/// ```
pub struct CapacitySearch {
    objective: Objective,
    options: Options,
    catalog: Catalog,
    /// At the first load. The others share its log.
    first: Experiment,
    /// `rate` or `load`, and its first value.
    start: (&'static str, f64),
    command: String,
}

/// What a [`CapacitySearch`] has found.
#[derive(Debug)]
pub struct Capacities(Document);

impl CapacitySearch {
    /// `objective` is what `--slo` takes. A `rate` or `load` among the options is the first one tried.
    pub fn new(objective: &str, given: &Options, catalog: &Catalog) -> Result<Self> {
        let command =
            format!("{} capacity --slo {}{}", program_name(), shell_word(objective), given.arguments());
        let objective = objective.parse().map_err(|cause| Error::option("slo", objective, cause))?;
        let refusals = [
            (given.checked()?.engine == Some(Engine::Threads), "engine", "capacities are simulated"),
            (
                given.requests.is_some(),
                "requests",
                "a fixed number of requests cannot show that a load is stable",
            ),
            (
                given.has_outages(),
                given.outages().next().map_or("", |(kind, _)| kind.option()),
                "a run with an outage is not steady",
            ),
            (given.baseline.is_some(), "baseline", "capacities have no ratios"),
            (given.think.is_some(), "think", "requests arrive at the rate that is tried"),
        ];
        if let Some((_, name, reason)) = refusals.into_iter().find(|(applies, ..)| *applies) {
            return Err(given.refusal(name, reason));
        }
        let light = 0.25 * SECOND as f64 / (given.hold().mean() + given.delay().mean()).max(1e3);
        let start = match given.trace {
            Some(_) => ("load", given.load.unwrap_or(1.0)),
            None => ("rate", given.rate.unwrap_or(light.max(1e-6))),
        };
        let options = given.clone().with("engine", Engine::Sim)?.with(start.0, start.1)?;
        let first = Experiment::of_options_after(&options, catalog, &Experiment::default())?;
        let command = command + &external_arguments(first.algorithms.values());
        Ok(Self { objective, options, catalog: catalog.clone(), first, start, command })
    }

    /// Searches for every algorithm, on all cores.
    pub fn run(&self) -> Result<Capacities> {
        self.run_with(&RunOptions::default())
    }

    /// The same, but it can be watched and cancelled, and saves at its end.
    pub fn run_with(&self, options: &RunOptions) -> Result<Capacities> {
        let folder = options.out.as_deref().map(Folder::open).transpose()?;
        if let Some(folder) = &folder {
            folder.refuse_others(FILES)?;
            let earlier = folder
                .earlier_result()
                .filter(|_| !options.force && !Document::is_saved_in(&folder.path, &self.command));
            earlier
                .map_or(Ok(()), |name| Err(folder.refuse_to_overwrite(&format!("another run's {name}"))))?;
        }
        let topologies = Topology::list(&self.options.topology(), "".as_ref());
        let rows = topologies.iter().flat_map(|it| self.first.algorithms.keys().map(move |name| (it, name)));
        let (rows, finished) = (Vec::from_iter(rows), AtomicUsize::new(0));
        options.tell(Progress::Trials { finished: 0, total: rows.len() });
        let search = |(topology, algorithm): &(&String, &String)| {
            let found = self.search(topology, algorithm, options)?;
            options
                .tell(Progress::Trials { finished: finished.fetch_add(1, Relaxed) + 1, total: rows.len() });
            Ok(found)
        };
        let (results, runs) = rows.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
        let (objective, command) = (self.objective.clone(), self.command.clone());
        let document = Document { objective, command, option: self.start.0, results, runs };
        folder.map(|mut folder| document.save(&mut folder)).transpose()?;
        Ok(Capacities(document))
    }

    /// With the trials of each probe.
    fn search(&self, topology: &str, algorithm: &str, run: &RunOptions) -> Result<(Capacity, Vec<Dataset>)> {
        let options = self.options.clone().with("topology", topology)?.with("algorithm", algorithm)?;
        let (name, mut runs) = (self.start.0, Vec::new());
        let mut attempt = |load: f64| {
            run.tell(Progress::Activity(&format!("{algorithm} with --{name} {load}")));
            let options = options.clone().with(name, load)?;
            let (mut probe, mut data) = match self.probe(load, &options, run) {
                Err(Error::Option { name: refused, .. }) if refused == name && !runs.is_empty() => {
                    return Ok(None);
                }
                outcome => outcome?,
            };
            if let Some(trials) = self.more_trials(&probe, &data) {
                (probe, data) = self.probe(load, &options.with("trials", trials)?, run)?;
            }
            runs.push((load, data));
            Ok(Some(probe))
        };
        let found = capacity::search(algorithm, topology, self.start.1, &self.objective, &mut attempt)?;
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok((found, runs.into_iter().map(|(_, data)| data).collect()))
    }

    fn probe(&self, load: f64, options: &Options, run: &RunOptions) -> Result<(Probe, Dataset)> {
        let experiment = Experiment::of_options_after(options, &self.catalog, &self.first)?;
        let quiet = RunOptions { cancel: run.cancel.clone(), ..RunOptions::default() };
        let (data, _, error) = run::run(&experiment, &quiet, &ThisMachine)?;
        error.or(run.cancel.is_cancelled().then_some(Error::Cancelled)).map_or(Ok(()), Err)?;
        let probe = Probe::of(load, &Analysis::of(&data).tables[0].rows[0], &self.objective);
        Ok((probe.map_err(|cause| Error::option("slo", &self.objective.to_string(), cause))?, data))
    }

    /// None for a trace, whose interval is mostly the log's own, and where the user has set the trials.
    fn more_trials(&self, probe: &Probe, data: &Dataset) -> Option<usize> {
        let Options { trials: None, precision: None, trace: None, .. } = self.options else { return None };
        let tally = &data.records.first().filter(|_| probe.is_in_doubt(&self.objective))?.tally;
        let wanted =
            probe.trials as f64 * (probe.measure.ci95? / probe.measure.mean? / WANTED_INTERVAL).powi(2);
        let trials =
            wanted.min(MOST_TRIALS).min(MOST_EVENTS / (tally.messages + 2 * tally.entries) as f64) as usize;
        (trials >= 2 * probe.trials).then_some(trials)
    }
}

impl Capacities {
    /// For each topology, each algorithm's.
    pub fn results(&self) -> &[Capacity] {
        &self.0.results
    }

    /// The trials that ended in a fault, at any load.
    pub fn failures(&self) -> Vec<Failure> {
        self.0.runs.iter().flatten().flat_map(|data| data.header.failures.clone()).collect()
    }

    /// Writes what `--format` does.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.0.write(format, out)
    }
}

impl fmt::Debug for CapacitySearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CapacitySearch").field(&self.command).finish()
    }
}
