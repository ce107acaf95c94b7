//! The options of the system: clients, the coordinator's place, what messages cost, the resource, and outages.

use super::options::Options;
use super::outages::Planned;
use super::topology::{Topology, find};
use super::value::{ByName, Clients};
use crate::algorithms::reference;
use crate::base::{Cancel, Error, Result, SECOND, Seed, exact, limits, quoted, shortened};
use crate::engine::{Halt, Keep, Trial};
use crate::model::{Arrivals, Names, Network, Outage, RunLength, Span, Workload};
use crate::protocol::{Group, Resource};

/// `auto` gives this many times the clients that its pilot needed, for algorithms that are slower.
const SPARE_CLIENTS: f64 = 1.5;
/// It adds no more, so that any algorithm and engine can still run. A load that needs more has a backlog.
const MOST_ADDED_CLIENTS: usize = 1_000;
const PILOT_ARRIVALS: f64 = 50_000.0;

pub fn resource(options: &Options, workload: &Workload, topology: &Topology) -> Result<Resource> {
    let (sites, network) = (topology.edges.names.clone(), &topology.edges.network);
    let ByName { rest, named } = options.switch_cost();
    let (names, count) = (workload.names(sites, network).groups, workload.group_count(network.n()));
    let by_group =
        named.iter().map(|(name, time)| Ok((find(name, &names, count, "group")? as Group, time.0)));
    let switch_cost_by_group =
        by_group.collect::<Result<_, String>>().map_err(|cause| options.error("switch-cost", cause))?;
    Ok(Resource { switch_cost: rest.map_or(0, |time| time.0), switch_cost_by_group, slots: options.slots })
}

/// Completes the network. Gives a note if `auto` has chosen the clients.
pub fn populate(options: &Options, topology: &mut Topology, workload: &Workload) -> Result<Option<String>> {
    let sites = topology.edges.network.sites();
    let mut clients = vec![1; sites];
    if let Some(Clients::Given(ByName { rest, named })) = &options.clients {
        clients.fill(rest.unwrap_or(1));
        for (name, count) in named {
            clients[topology.site(name).map_err(|cause| options.error("clients", cause))?] = *count;
        }
    }
    let names = Names { processes: topology.edges.names.clone(), ..Names::default() };
    let demand = match &workload.arrivals {
        Arrivals::Trace(trace) if trace.by_stream.len() == sites => {
            trace.by_stream.iter().map(Vec::len).collect()
        }
        _ => clients.clone(),
    };
    check_clients(&clients, &demand, &names).map_err(|cause| options.error("clients", cause))?;
    let given = options.coordinator.as_ref().map(|name| topology.site(name)).transpose();
    let network = &mut topology.edges.network;
    match given.map_err(|cause| options.error("coordinator", cause))? {
        Some(site) => network.set_coordinator(site),
        None => network.place_coordinator(&demand),
    }
    network.handling = options.handling.filter(|law| law.mean() > 0.0);
    network.bandwidth = options.bandwidth.map(|bandwidth| bandwidth.0);
    let is_auto = options.clients.as_ref().map_or(options.trace.is_some(), |it| matches!(it, Clients::Auto));
    if is_auto {
        clients = enough_clients(options, network, workload, &demand)?;
    }
    let note = is_auto.then(|| describe(&clients, &names));
    if clients != network.clients() {
        network.set_clients(clients);
    }
    Ok(note)
}

/// A process named `holder` or `coordinator` keeps its name.
pub fn outages(options: &Options, names: &Names, network: &Network) -> Result<Vec<Outage>> {
    let (mut all, warmup) = (Vec::new(), options.warmup.map(|time| time.0));
    for (kind, Planned { who, at, length }) in options.outages() {
        let error = |cause: String| options.error(kind.option(), cause);
        let process = match (find(who, &names.processes, network.n(), "process"), who.as_str()) {
            (Ok(process), _) => Some(process),
            (_, "holder") => None,
            (_, "coordinator") => Some(network.coordinator()),
            (Err(cause), _) => return Err(error(cause + "; holder and coordinator also serve")),
        };
        if let Some(warmup) = warmup.filter(|warmup| at < warmup) {
            return Err(error(format!(
                "it falls in the warm-up, which lasts {}; shorten that",
                exact(warmup)
            )));
        }
        all.push(Outage { kind, process, from_ns: *at, length_ns: length.unwrap_or(0) });
    }
    let end = options.duration.map(|it| warmup.unwrap_or(Outage::warmup_before(&all, it.0)) + it.0);
    if let Some((late, end)) = all.iter().zip(end.into_iter().cycle()).find(|(it, end)| it.from_ns >= *end) {
        let cause = format!(
            "the run ends at {}, before this begins; lengthen --duration, or leave it out",
            exact(end)
        );
        return Err(options.error(late.kind.option(), cause));
    }
    Ok(all)
}

