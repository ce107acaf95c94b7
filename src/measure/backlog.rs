//! Finds the stretch of a trace in which requests come faster than they are served.

use serde::{Deserialize, Serialize};

use crate::base::{NEVER, Nanos};

/// A few requests are under way at any moment, also when the load is carried.
pub const LEAST_GROWTH: f64 = 20.0;
/// By chance alone, a backlog moves by about the root of the number of arrivals.
const ROOTS_BEYOND_CHANCE: f64 = 4.0;
/// Growth that keeps this close to a straight line is no chance either, however slow it is.
const STRAIGHT: f64 = 0.2;
const FEWEST_STRAIGHT_STEPS: usize = 16;
/// Requests that gather for their group's turn are no overload; a stretch has several turns.
pub const FEWEST_ROUNDS: u64 = 10;

/// A stretch, from the trace's first request, and how much the backlog grew in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overload {
    pub from_ns: Nanos,
    pub to_ns: Nanos,
    pub growth: u64,
}

#[derive(Clone, Copy)]
struct Reading {
    at: Nanos,
    arrivals: f64,
    backlog: f64,
    rounds: u64,
    /// The group is loaded, and some who have entered wait for a slot.
    is_full: bool,
}

#[derive(Default)]
pub struct Backlog {
    /// The times still to be read, the latest first, each with the arrivals before it.
    due: Vec<(Nanos, u64)>,
    readings: Vec<Reading>,
}

impl Backlog {
    pub fn new(checkpoints: &[(Nanos, u64)]) -> Self {
        Self { due: checkpoints.iter().rev().copied().collect(), readings: Vec::new() }
    }

    #[inline]
    pub fn is_due(&self, now: Nanos) -> bool {
        self.due.last().is_some_and(|(at, _)| *at <= now)
    }

    /// Takes the counts of the time before `now`. Until `loaded`, the resource was loading.
    #[cold]
    pub fn read(&mut self, now: Nanos, loaded: Nanos, entries: u64, without_slot: u64, rounds: u64) {
        while let Some((at, arrivals)) = self.due.pop_if(|(at, _)| *at <= now) {
            let (arrivals, backlog) =
                (arrivals as f64, arrivals.saturating_sub(entries - without_slot) as f64);
            self.readings.push(Reading {
                at,
                arrivals,
                backlog,
                rounds,
                is_full: without_slot > 0 && at >= loaded,
            });
        }
    }

    /// Takes the trial's final counts.
    pub fn overload(mut self, n: usize, entries: u64, rounds: u64) -> Option<Overload> {
        self.read(NEVER, 0, entries, 0, rounds);
        let all = &self.readings;
        let stretches = (0..all.len()).flat_map(|end| (0..end).map(move |start| &all[start..=end]));
        let score = |stretch: &&[Reading]| growth(stretch) - arrivals(stretch).sqrt() / 4.0;
        let overloaded = stretches.filter(|stretch| is_overloaded(stretch, n));
        let worst = overloaded.max_by(|a, b| score(a).total_cmp(&score(b)))?;
        let (from_ns, to_ns) = (worst[0].at, worst[worst.len() - 1].at);
        Some(Overload { from_ns, to_ns, growth: growth(worst) as u64 })
    }
}

fn growth(stretch: &[Reading]) -> f64 {
    stretch[stretch.len() - 1].backlog - stretch[0].backlog
}

fn arrivals(stretch: &[Reading]) -> f64 {
    stretch[stretch.len() - 1].arrivals - stretch[0].arrivals
}

fn is_overloaded(stretch: &[Reading], n: usize) -> bool {
    let (first, growth, arrivals) = (stretch[0], growth(stretch), arrivals(stretch));
    let is_on_line = |reading: &Reading| {
        let expected = first.backlog + growth * (reading.arrivals - first.arrivals) / arrivals;
        (reading.backlog - expected).abs() <= STRAIGHT * growth
    };
    let has_turns = stretch[stretch.len() - 1].rounds - first.rounds >= FEWEST_ROUNDS;
    let is_full = stretch.iter().all(|reading| reading.is_full && reading.rounds == first.rounds);
    growth >= LEAST_GROWTH
        && (growth > n as f64 || has_turns || is_full)
        && (growth >= ROOTS_BEYOND_CHANCE * arrivals.sqrt()
            || stretch.len() > FEWEST_STRAIGHT_STEPS && stretch.iter().all(is_on_line))
}
