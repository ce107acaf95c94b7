//! What an engine is given, and how a trial begins and ends on any engine.

use super::fault::{FaultKind, Halt, catch_panic};
use super::philosopher::Philosopher;
use super::threads::Timing;
use super::venue::{Resource, Venue};
use crate::base::random::Seed;
use crate::base::time::{Nanos, rounded};
use crate::measure::{Passage, Room, Tally, Window};
use crate::network::{Network, Site, Traffic};
use crate::protocol::{Protocol, Reach};
use crate::workload::Workload;

/// How many waiting processes the evidence of a deadlock shows.
const WITNESSES: usize = 5;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub network: &'a Network,
    pub workload: &'a Workload,
    pub reach: Reach,
    pub seed: Seed,
    pub keep_passages: bool,
}

pub struct Outcome {
    pub tally: Tally,
    pub passages: Vec<Passage>,
    /// Threads only.
    pub timing: Option<Timing>,
}

impl<'a> Trial<'a> {
    pub(super) fn window(&self) -> Window {
        Window::of(self.workload.extent)
    }

    fn groups(&self) -> usize {
        self.workload.group_count(self.network.n())
    }

    pub(super) fn venue(&self) -> Venue {
        let mut room =
            Room::new(self.network.n(), self.groups(), self.window(), self.workload.is_open_loop());
        if self.seed.trial == 0 {
            room.keep_timeline();
        }
        if self.keep_passages {
            room.keep_passages();
        }
        Venue { room, resource: Resource::new(self.workload.switch_cost) }
    }

    pub(super) fn philosophers<P: Protocol>(
        &'a self,
        build: &dyn Fn(Site) -> P,
    ) -> Result<Vec<Philosopher<'a, P>>, Box<Halt>> {
        let seat =
            |id| Philosopher::new(self, id, build(Site { network: self.network, id, groups: self.groups() }));
        catch_panic(|| (0..self.network.n()).map(seat).collect()).map_err(|text| {
            Halt::fault(FaultKind::Panic, 0, vec![format!("building a process panicked: {text}")])
        })
    }

    /// Ends a trial in which no message or timer is left.
    pub(super) fn conclude<P: Protocol>(
        room: Room,
        philosophers: &[Philosopher<P>],
        now: Nanos,
    ) -> Result<Outcome, Box<Halt>> {
        let waiting = room.waiting().count();
        if waiting > 0 {
            let mut evidence = vec![format!(
                "no message or timer is outstanding, and {waiting} of {} processes wait",
                philosophers.len()
            )];
            for Passage { process, group, request_ns, .. } in room.waiting().take(WITNESSES) {
                evidence.push(format!(
                    "process {process} has waited for group {group} since {}",
                    rounded(request_ns as f64)
                ));
                evidence.push(philosophers[process].describe());
            }
            return Err(Halt::fault(FaultKind::Deadlock, now, evidence));
        }
        let mut traffic = Traffic::default();
        for philosopher in philosophers {
            philosopher.add_traffic(&mut traffic);
        }
        let Traffic { messages, hops, bytes, load } = traffic;
        let (tally, passages) = room.finish();
        Ok(Outcome { tally: Tally { messages, hops, bytes, load, ..tally }, passages, timing: None })
    }
}
