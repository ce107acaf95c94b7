//! What an engine is given, and what it gives back.

use super::common::{Common, Source};
use crate::base::{Cancel, Purpose, Seed};
use crate::measure::{Counter, PassageSink, Recorder, Room, Tally, Waits, Window};
use crate::model::{Arrivals, Network, Requests, RunLength, Workload};
use crate::protocol::Reach;

/// The passages that are kept for drawing. A generated load is alike all along, and a trace is not.
const TIMELINE: usize = 200;
const TRACE_TIMELINE: usize = 5_000;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub network: &'a Network,
    pub workload: &'a Workload,
    pub length: RunLength,
    pub reach: Reach,
    pub seed: Seed,
    pub keep: Keep<'a>,
    pub cancel: &'a Cancel,
}

/// What a trial keeps of what happens in it.
#[derive(Clone, Copy)]
pub enum Keep<'a> {
    Measures,
    MeasuresAndPassages(&'a PassageSink),
    /// For a pilot: no histograms, but sums for this many equal parts of the window.
    SumsInParts(u64),
}

pub struct Outcome {
    pub tally: Tally,
    /// For each stream of requests, the most of its clients that were busy at once.
    pub most_busy: Vec<usize>,
}

impl Trial<'_> {
    pub(super) fn window(&self) -> Window {
        Window::of(self.length)
    }

    pub(super) fn groups(&self) -> usize {
        self.workload.group_count(self.network.n())
    }

    pub(super) fn common(&self) -> Common {
        let (n, window) = (self.network.n(), self.window());
        let is_pilot = matches!(self.keep, Keep::SumsInParts(_));
        let recorder = if is_pilot { Recorder::default } else { Recorder::with_histogram };
        let Self { network, workload, length, seed, .. } = *self;
        let counter = || {
            let mut counter = Counter::new(workload.is_open_loop(), recorder);
            if workload.resource.delays_starts() {
                counter.count_starts(self.groups(), recorder());
            }
            counter
        };
        let mut room = Room::new(n, self.groups(), workload.resource.slots, window, counter());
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
        if self.seed.trial == 0 && !is_pilot {
            room.keep_timeline(if workload.trace_has(|_| true) { TRACE_TIMELINE } else { TIMELINE });
        }
        if let Keep::MeasuresAndPassages(sink) = self.keep {
            room.keep_passages(sink.clone());
        }
        let all = network.client_count();
        let stream = |(index, clients)| {
            let requests = Requests::new(workload, length, index, [clients, all], seed);
            Source::new(requests, clients, || seed.stream(index, Purpose::Client))
        };
        Common::new(
            room,
            workload,
            workload.streams(network).into_iter().enumerate().map(stream).collect(),
            all,
        )
    }
}
