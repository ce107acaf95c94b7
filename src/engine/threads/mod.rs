//! The thread engine: an OS thread for each philosopher, crossbeam channels, wall-clock time.

mod calibration;
mod clock;
mod core;
mod parking;
mod relay;
mod seat;
mod shared;
#[cfg_attr(not(target_os = "linux"), path = "system_elsewhere.rs")]
mod system;
mod timing;

use std::thread;

use crossbeam_utils::sync::WaitGroup;

use super::fault::Halt;
use super::sim;
use super::trial::{Outcome, Trial};
use crate::base::error::Error;
use crate::base::interrupt;
use crate::network::Site;
use crate::protocol::Protocol;
use crate::workload::Extent;
pub use calibration::{Pace, Waiting};
use seat::Seat;
use shared::Shared;
pub use system::describe_system;
pub use timing::Timing;
use timing::{LOOK_EVERY, Meter};

/// Handlers need little, and thousands of threads must fit under a limit on address space.
const STACK_BYTES: usize = 256 * 1024;
const HEADROOM_BYTES: usize = 40 << 20;

pub fn run<P: Protocol>(trial: &Trial, build: &dyn Fn(Site) -> P, pace: &Pace) -> Result<Outcome, Box<Halt>> {
    let mut philosophers = trial.philosophers(build)?;
    let n = philosophers.len();
    let start = match trial.extent {
        Extent::Window(span) => span.warmup_ns - span.timed_warmup(),
        Extent::Requests(_) => 0,
    };
    let (venue, pending) = sim::run_until(trial, &mut philosophers, start)?;
    let shared = Shared::new(trial, venue, start, pace);
    let (senders, inboxes): (Vec<_>, Vec<_>) = (0..n).map(|_| crossbeam_channel::unbounded()).unzip();
    let timing = thread::scope(|scope| {
        let seated = WaitGroup::new();
        let mut threads = Vec::with_capacity(n);
        for (id, (philosopher, pending)) in philosophers.iter_mut().zip(pending).enumerate() {
            let (seat, seated) = (Seat::new(id, &shared, &inboxes[id], &senders, pending), seated.clone());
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
        // On a thread of its own, whose scheduling can be changed without touching the caller's.
        let supervisor = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, {
            let (shared, threads) = (&shared, threads.clone());
            move || {
                system::wake_promptly();
                supervise(shared, threads, pace)
            }
        });
        match supervisor {
            Ok(supervisor) => supervisor.join().expect("supervising does not panic"),
            Err(_) => supervise(&shared, threads, pace),
        }
    });
    let (room, lateness, hold_overshoot, ended) = shared.finish()?;
    let timing = Timing { lateness, hold_overshoot, ..timing };
    Ok(Outcome { timing: Some(timing), ..Trial::conclude(room, &mut philosophers, ended)? })
}

fn supervise(shared: &Shared, threads: Vec<thread::Thread>, pace: &Pace) -> Timing {
    let mut meter = Meter::start(pace);
    shared.start(threads);
    while !shared.wait_for_stop(LOOK_EVERY) {
        meter.look();
        if interrupt::requested() {
            shared.stop(Err(Box::new(Halt::Interrupted)));
        }
    }
    let timing = meter.stop();
    shared.dismiss();
    timing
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
