//! How a trial begins and ends on any engine.

use std::collections::BTreeMap;

use super::common::Common;
use super::fault::{FaultKind, Halt, OrHalt, catch_panic};
use super::philosopher::Philosopher;
use super::trial::{Outcome, Trial};
use crate::base::{NEVER, Nanos, rounded};
use crate::measure::{Busiest, OutageRecord, Passage, Tally};
use crate::model::Traffic;
use crate::protocol::{Protocol, Site};

pub type Build<'a, P> = &'a dyn Fn(Site) -> P;

/// How many waiting processes the evidence of a deadlock shows.
const WITNESSES: usize = 5;

pub fn begin<'a, P: Protocol>(trial: &'a Trial, build: Build<P>) -> OrHalt<Vec<Philosopher<'a, P>>> {
    let site = |id| Site { resource: &trial.workload.resource, ..trial.network.site(id, trial.groups()) };
    let philosopher = |id| Philosopher::new(trial, id, build(site(id)));
    let fault = |text| Halt::fault(FaultKind::Panic, 0, vec![format!("building a process panicked: {text}")]);
    catch_panic(|| (0..trial.network.n()).map(philosopher).collect()).map_err(fault)
}

/// Ends a trial in which no message or timer is left.
pub fn conclude<P: Protocol>(
    trial: &Trial,
    mut common: Common,
    all: &mut [Philosopher<P>],
    now: Nanos,
) -> OrHalt<Outcome> {
    let outages = record_outages(trial, &mut common, all)?;
    let Common { mut room, streams, .. } = common;
    let waiting = room.waiting().count();
    if waiting > 0 && outages.as_ref().is_none_or(|record| record.blocked == 0) {
        let outcome = format!("{waiting} of {} processes wait", all.len());
        let mut evidence = vec![format!("no message or timer is outstanding, and {outcome}")];
        for Passage { process, group, request_ns, .. } in room.waiting().take(WITNESSES) {
            let since = rounded(request_ns as f64);
            evidence.push(format!("process {process} has waited for group {group} since {since}"));
            evidence.push(all[process].describe());
        }
        return Err(Halt::fault(FaultKind::Deadlock, now, evidence));
    }
    let mut traffic = Traffic::new(trial.network);
    for philosopher in all.iter_mut() {
        philosopher.end_part(&mut room, now);
        philosopher.add_traffic(&mut traffic);
    }
    let Traffic { messages, hops, bytes, load, handled, .. } = traffic.finish(trial.network);
    let process = (0..all.len()).rev().max_by_key(|id| (all[*id].busy(), handled[*id])).unwrap_or(0);
    let (own, busy) = (handled[process] as f64, all[process].busy() as f64);
    let busiest = |share: f64| Some(Busiest { process, messages: share * own, busy_ns: share * busy });
    let mut tally = room.finish();
    // A part gets its share by all its messages, which shows closely enough how a trace varies.
    tally
        .parts
        .iter_mut()
        .for_each(|part| part.busiest = busiest(part.messages as f64 / messages.max(1) as f64));
    let tally = Tally { messages, hops, bytes, load, busiest: busiest(1.0), outages, ..tally };
    Ok(Outcome { tally, most_busy: streams.iter().map(|stream| stream.most_busy()).collect() })
}

/// After a crash, those who still wait are blocked, and so are the arrivals behind them.
fn record_outages<P: Protocol>(
    trial: &Trial,
    common: &mut Common,
    all: &[Philosopher<P>],
) -> OrHalt<Option<OutageRecord>> {
    let Some(mut outages) = common.outages.take() else { return Ok(None) };
    let (end, last_exit) = (trial.window().end, common.room.last_exit());
    outages.refuse_unclaimed(last_exit)?;
    let waiting = Vec::from_iter(common.room.waiting().filter(|_| outages.has_crash()).map(|it| it.process));
    outages.record.blocked = waiting.len() as u64;
    let streams = BTreeMap::from_iter(waiting.into_iter().map(|process| (all[process].stream(), process)));
    for (stream, process) in streams.into_iter().filter(|_| trial.workload.is_open_loop()) {
        while common.take_request(trial.workload, stream, process).is_some_and(|request| request.time < end) {
            outages.record.blocked += 1;
        }
    }
    let last_outage =
        outages.record.outages.iter().map(|it| it.from_ns + it.length_ns).fold(last_exit, Nanos::max);
    outages.record.reach(if end == NEVER { last_outage } else { end - 1 });
    Ok(Some(outages.record))
}
