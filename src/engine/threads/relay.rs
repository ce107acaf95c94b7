//! The `clock` way of waiting: on each core, the philosophers take turns to watch the clock.
//!
//! One philosopher of a core runs, and the others are parked. When it has nothing to do, it wakes
//! the one who is due next a little ahead of time, and parks. That one watches the clock until
//! the very moment. So an event costs one context switch, and the switch is over before it is due.
//!
//! When several are late already, the one with the core's oldest request goes first: it is the
//! likeliest to hold up all the others. The rest go in order of their due times.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::thread;

use crossbeam_utils::CachePadded;

use super::alarms::{Alarms, Threads};
use super::system;
use crate::base::{MICROSECOND, NEVER, Nanos};
use crate::protocol::ProcessId;

/// Longer than a switch takes, yet short enough that another core seldom sends an earlier event.
const LEAD: Nanos = 20 * MICROSECOND;

pub struct Relay {
    cores: Vec<Core>,
    /// By process: its core, and its place among that core's philosophers.
    places: Vec<(usize, usize)>,
}

struct Core {
    id: usize,
    members: Vec<ProcessId>,
    /// By place.
    alarms: Vec<AtomicU64>,
    /// By place: when its current request was made.
    in_line_since: Vec<AtomicU64>,
    /// The place of the philosopher who runs.
    turn: CachePadded<AtomicUsize>,
    /// The earliest alarm that another core has set since the alarms were last scanned.
    news: CachePadded<AtomicU64>,
}

impl Relay {
    pub fn new(n: usize, core_ids: &[usize]) -> Self {
        let count = core_ids.len();
        let core = |(index, id): (usize, &usize)| {
            let members: Vec<ProcessId> = (index..n).step_by(count).collect();
            let unset = || members.iter().map(|_| AtomicU64::new(NEVER)).collect();
            let (alarms, in_line_since, news) = (unset(), unset(), AtomicU64::new(NEVER).into());
            Core { id: *id, members, alarms, in_line_since, turn: CachePadded::default(), news }
        };
        Self {
            cores: core_ids.iter().enumerate().map(core).collect(),
            places: (0..n).map(|process| (process % count, process / count)).collect(),
        }
    }
}

impl Core {
    /// The alarm to serve next, and whose it is.
    fn next(&self, threads: &Threads) -> (Nanos, usize) {
        if self.news.load(Relaxed) != NEVER {
            self.news.swap(NEVER, SeqCst);
        }
        let (due, place) = earliest(&self.alarms);
        let now = threads.clock.now();
        if due < now
            && let (since, oldest) = earliest(&self.in_line_since)
            && since != NEVER
            && self.alarms[oldest].load(SeqCst) <= now
        {
            return (due, oldest);
        }
        (due, place)
    }

    /// Watches the clock until `time`. False if it stops, or something comes up before `due`.
    fn watch(&self, time: Nanos, due: Nanos, threads: &Threads) -> bool {
        while self.news.load(Relaxed) >= due && !threads.is_stopped() {
            if threads.clock.has_reached(time) {
                return true;
            }
        }
        false
    }
}

fn earliest(times: &[AtomicU64]) -> (Nanos, usize) {
    let mut earliest = (NEVER, 0);
    for (place, time) in times.iter().enumerate() {
        let time = time.load(SeqCst);
        if time < earliest.0 {
            earliest = (time, place);
        }
    }
    earliest
}

impl Alarms for Relay {
    fn prepare_thread(&self, me: ProcessId) {
        system::pin_to(self.cores[self.places[me].0].id);
        system::never_preempt_on_waking();
    }

    fn set(&self, by: ProcessId, process: ProcessId, due: Nanos, _: &Threads) {
        let (core, place) = self.places[process];
        let Core { alarms, news, .. } = &self.cores[core];
        if due < alarms[place].load(SeqCst) {
            alarms[place].fetch_min(due, SeqCst);
            if core != self.places[by].0 {
                news.fetch_min(due, SeqCst);
            }
        }
    }

    fn wait(&self, me: ProcessId, in_line_since: Option<Nanos>, threads: &Threads) {
        let (core, mine) = self.places[me];
        let core = &self.cores[core];
        core.in_line_since[mine].store(in_line_since.unwrap_or(NEVER), Relaxed);
        while !threads.is_stopped() {
            if core.turn.load(Acquire) != mine {
                thread::park();
                continue;
            }
            let (due, place) = core.next(threads);
            if place == mine && core.watch(due, due, threads) {
                core.alarms[mine].swap(NEVER, SeqCst);
                return;
            }
            if place != mine && core.watch(due.saturating_sub(threads.clock.scaled(LEAD)), due, threads) {
                core.turn.store(place, Release);
                threads.wake(core.members[place]);
            }
        }
    }
}
