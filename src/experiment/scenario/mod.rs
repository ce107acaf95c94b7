//! Turns options into networks and workloads, checked once before anything runs.

mod length;
mod topology;

use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::options::{Options, within};
use super::record::Names;
use super::setup::Setup;
use crate::base::error::Result;
use crate::base::{limits, time};
use crate::network::Network;
use crate::workload::{Arrivals, Choice, ColumnMap, Log, Moment, Stretch, Workload};
pub use length::Length;
use topology::Topology;

pub struct Scenario {
    pub network: Network,
    pub workload: Workload,
    pub length: Length,
    pub setup: Setup,
    pub names: Arc<Names>,
}

impl Scenario {
    /// A scenario for each topology of the list.
    pub fn all_of(options: &Options) -> Result<Vec<Self>> {
        let sources = topology::sources(options)?;
        let log = read_log(options)?;
        let scenario =
            |source| Self::new(options, Topology::new(options, source, log.as_ref())?, log.as_ref());
        sources.iter().map(scenario).collect()
    }

    fn new(options: &Options, topology: Topology, log: Option<&Log>) -> Result<Self> {
        let workload = Workload {
            arrivals: arrivals(options, &topology, log)?,
            choice: options.value("choice", str::parse)?,
            groups: options.value("groups", within(1..=limits::GROUPS))?,
            hold: options.value("hold", str::parse)?,
            switch_cost: options.value("switch-cost", time::parse)?,
        };
        let length = length::of(options, topology.network.n(), &workload)?;
        let setup = describe(options, &topology, &workload, length, log)?;
        let mut names = Names { processes: topology.names, groups: Vec::new() };
        names.groups = match &workload.arrivals {
            Arrivals::Trace(trace) if !trace.group_names.is_empty() => trace.group_names.clone(),
            _ => workload.choice.group_names((0..setup.n).map(|process| names.process(process))),
        };
        Ok(Self { network: topology.network, workload, length, setup, names: Arc::new(names) })
    }
}

fn read_log(options: &Options) -> Result<Option<Log>> {
    let Some(path) = options.given("trace") else {
        options.forbid(&["columns", "from", "to"], "there is no --trace")?;
        return Ok(None);
    };
    options.forbid(&["rate", "think"], "the trace says when requests arrive")?;
    let columns = options.optional("columns", str::parse::<ColumnMap>)?.unwrap_or_default();
    let bound = |name| options.optional(name, str::parse::<Moment>);
    Log::read(Path::new(path), &columns, Stretch { from: bound("from")?, to: bound("to")? }).map(Some)
}

fn arrivals(options: &Options, topology: &Topology, log: Option<&Log>) -> Result<Arrivals> {
    if let Some(log) = log {
        return Ok(Arrivals::Trace(Arc::new(topology.deal(log)?)));
    }
    match options.optional("rate", within(1e-6..=1e9))? {
        Some(rate) => options.forbid(&["think"], "with --rate nobody thinks").map(|()| Arrivals::Rate(rate)),
        None => options.value("think", str::parse).map(Arrivals::Think),
    }
}

/// States the options that have an effect, and refuses given ones that have none.
fn describe(
    options: &Options,
    topology: &Topology,
    workload: &Workload,
    length: Length,
    log: Option<&Log>,
) -> Result<Setup> {
    let n = topology.network.n();
    let given = |name| options.given(name).map(String::from);
    let mut setup = Setup {
        topology: topology.label.clone(),
        n,
        groups: workload.group_count(n),
        choice: Some(workload.choice.to_string()),
        hold: Some(workload.hold.to_string()),
        delay: topology.default_delay.map(|law| law.to_string()),
        switch_cost: time::exact(workload.switch_cost),
        trace: given("trace"),
        columns: given("columns"),
        from: given("from"),
        to: given("to"),
        seed: topology.seed,
        files_hash: files_hash(topology, log),
        notes: topology.notes.iter().chain(log.iter().flat_map(|log| &log.notes)).cloned().collect(),
        ..Setup::default()
    };
    match (&workload.arrivals, length) {
        (Arrivals::Trace(_), _) => {}
        (_, Length::Requests(requests)) => setup.requests = Some(requests),
        (_, Length::Window { warmup, duration }) => {
            [setup.warmup, setup.duration] = [warmup, duration].map(|time| time.map(time::exact))
        }
    }
    match &workload.arrivals {
        Arrivals::Think(law) => setup.think = Some(law.to_string()),
        Arrivals::Rate(rate) => setup.rate = Some(rate.to_string()),
        Arrivals::Trace(trace) => {
            if setup.hold.take_if(|_| trace.mean_hold.is_some()).is_some() {
                options.forbid(&["hold"], "the trace has its own holds")?;
            }
            if setup.choice.take_if(|_| !trace.group_names.is_empty()).is_some() {
                options.forbid(&["choice"], "the trace has its own groups")?;
            }
        }
    }
    if setup.groups != workload.groups {
        let source = if matches!(workload.choice, Choice::ReadWrite(_)) { "read-write" } else { "the trace" };
        options.forbid(&["groups"], &format!("{source} has {} groups", setup.groups))?;
    }
    Ok(setup)
}

fn files_hash(topology: &Topology, log: Option<&Log>) -> Option<String> {
    let mut hash = Xxh3::new();
    hash.update(topology.content.as_bytes());
    log.inspect(|log| log.hash_into(&mut hash));
    (log.is_some() || !topology.content.is_empty()).then(|| format!("{:016x}", hash.digest()))
}
