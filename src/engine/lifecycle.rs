//! How a trial begins and ends on any engine.

use super::common::Common;
use super::fault::{FaultKind, Halt, OrHalt, catch_panic};
use super::philosopher::Philosopher;
use super::trial::{Outcome, Trial};
use crate::base::{Nanos, rounded};
use crate::measure::{Busiest, Passage, Tally};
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
    common: Common,
    all: &mut [Philosopher<P>],
    now: Nanos,
) -> OrHalt<Outcome> {
    let Common { mut room, streams, .. } = common;
    let waiting = room.waiting().count();
    if waiting > 0 {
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
    let (mut tally, passages) = room.finish();
    // A part gets its share by all its messages, which shows closely enough how a trace varies.
    tally
        .parts
        .iter_mut()
        .for_each(|part| part.busiest = busiest(part.messages as f64 / messages.max(1) as f64));
    let tally = Tally { messages, hops, bytes, load, busiest: busiest(1.0), ..tally };
    Ok(Outcome { tally, passages, most_busy: streams.iter().map(|stream| stream.most_busy()).collect() })
}
