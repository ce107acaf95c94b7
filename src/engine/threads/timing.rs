//! How true a trial was, and whether something outside kept its threads from running.
//!
//! That rests on the system's accounts and on a thread that only watches the clock, never on the
//! trial's results: rerunning what came out badly would flatter them.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::placement::{Placement, Waiting};
use super::system;
use crate::base::{MILLISECOND, Nanos};
use crate::measure::{Recorder, Samples};

pub const LOOK_EVERY: Duration = Duration::from_millis(10);
/// The watching thread waits less than this for a core, even on a busy machine.
const STALL: Duration = Duration::from_millis(8);
/// However long the trial, one such stall shows in the tail of its waits.
const LONG_STALL: Nanos = 100 * MILLISECOND;
/// Less than this is lost on any machine.
const NOISE: Nanos = 15 * MILLISECOND;
/// The shares of its time that a trial may lose before it is run again, and before its row is marked.
const RERUN_LOSS: f64 = 0.02;
const MARKED_LOSS: f64 = 0.05;

/// How true a threaded trial was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub waiting: Waiting,
    pub cores: usize,
    #[serde(default)]
    pub core_ids: Vec<usize>,
    pub lateness: Samples,
    pub hold_overshoot: Samples,
    /// Wall-clock time from the start to the end of the drain.
    pub wall_ns: u64,
    /// The CPU time that its threads used meanwhile. Linux only.
    pub cpu_ns: Option<u64>,
    /// The time that other programs and the hypervisor took from its cores. Linux only.
    pub outside_ns: Option<u64>,
    /// The time for which the threads were kept from running, whatever the cause.
    #[serde(default)]
    pub lost_ns: u64,
    /// The longest that the whole program stood still.
    #[serde(default)]
    pub longest_pause_ns: u64,
}

impl Timing {
    fn has_lost(&self, share: f64) -> bool {
        self.longest_pause_ns > LONG_STALL || self.lost_ns > NOISE.max((share * self.wall_ns as f64) as Nanos)
    }

    pub fn needs_rerun(&self) -> bool {
        self.has_lost(RERUN_LOSS)
    }

    /// The time lost, if that casts doubt on the trial.
    pub fn disturbance(&self) -> Option<Nanos> {
        self.has_lost(MARKED_LOSS).then_some(self.lost_ns)
    }
}

/// What the philosophers' threads report of themselves.
pub struct Accounts {
    pub lateness: Recorder,
    pub hold_overshoot: Recorder,
    /// By thread, since other trials may run in the same program.
    cpu: Option<Nanos>,
}

impl Accounts {
    pub fn new() -> Self {
        Self {
            lateness: Recorder::with_histogram(),
            hold_overshoot: Recorder::with_histogram(),
            cpu: Some(0),
        }
    }

    pub fn add_cpu_time(&mut self, time: Option<Nanos>) {
        self.cpu = self.cpu.zip(time).map(|(sum, time)| sum + time);
    }
}

pub struct Meter<'a> {
    placement: &'a Placement,
    /// How long its cores had been idle, at the start and at the end.
    idle: [Option<Nanos>; 2],
    started: Instant,
    last_look: Instant,
    stalled: Duration,
    longest_stall: Duration,
}

impl<'a> Meter<'a> {
    pub fn start(placement: &'a Placement) -> Self {
        let (idle, started) = ([system::idle_time(&placement.cores), None], Instant::now());
        let (stalled, longest_stall) = Default::default();
        Self { placement, idle, started, last_look: started, stalled, longest_stall }
    }

    /// Call it after each sleep of at most [`LOOK_EVERY`].
    pub fn look(&mut self) {
        let last = std::mem::replace(&mut self.last_look, Instant::now());
        let overslept = (self.last_look - last).saturating_sub(LOOK_EVERY);
        if overslept > STALL {
            self.stalled += overslept;
            self.longest_stall = self.longest_stall.max(overslept);
        }
    }

    pub fn stop(&mut self) {
        self.look();
        self.idle[1] = system::idle_time(&self.placement.cores);
    }

    pub fn timing(&self, accounts: &Accounts) -> Timing {
        let Placement { waiting, cores, .. } = self.placement;
        let wall_ns = (self.last_look - self.started).as_nanos() as Nanos;
        let available = wall_ns * cores.len() as Nanos;
        let cpu_ns = accounts.cpu.map(|cpu| cpu.min(available));
        let idle_ns = self.idle[1].zip(self.idle[0]).map(|(now, then)| now.saturating_sub(then));
        // Threads that watch the clock want all of their cores' time. Under a quota those are idle.
        let denied = cpu_ns.filter(|_| *waiting == Waiting::Clock).map_or(0, |cpu| available - cpu);
        Timing {
            waiting: *waiting,
            cores: cores.len(),
            core_ids: cores.clone(),
            lateness: accounts.lateness.finish(),
            hold_overshoot: accounts.hold_overshoot.finish(),
            wall_ns,
            cpu_ns,
            outside_ns: cpu_ns.zip(idle_ns).map(|(cpu, idle)| available.saturating_sub(cpu + idle)),
            lost_ns: (denied / cores.len() as Nanos).max(self.stalled.as_nanos() as Nanos),
            longest_pause_ns: self.longest_stall.as_nanos() as Nanos,
        }
    }
}
