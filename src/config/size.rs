//! Refuses, before anything runs, what would run out of threads or memory.

use super::scenario::Scenario;
use super::value::Engine;
use crate::base::{Error, Result, limits};
use crate::engine::Algorithm;
use crate::model::{Arrivals, Choice, Workload};
use crate::protocol::{Reach, Tree};

/// A trace's parts each have a sum for every process, though no load.
const TRACE_FACTOR: usize = 8;

pub fn check(scenario: &Scenario, algorithms: &[Algorithm], engine: Engine) -> Result<()> {
    let (n, threads, routed) = (scenario.network.n(), limits::THREADS, limits::ROUTED_PROCESSES);
    if engine == Engine::Threads && n > threads {
        return Err(Error::Input(format!(
            "{n} processes are over the limit of {threads} threads; lower --n or --clients, or use --engine sim"
        )));
    }
    if let Some(Algorithm { name, .. }) =
        algorithms.iter().find(|it| it.reach == Reach::Everyone && n > routed)
    {
        return Err(Error::Input(format!(
            "{name} talks to everyone, and {n} processes are over the limit of {routed} for that; lower --n or --clients, or use a tree algorithm such as optimal, or central"
        )));
    }
    let (groups, most) = (waiting_groups(&scenario.workload, n), limits::GROUPS_ON_PATHS);
    if let Some(Algorithm { name, .. }) = algorithms.iter().find(|it| it.keeps_groups_on_paths)
        && n.saturating_mul(groups) > most
        && let sum = groups_on_paths(scenario.network.tree(), groups)
        && sum > most
    {
        return Err(Error::Input(format!(
            "{name} keeps each waiting group at every process on its way to the root: {sum} on this tree, over the limit of {most}; lower --groups or --n, or use a shallower tree, raymond or central"
        )));
    }
    Ok(())
}

/// If every process asks.
fn waiting_groups(workload: &Workload, n: usize) -> usize {
    match workload.choice {
        Choice::ReadWrite(writes) => 1 + (writes * n as f64) as usize,
        _ => workload.group_count(n),
    }
}

/// If every process asks, and for as many different groups as there are.
fn groups_on_paths(tree: &Tree, groups: usize) -> usize {
    let mut downward = vec![tree.root()];
    for place in 0..tree.n() {
        downward.extend(tree.children(downward[place]));
    }
    let mut below = vec![1; tree.n()];
    for &process in downward.iter().rev() {
        tree.parent(process).inspect(|parent| below[*parent] += below[process]);
    }
    below.into_iter().map(|count: usize| count.min(groups)).sum()
}

/// What one trial counts towards [`limits::RECORDED_PROCESSES`].
pub fn of_record(scenario: &Scenario) -> usize {
    let (n, is_trace) = (scenario.network.n(), matches!(scenario.workload.arrivals, Arrivals::Trace(_)));
    if is_trace { TRACE_FACTOR * n } else { n }
}

/// Takes the number of trials of each task, and the size of each.
pub fn check_records<'a>(tasks: impl Iterator<Item = (usize, &'a usize)>) -> Result<()> {
    let (size, most) = (tasks.map(|(trials, size)| trials * size).sum::<usize>(), limits::RECORDED_PROCESSES);
    let cause = format!(
        "each trial keeps figures for every process: {size} in all, over the limit of {most}; lower --trials or --n, or run fewer algorithms"
    );
    if size > most { Err(Error::Input(cause)) } else { Ok(()) }
}
