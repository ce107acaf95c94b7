//! Choosing how threads wait, and on which cores, for the machine as it is now.

use std::fmt;
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::system;
use crate::base::time::Nanos;

/// Longer than a container's usual quota period, so that throttling shows.
const PROBE: Duration = Duration::from_millis(120);
/// A longer pause between two readings of the clock means that the thread was off its core.
const PREEMPTED: Duration = Duration::from_micros(100);
/// A core is free if a thread that wants all of it loses less than this share.
pub const FREE_CORE_LOSS: f64 = 0.1;
/// Beyond this many events a second, those of one core begin to queue behind each other.
const EVENTS_PER_CORE: f64 = 100_000.0;
/// Events come in waves as wide as the network, whatever their mean rate.
const PHILOSOPHERS_PER_CORE: f64 = 64.0;
const MOST_CORES: usize = 16;

/// How threads wait for their next event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Waiting {
    /// The threads of a core take turns to watch the clock. This needs the core to itself.
    Clock,
    /// Each thread sleeps on a timer.
    Park,
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Clock { "clock" } else { "park" })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pace {
    pub waiting: Waiting,
    pub cores: Vec<usize>,
    /// How many times faster than the wall's the scenario's time runs.
    pub speed: f64,
}

impl Pace {
    /// `wanted` is None for `auto`. `events_per_s` is the rate, in wall-clock time, that the
    /// threads have to keep up with; it is None if events take no time, and so cannot be late.
    pub fn calibrate(wanted: Option<Waiting>, n: usize, events_per_s: Option<f64>, speed: f64) -> Self {
        let allowed = system::allowed_cores();
        let park = Self { waiting: Waiting::Park, cores: allowed.clone(), speed };
        if wanted == Some(Waiting::Park) {
            return park;
        }
        // A quota may allow fewer cores than the mask does.
        let most = thread::available_parallelism().map_or(1, usize::from).min(n).min(MOST_CORES);
        let load = events_per_s
            .map_or(0.0, |rate| f64::max(rate / EVENTS_PER_CORE, n as f64 / PHILOSOPHERS_PER_CORE));
        let needed = (load.ceil() as usize).clamp(1, most);
        // From the last, because the first core tends to take the interrupts.
        let candidates: Vec<usize> = allowed.into_iter().rev().collect();
        let mut losses = Vec::new();
        for batch in candidates.chunks(needed).take(4) {
            losses.extend(probe(batch));
            if losses.iter().filter(|(loss, _)| *loss < FREE_CORE_LOSS).count() >= needed {
                break;
            }
        }
        losses.sort_by(|a, b| a.0.total_cmp(&b.0));
        let free = losses.iter().filter(|(loss, _)| *loss < FREE_CORE_LOSS).count();
        if free == 0 && wanted.is_none() {
            return park;
        }
        let cores = losses.into_iter().take(free.clamp(1, needed)).map(|(_, core)| core).collect();
        Self { waiting: Waiting::Clock, cores, speed }
    }
}

/// For each core, the share of the time that a spinning thread lost there.
fn probe(cores: &[usize]) -> Vec<(f64, usize)> {
    let spin_on = |core| {
        system::pin_to(core);
        let start = Instant::now();
        let (mut last, mut lost) = (start, Duration::ZERO);
        while last - start < PROBE {
            let pause = last.elapsed();
            last += pause;
            lost += if pause > PREEMPTED { pause } else { Duration::ZERO };
        }
        (lost.div_duration_f64(last - start), core)
    };
    thread::scope(|scope| {
        let spawn = |core: &usize| {
            (
                thread::Builder::new().spawn_scoped(scope, {
                    let core = *core;
                    move || spin_on(core)
                }),
                *core,
            )
        };
        let probes: Vec<_> = cores.iter().map(spawn).collect();
        probes
            .into_iter()
            .map(|(probe, core)| probe.ok().and_then(|probe| probe.join().ok()).unwrap_or((1.0, core)))
            .collect()
    })
}

/// Measures who used the cores during a trial.
pub struct Meter<'a> {
    pace: &'a Pace,
    idle: Option<Nanos>,
    cpu: Option<Nanos>,
    started: Instant,
}

pub struct Usage {
    pub wall_ns: Nanos,
    pub cpu_ns: Option<Nanos>,
    pub outside_ns: Option<Nanos>,
}

impl<'a> Meter<'a> {
    pub fn start(pace: &'a Pace) -> Self {
        Self { pace, idle: system::idle_time(&pace.cores), cpu: system::cpu_time(), started: Instant::now() }
    }

    pub fn stop(self) -> Usage {
        let wall_ns = self.started.elapsed().as_nanos() as Nanos;
        let since = |now: Option<Nanos>, then: Option<Nanos>| Some(now?.saturating_sub(then?));
        let cpu_ns = since(system::cpu_time(), self.cpu);
        let idle_ns = since(system::idle_time(&self.pace.cores), self.idle);
        let available = wall_ns * self.pace.cores.len() as Nanos;
        Usage {
            wall_ns,
            cpu_ns,
            outside_ns: cpu_ns.zip(idle_ns).map(|(cpu, idle)| available.saturating_sub(cpu + idle)),
        }
    }
}
