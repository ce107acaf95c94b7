//! What an engine is given, and how a trial begins and ends on any engine.

use super::fault::{FaultKind, Halt, catch_panic};
use super::philosopher::Philosopher;
use super::threads::Timing;
use super::venue::{Resource, Venue};
use crate::base::random::Seed;
use crate::base::time::{Nanos, rounded};
use crate::measure::{Counter, Passage, Recorder, Room, Tally, Waits, Window};
use crate::network::{Network, Site, Traffic};
use crate::protocol::{Protocol, Reach};
use crate::workload::{Arrivals, Extent, Workload};

/// How many waiting processes the evidence of a deadlock shows.
const WITNESSES: usize = 5;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub network: &'a Network,
    pub workload: &'a Workload,
    pub extent: Extent,
    pub reach: Reach,
    pub seed: Seed,
    pub keep: Keep,
}

/// What a trial keeps of what happens in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Measures,
    MeasuresAndPassages,
    /// For a pilot: no histograms, but sums for this many equal parts of the window.
    SumsInParts(u64),
}

pub struct Outcome {
    pub tally: Tally,
    pub passages: Vec<Passage>,
    /// Threads only.
    pub timing: Option<Timing>,
}

impl<'a> Trial<'a> {
    pub(super) fn window(&self) -> Window {
        Window::of(self.extent)
    }

    fn groups(&self) -> usize {
        self.workload.group_count(self.network.n())
    }

    pub(super) fn venue(&self) -> Venue {
        let (n, window) = (self.network.n(), self.window());
        let is_pilot = matches!(self.keep, Keep::SumsInParts(_));
        let recorder = if is_pilot { Recorder::default } else { Recorder::with_histogram };
        let counter = || Counter::new(self.workload.is_open_loop(), recorder);
        let mut room = Room::new(n, self.groups(), window, counter());
        if let Keep::SumsInParts(parts) = self.keep {
            let length = (window.end - window.start) / parts;
            room.keep_parts((0..parts).map(|part| (window.start + part * length, counter())));
        } else if let Arrivals::Trace(trace) = &self.workload.arrivals {
            room.watch_backlog(&trace.checkpoints);
            room.keep_parts(trace.parts().into_iter().map(|start| {
                let mut part = counter();
                part.tally.waits_by_process = vec![Waits::default(); n];
                (start, part)
            }));
        }
        if self.seed.trial == 0 {
            room.keep_timeline();
        }
        if self.keep == Keep::MeasuresAndPassages {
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
        mut room: Room,
        philosophers: &mut [Philosopher<P>],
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
            philosopher.end_part(&mut room, now);
            philosopher.add_traffic(&mut traffic);
        }
        let Traffic { messages, hops, bytes, load } = traffic;
        let (tally, passages) = room.finish();
        Ok(Outcome { tally: Tally { messages, hops, bytes, load, ..tally }, passages, timing: None })
    }
}
