//! The thread engine: an OS thread for each philosopher, crossbeam channels, wall-clock time.

mod calibration;
mod clock;
mod parking;
mod relay;
mod seat;
mod shared;
#[cfg_attr(not(target_os = "linux"), path = "system_elsewhere.rs")]
mod system;

use std::thread;
use std::time::Duration;

use crossbeam_utils::sync::WaitGroup;
use serde::{Deserialize, Serialize};

use super::fault::Halt;
use super::trial::{Outcome, Trial};
use crate::base::error::Error;
use crate::base::interrupt;
use crate::measure::Samples;
use crate::network::Site;
use crate::protocol::Protocol;
pub use calibration::{FREE_CORE_LOSS, Pace, Waiting};
use seat::Seat;
use shared::Shared;
pub use system::describe_system;

/// Handlers need little, and thousands of threads must fit under a limit on address space.
const STACK_BYTES: usize = 256 * 1024;
const HEADROOM_BYTES: usize = 40 << 20;
const LOOK_FOR_CTRL_C_EVERY: Duration = Duration::from_millis(100);

/// How true a threaded trial was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub waiting: Waiting,
    pub cores: usize,
    pub lateness: Samples,
    pub hold_overshoot: Samples,
    /// Wall-clock time from the start to the end of the drain.
    pub wall_ns: u64,
    /// The CPU time that this program used meanwhile. Linux only.
    pub cpu_ns: Option<u64>,
    /// The time that other programs and the hypervisor took from its cores. Linux only.
    pub outside_ns: Option<u64>,
}

pub fn run<P: Protocol>(trial: &Trial, build: &dyn Fn(Site) -> P, pace: &Pace) -> Result<Outcome, Box<Halt>> {
    let mut philosophers = trial.philosophers(build)?;
    let n = philosophers.len();
    let shared = Shared::new(trial, pace);
    let (senders, inboxes): (Vec<_>, Vec<_>) = (0..n).map(|_| crossbeam_channel::unbounded()).unzip();
    let usage = thread::scope(|scope| {
        let seated = WaitGroup::new();
        let mut threads = Vec::with_capacity(n);
        for (id, philosopher) in philosophers.iter_mut().enumerate() {
            let (seat, seated) = (Seat::new(id, &shared, &inboxes[id], &senders), seated.clone());
            let builder = thread::Builder::new().name(format!("philosopher {id}")).stack_size(STACK_BYTES);
            match check_headroom()
                .and_then(|()| builder.spawn_scoped(scope, move || seat.live(philosopher, seated)))
            {
                Ok(handle) => threads.push(handle.thread().clone()),
                Err(cause) => {
                    shared.stop(Err(refusal(id, n, &cause)));
                    break;
                }
            }
        }
        seated.wait();
        supervise(&shared, threads, pace)
    });
    let (room, lateness, hold_overshoot, ended) = shared.finish()?;
    let timing = Timing {
        waiting: pace.waiting,
        cores: pace.cores.len(),
        lateness,
        hold_overshoot,
        wall_ns: usage.wall_ns,
        cpu_ns: usage.cpu_ns,
        outside_ns: usage.outside_ns,
    };
    Ok(Outcome { timing: Some(timing), ..Trial::conclude(room, &philosophers, ended)? })
}

fn supervise(shared: &Shared, threads: Vec<thread::Thread>, pace: &Pace) -> calibration::Usage {
    let meter = calibration::Meter::start(pace);
    shared.start(threads);
    while !shared.wait_for_stop(LOOK_FOR_CTRL_C_EVERY) {
        if interrupt::requested() {
            shared.stop(Err(Box::new(Halt::Interrupted)));
        }
    }
    let usage = meter.stop();
    shared.dismiss();
    usage
}

/// Under a limit on address space, stacks would use it all up, and the next small allocation
/// would abort the program.
fn check_headroom() -> std::io::Result<()> {
    let mut probe = Vec::<u8>::new();
    probe.try_reserve_exact(HEADROOM_BYTES)?;
    std::hint::black_box(probe);
    Ok(())
}

fn refusal(started: usize, n: usize, cause: &std::io::Error) -> Box<Halt> {
    Box::new(Halt::Refused(Error::Input(format!(
        "the system refused thread {} of {n} ({cause}); lower --n, raise ulimit -u and -v, or use --engine sim",
        started + 1
    ))))
}
