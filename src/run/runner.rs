//! Runs the trials that an experiment still lacks.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::job::{Job, Sizings, jobs};
use super::log::{Ending, TrialLog};
use super::options::RunOptions;
use super::precision::raise_trials;
use super::resume::starting_point;
use super::timed::{self, Batch, Host};
use crate::base::{Error, Result, Seed};
use crate::config::{Engine, Experiment, Options, Scenario, external_arguments};
use crate::engine::{Algorithm, Keep};
use crate::model::RunLength;
use crate::store::{Dataset, Due, FORMAT_VERSION, Folder, Header, Machine, PASSAGES};

/// An error means that nothing was run. A fault ends its own trial only, or on threads its row.
pub fn run(experiment: &Experiment, options: &RunOptions, host: &dyn Host) -> Result<Ending> {
    let mut header = Header {
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        machine: Machine::this(),
        command: experiment.command.clone() + &external_arguments(experiment.algorithms.values()),
        baseline: None,
        partial: true,
        failures: Vec::new(),
        tasks: experiment.tasks.values().cloned().collect(),
        builds: experiment.algorithms.values().map(|it| (it.name.clone(), build(it))).collect(),
        sweep: experiment.sweep.clone(),
    };
    if let Some(sweep) = &mut header.sweep {
        sweep.shards = NonZeroUsize::new(options.shard.count).filter(|count| count.get() > 1);
    }
    if !experiment.precisions.is_empty() && options.shard.count > 1 {
        let cause =
            "a shard cannot tell how many trials its scenarios need; give trials instead of precision";
        return Err(Error::Input(cause.into()));
    }
    if options.passages && options.out.is_none() {
        return Err(Error::Input("passages go to a folder; give out too".into()));
    }
    let mut folder = options.out.as_deref().map(Folder::open).transpose()?;
    folder.iter().try_for_each(|folder| folder.refuse_others(options.passages.then_some(PASSAGES)))?;
    let mut data = match &folder {
        Some(folder) => starting_point(header, experiment, folder, options)?,
        None => Dataset::new(header, []),
    };
    let sizings = Sizings::default();
    loop {
        let error;
        (data, folder, error) = run_due(experiment, data, folder, &sizings, options, host);
        if error.is_some() || options.cancel.is_cancelled() || !raise_trials(&mut data, experiment, options) {
            return Ok((data, folder, error));
        }
    }
}

fn run_due(
    experiment: &Experiment,
    earlier: Dataset,
    folder: Option<Folder>,
    sizings: &Sizings,
    options: &RunOptions,
    host: &dyn Host,
) -> Ending {
    let mut batches: Vec<Batch> = Vec::new();
    for due in earlier.due(&earlier.header.machine, options.shard).chunk_by(|a, b| a.0.task == b.0.task) {
        let named =
            |(due, _): &(Due, _)| Due { algorithm: &experiment.algorithms[due.algorithm].name, ..*due };
        batches.push(Batch { due: due.iter().map(named).collect(), waiting: due[0].1 });
    }
    // Shuffled, so that the pace so far tells the time left, and a machine's drift bends no curve.
    batches.sort_by_key(|batch| xxh3_64(&batch.due[0].task.to_le_bytes()));
    let log = TrialLog::new(options, earlier, batches.iter().map(|batch| batch.due.len()).sum(), folder);
    let (simulated, timed): (Vec<_>, Vec<_>) =
        batches.into_iter().partition(|batch| experiment.tasks[batch.due[0].task].engine == Engine::Sim);
    let attempt = |batch: &Batch| log.attempt(|| simulate(experiment, &batch.due, sizings, &log));
    simulated.par_iter().with_max_len(1).for_each(attempt);
    log.attempt(|| timed::run(experiment, &timed, sizings, &log, host));
    log.finish()
}

fn simulate(experiment: &Experiment, due: &[Due], sizings: &Sizings, log: &TrialLog) -> Result<()> {
    let scenario = experiment.scenario(due[0].task)?;
    let run = |job: &Job| log.keep(job.run(&scenario, None)?);
    let attempt = |job| log.attempt(|| run(job).map(|()| log.count(1)));
    jobs(experiment, &scenario, due, sizings, log.options)?.par_iter().with_max_len(1).for_each(attempt);
    Ok(())
}

/// A user's algorithm may have changed whenever the program has. A built-in one is the same in any
/// program of one version, unless a small trial shows it to have been edited. An external one
/// has that trial too, beside what it says of its own build.
fn build(algorithm: &Algorithm) -> String {
    static PROGRAM: LazyLock<u64> =
        LazyLock::new(|| xxh3_64(&std::env::current_exe().and_then(std::fs::read).unwrap_or_default()));
    if algorithm.style.is_none() && algorithm.origin.is_none() {
        return format!("{:016x}", *PROGRAM);
    }
    let mut options = Options::new();
    (options.n, options.groups) = (Some(9), Some(3));
    let scenario = Scenario::new(&options, "".as_ref(), &Default::default()).expect("it is valid");
    let (seed, cancel) = (Seed { seed: 1, trial: 0 }, &Default::default());
    let trial = scenario.trial(algorithm, RunLength::Requests(40), seed, Keep::SumsInParts(1), cancel);
    let tally = algorithm.engines.simulate(&trial).ok().map(|outcome| outcome.tally);
    let sums = tally.map(|tally| (tally.span_ns, tally.rounds, tally.messages, tally.bytes, tally.wait.sum));
    let own = algorithm.origin.as_ref().map_or("", |origin| &origin.build);
    format!("{:016x}", xxh3_64(format!("{sums:?}{own}").as_bytes()))
}
