//! Which cores are free for timed trials, on the machine as it is now.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::thread;
use std::time::{Duration, Instant};

use super::core::Core;
use super::system;

/// Longer than a container's usual quota period, so that throttling shows.
const PROBE: Duration = Duration::from_millis(120);
/// A longer pause between two readings of the clock means that the thread was off its core.
const PREEMPTED: Duration = Duration::from_micros(100);
/// A core is free if a thread that wants all of it loses less than this share.
const FREE_CORE_LOSS: f64 = 0.1;
/// Trials run side by side only on cores with this share of the fastest one's speed.
const LIKE_SPEED: f64 = 0.9;
const MOST_PROBES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Calibration {
    /// The best first. There is at least one.
    pub cores: Vec<usize>,
    /// So many of the first are free.
    pub free: usize,
    /// So many of the first may all be used at once, by trials side by side.
    pub side_by_side: usize,
    /// Another look would find no more.
    pub is_complete: bool,
}

impl Calibration {
    /// Looks for this many free cores.
    pub fn measure(wanted: usize) -> Self {
        let candidates = candidates(system::allowed_cores());
        // A quota may allow fewer cores than the mask does.
        let wanted = thread::available_parallelism().map_or(1, usize::from).min(wanted.min(candidates.len()));
        let mut probes = Vec::new();
        for batch in candidates.chunks(wanted).take(MOST_PROBES) {
            probes.extend(probe(batch));
            if probes.iter().filter(|probe| probe.is_idle()).count() >= wanted {
                break;
            }
        }
        Self::of(probes, wanted, candidates.len())
    }

    /// `all` counts the physical cores that this program may use.
    fn of(mut probes: Vec<Probe>, wanted: usize, all: usize) -> Self {
        // The sort is stable, so among the free cores the fastest stay first.
        probes.sort_by_key(|probe| ((probe.loss / FREE_CORE_LOSS) as u32, probe.is_shared));
        let busy = probes.iter().filter(|probe| !probe.is_free()).count();
        probes.truncate(wanted);
        let is_like =
            |probe: &&Probe| probe.is_idle() && probe.speed as f64 >= LIKE_SPEED * probes[0].speed as f64;
        // Where it can be spared, a core is left to whatever else the user does.
        let most = if all - busy > 2 { all - busy - 1 } else { all };
        Self {
            cores: probes.iter().map(|probe| probe.core).collect(),
            free: probes.iter().filter(|probe| probe.is_free()).count(),
            side_by_side: probes.iter().take_while(is_like).count().min(most),
            is_complete: probes.iter().all(Probe::is_idle),
        }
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
    speed: u64,
    /// The share of the time that a spinning thread lost there.
    loss: f64,
    /// Another hardware thread of its physical core was busy.
    is_shared: bool,
}

impl Probe {
    fn is_free(&self) -> bool {
        self.loss < FREE_CORE_LOSS
    }

    fn is_idle(&self) -> bool {
        self.is_free() && !self.is_shared
    }
}

fn probe(cores: &[Core]) -> Vec<Probe> {
    let spin_on = |Core { id, speed, siblings }: &Core| {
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
        Probe { core: *id, speed: *speed, loss: lost.div_duration_f64(last - start), is_shared }
    };
    thread::scope(|scope| {
        let spawn = |core| thread::Builder::new().spawn_scoped(scope, move || spin_on(core)).ok();
        let threads: Vec<_> = cores.iter().map(spawn).collect();
        let refused = |core: &Core| Probe { core: core.id, speed: 0, loss: 1.0, is_shared: true };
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

    #[test]
    fn trials_run_side_by_side_only_on_idle_cores_that_are_alike() {
        let (idle, slow, busy, shared) = ((5, 0.0, false), (3, 0.0, false), (5, 0.5, false), (5, 0.0, true));
        for (cores, expected) in [
            (&[idle, idle][..], (2, 2, true)),
            (&[busy, idle], (1, 1, false)),
            (&[busy, busy], (0, 0, false)),
            (&[idle, idle, idle, idle], (4, 3, true)),
            (&[idle, busy, idle, idle], (3, 2, false)),
            (&[idle, idle, slow, slow], (4, 2, true)),
            (&[shared, idle], (2, 1, false)),
        ] {
            let probe = |(core, &(speed, loss, is_shared))| Probe { core, speed, loss, is_shared };
            let found =
                Calibration::of(cores.iter().enumerate().map(probe).collect(), cores.len(), cores.len());
            assert_eq!((found.free, found.side_by_side, found.is_complete), expected, "{cores:?}");
            assert!(found.cores[..found.side_by_side].iter().all(|core| cores[*core] == idle));
        }
    }
}