fn check_clients(clients: &[usize], demand: &[usize], names: &Names) -> Result<(), String> {
    let processes: usize = clients.iter().map(|count| (*count).max(1)).sum();
    match (0..clients.len()).find(|site| clients[*site] == 0 && demand[*site] > 0) {
        _ if clients.iter().all(|count| *count == 0) => {
            Err("nobody would ask; give some site a client".into())
        }
        Some(site) => {
            Err(format!("the trace has requests from {}; give it a client", quoted(&names.process(site))))
        }
        None if processes > limits::PROCESSES => {
            Err(format!("{processes} processes are over the limit of {}; give fewer", limits::PROCESSES))
        }
        None => Ok(()),
    }
}

/// By a pilot of a plain coordinator with clients to spare, on this very system. So the number
/// depends neither on the algorithms of the run nor on its seed.
fn enough_clients(
    options: &Options,
    network: &mut Network,
    workload: &Workload,
    demand: &[usize],
) -> Result<Vec<usize>> {
    let (length, is_by_site) = match &workload.arrivals {
        Arrivals::Think(_) => {
            return Err(options.error("clients", "auto needs --rate or --trace; give a number"));
        }
        Arrivals::Trace(trace) => (RunLength::Requests(u64::MAX), trace.by_stream.len() == demand.len()),
        Arrivals::Rate(rate) => {
            let duration_ns = ((PILOT_ARRIVALS / rate * SECOND as f64) as u64).clamp(1, limits::DURATION);
            (RunLength::Window(Span { warmup_ns: 0, duration_ns }), false)
        }
    };
    let (sites, algorithm) = (demand.len(), reference());
    let most = (MOST_ADDED_CLIENTS / if is_by_site { 1 } else { sites } + 1).min(limits::PROCESSES / sites);
    network.set_clients(
        demand.iter().map(|requests| if is_by_site { most.min(*requests) } else { most }).collect(),
    );
    let (seed, keep, cancel) = (Seed { seed: u64::MAX, trial: 1 }, Keep::SumsInParts(1), &Cancel::default());
    let trial = Trial { network, workload, length, reach: algorithm.reach, seed, keep, cancel };
    let outcome = Halt::split(algorithm.engines.simulate(&trial))?;
    let peaks = outcome
        .map_err(|fault| Error::Input(format!("the pilot for --clients auto failed: {fault}")))?
        .most_busy;
    let mut wanted = Vec::from_iter(peaks.iter().map(|peak| (SPARE_CLIENTS * *peak as f64).ceil() as usize));
    if !is_by_site {
        let sites_a_stream = sites / wanted.len();
        wanted = vec![wanted.iter().max().map_or(1, |most| most.div_ceil(sites_a_stream).max(1)); sites];
    }
    let added: usize = wanted.iter().map(|count| count.saturating_sub(1)).sum();
    let room = MOST_ADDED_CLIENTS.min(limits::PROCESSES - sites).min(added);
    Ok(wanted.into_iter().map(|count| count.min(1) + count.saturating_sub(1) * room / added.max(1)).collect())
}

/// In the form of `--clients`, so that it can be given.
fn describe(clients: &[usize], names: &Names) -> String {
    let named = clients.iter().enumerate().map(|(site, count)| format!("{}={count}", names.process(site)));
    let list = match clients.iter().all(|count| *count == clients[0]) {
        true => format!("{} at each site", clients[0]),
        false => shortened(&Vec::from_iter(named).join(","), 200),
    };
    format!("--clients auto gives {} clients: {list}", clients.iter().sum::<usize>())
}
