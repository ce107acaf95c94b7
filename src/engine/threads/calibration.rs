//! Choosing how threads wait, and on which cores, for the machine as it is now.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt;
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::core::Core;
use super::system;

/// Longer than a container's usual quota period, so that throttling shows.
const PROBE: Duration = Duration::from_millis(120);
/// A longer pause between two readings of the clock means that the thread was off its core.
const PREEMPTED: Duration = Duration::from_micros(100);
/// A core is free if a thread that wants all of it loses less than this share.
const FREE_CORE_LOSS: f64 = 0.1;
/// Beyond this many events a second, those of one core begin to queue behind each other.
const EVENTS_PER_CORE: f64 = 100_000.0;
/// Events come in waves as wide as the network, whatever their mean rate.
const PHILOSOPHERS_PER_CORE: f64 = 64.0;
const MOST_CORES: usize = 16;
const MOST_PROBES: usize = 8;

/// How threads wait for their next event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Waiting {
    /// Whichever suits the machine. No trial has this on record.
    Auto,
    /// The threads of a core take turns to watch the clock. This needs the core to itself.
    Clock,
    /// Each thread sleeps on a timer.
    Park,
}

impl Waiting {
    pub(crate) const ALL: [Self; 3] = [Self::Auto, Self::Clock, Self::Park];
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["auto", "clock", "park"][*self as usize])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    pub waiting: Waiting,
    pub cores: Vec<usize>,
    /// How many times faster than the wall's the scenario's time runs.
    pub speed: f64,
}

impl Calibration {
    /// `events_per_s` is the rate, in wall-clock time, that the
    /// threads have to keep up with; it is None if events take no time, and so cannot be late.
    pub fn measure(wanted: Waiting, n: usize, events_per_s: Option<f64>, speed: f64) -> Self {
        let allowed = system::allowed_cores();
        let park =
            Self { waiting: Waiting::Park, cores: allowed.iter().map(|core| core.id).collect(), speed };
        if wanted == Waiting::Park {
            return park;
        }
        // A quota may allow fewer cores than the mask does.
        let most = thread::available_parallelism().map_or(1, usize::from).min(n).min(MOST_CORES);
        let load = events_per_s
            .map_or(0.0, |rate| f64::max(rate / EVENTS_PER_CORE, n as f64 / PHILOSOPHERS_PER_CORE));
        let needed = (load.ceil() as usize).clamp(1, most);
        let mut probes = Vec::new();
        for batch in candidates(allowed).chunks(needed).take(MOST_PROBES) {
            probes.extend(probe(batch));
            if probes.iter().filter(|probe| probe.is_free() && !probe.is_shared).count() >= needed {
                break;
            }
        }
        let free = probes.iter().filter(|probe| probe.is_free()).count();
        if free == 0 && wanted == Waiting::Auto {
            return park;
        }
        // The sort is stable, so among the free cores the fastest stay first.
        probes.sort_by_key(|probe| ((probe.loss / FREE_CORE_LOSS) as u32, probe.is_shared));
        let cores = probes.into_iter().take(free.clamp(1, needed)).map(|probe| probe.core).collect();
        Self { waiting: Waiting::Clock, cores, speed }
    }
}

/// One hardware thread of each physical core, the fastest first. Among equals the last goes first,
/// because the first tends to take the interrupts.
fn candidates(mut cores: Vec<Core>) -> Vec<Core> {
    cores.sort_by_key(|core| Reverse((core.speed, core.id)));
    let mut taken = HashSet::new();
    cores
        .retain(|core| !core.siblings.iter().any(|sibling| taken.contains(sibling)) && taken.insert(core.id));
    cores
}

struct Probe {
    core: usize,
    /// The share of the time that a spinning thread lost there.
    loss: f64,
    /// Another hardware thread of its physical core was busy.
    is_shared: bool,
}

impl Probe {
    fn is_free(&self) -> bool {
        self.loss < FREE_CORE_LOSS
    }
}

fn probe(cores: &[Core]) -> Vec<Probe> {
    let spin_on = |Core { id, siblings, .. }: &Core| {
        system::pin_to(*id);
        let (idle, start) = (system::idle_time(siblings), Instant::now());
        let (mut last, mut lost) = (start, Duration::ZERO);
        while last - start < PROBE {
            let pause = last.elapsed();
            last += pause;
            lost += if pause > PREEMPTED { pause } else { Duration::ZERO };
        }
        let idle = system::idle_time(siblings).zip(idle).map(|(now, then)| now.saturating_sub(then));
        let is_shared =
            idle.is_some_and(|idle| Duration::from_nanos(idle) < PROBE / 2 * siblings.len() as u32);
        Probe { core: *id, loss: lost.div_duration_f64(last - start), is_shared }
    };
    thread::scope(|scope| {
        let spawn = |core| thread::Builder::new().spawn_scoped(scope, move || spin_on(core)).ok();
        let threads: Vec<_> = cores.iter().map(spawn).collect();
        let refused = |core: &Core| Probe { core: core.id, loss: 1.0, is_shared: true };
        let probes = threads.into_iter().map(|thread| thread?.join().ok());
        probes.zip(cores).map(|(probe, core)| probe.unwrap_or_else(|| refused(core))).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_cores_come_first_and_each_physical_one_once() {
        // Two fast cores with two hardware threads each, and then two slow ones.
        let cores = [(5, vec![1]), (5, vec![0]), (5, vec![3]), (5, vec![2]), (3, vec![]), (3, vec![])];
        let cores = cores.into_iter().enumerate().map(|(id, (speed, siblings))| Core { id, speed, siblings });
        assert!(candidates(cores.collect()).iter().map(|core| core.id).eq([3, 1, 5, 4]));
    }
}
