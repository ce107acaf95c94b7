//! The thread engine: an OS thread for each philosopher, crossbeam channels, wall-clock time.

mod alarms;
mod calibration;
mod clock;
mod core;
mod parking;
mod placement;
mod relay;
mod shared;
#[cfg_attr(not(target_os = "linux"), path = "system_elsewhere.rs")]
mod system;
mod timing;
mod worker;

use std::thread::{self, Thread};

use crossbeam_utils::sync::WaitGroup;

use super::fault::{Halt, OrHalt};
use super::lifecycle::{self, Build};
use super::sim;
use super::trial::{Outcome, Trial};
use crate::base::Error;
use crate::model::RunLength;
use crate::protocol::Protocol;
pub use calibration::Calibration;
pub use placement::{Placement, Waiting, cores_needed};
use shared::Shared;
pub use system::describe_system;
pub use timing::Timing;
use timing::{LOOK_EVERY, Meter};
use worker::Worker;

/// Handlers need little, and thousands of threads must fit under a limit on address space.
const STACK_BYTES: usize = 256 * 1024;
const HEADROOM_BYTES: usize = 40 << 20;

pub fn run<P: Protocol>(trial: &Trial, build: Build<P>, placement: &Placement) -> OrHalt<(Outcome, Timing)> {
    let mut philosophers = lifecycle::begin(trial, build)?;
    let n = philosophers.len();
    let start = match trial.length {
        RunLength::Window(span) => span.warmup_ns - span.timed_warmup(),
        RunLength::Requests(_) => 0,
    };
    let (common, pending) = sim::run_until(trial, &mut philosophers, start)?;
    let shared = Shared::new(trial, common, start, placement);
    let (senders, inboxes): (Vec<_>, Vec<_>) = (0..n).map(|_| crossbeam_channel::unbounded()).unzip();
    let meter = thread::scope(|scope| {
        let mut threads = Vec::with_capacity(n);
        for (id, (philosopher, pending)) in philosophers.iter_mut().zip(pending).enumerate() {
            let (worker, ready) =
                (Worker::new(id, &shared, &inboxes[id], &senders, pending), WaitGroup::new());
            let signal = ready.clone();
            let builder = thread::Builder::new().name(format!("philosopher {id}")).stack_size(STACK_BYTES);
            match check_headroom()
                .and_then(|()| builder.spawn_scoped(scope, move || worker.run(philosopher, signal)))
            {
                Ok(handle) => threads.push(handle.thread().clone()),
                Err(cause) => {
                    shared.stop(Err(refusal(id, n, &cause)));
                    break;
                }
            }
            // One at a time, so that the next look at the headroom sees what this one has allocated.
            ready.wait();
        }
        // On a thread of its own, whose scheduling can be changed without touching the caller's.
        let supervisor = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, {
            let (shared, threads) = (&shared, threads.clone());
            move || {
                system::wake_promptly();
                supervise(trial, shared, threads, placement)
            }
        });
        match supervisor {
            Ok(supervisor) => supervisor.join().expect("supervising does not panic"),
            Err(_) => supervise(trial, &shared, threads, placement),
        }
    });
    let (common, accounts, ended) = shared.finish()?;
    Ok((lifecycle::conclude(trial, common, &mut philosophers, ended)?, meter.timing(&accounts)))
}

fn supervise<'a>(
    trial: &Trial,
    shared: &Shared,
    threads: Vec<Thread>,
    placement: &'a Placement,
) -> Meter<'a> {
    let mut meter = Meter::start(placement);
    shared.start(threads);
    while !shared.wait_for_stop(LOOK_EVERY) {
        meter.look();
        if trial.cancel.is_cancelled() {
            shared.stop(Err(Box::new(Halt::Refused(Error::Cancelled))));
        }
    }
    meter.stop();
    shared.dismiss();
    meter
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
    let (number, advice) = (started + 1, "lower --n, raise ulimit -u and -v, or use --engine sim");
    Halt::Refused(Error::Input(format!("the system refused thread {number} of {n} ({cause}); {advice}")))
        .into()
}
