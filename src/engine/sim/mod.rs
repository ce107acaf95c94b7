//! The simulator: one trial on one thread, in virtual time.

mod queue;

use super::common::Common;
use super::driver::{Driver, Due, Wake};
use super::fault::{FaultKind, Halt, OrHalt, catch_panic};
use super::lifecycle::{self, Build};
use super::philosopher::Philosopher;
use super::trial::{Outcome, Trial};
use crate::base::{Error, Nanos};
use crate::protocol::{Outbox, ProcessId, Protocol};
use queue::EventQueue;

const EVENTS_BETWEEN_LOOKS_FOR_CANCEL: usize = 1 << 14;

/// Above this many, philosophers no longer fit in the processor's cache.
const CACHED_PHILOSOPHERS: usize = 4_000;

/// A [`Due`] with its process, in fewer bytes.
#[derive(Default)]
#[repr(u8)]
enum Delivery<M> {
    /// Ends the simulation.
    #[default]
    End,
    Wake {
        to: u32,
        wake: Wake,
    },
    Message {
        to: u32,
        from: u32,
        message: M,
    },
}

struct Simulator<M> {
    queue: EventQueue<Delivery<M>>,
    common: Common,
}

impl<M> Simulator<M> {
    #[inline]
    fn prefetch_next<T>(&self, philosophers: &[T]) {
        match self.queue.peek() {
            Some(Delivery::Message { to, .. }) => prefetch(&philosophers[*to as usize]),
            Some(Delivery::Wake { to, .. }) => {
                prefetch(&philosophers[*to as usize]);
                // Without further clients, a process's stream has its number.
                self.common.streams.get(*to as usize).inspect(|stream| prefetch(*stream));
            }
            _ => {}
        }
    }
}

impl<M> Driver<M> for Simulator<M> {
    #[inline]
    fn now(&self) -> Nanos {
        self.queue.now()
    }

    #[inline]
    fn recently(&self) -> Nanos {
        self.queue.now()
    }

    #[inline]
    fn with_common<T>(&mut self, act: impl FnOnce(&mut Common, Nanos) -> T) -> T {
        act(&mut self.common, self.queue.now())
    }

    #[inline(always)]
    fn post(&mut self, from: ProcessId, to: ProcessId, due: Nanos, message: M) {
        self.queue.push(due, || Delivery::Message { to: to as u32, from: from as u32, message });
    }

    #[inline(always)]
    fn wake(&mut self, process: ProcessId, due: Nanos, wake: Wake) {
        self.queue.push(due, || Delivery::Wake { to: process as u32, wake });
    }
}

pub fn run<P: Protocol>(trial: &Trial, build: Build<P>) -> OrHalt<Outcome> {
    let mut philosophers = lifecycle::begin(trial, build)?;
    let simulator = simulate(trial, &mut philosophers, None)?;
    let now = simulator.now();
    lifecycle::conclude(trial, simulator.common, &mut philosophers, now)
}

/// By process and in order: what is due, and when.
pub type Pending<M> = Vec<Vec<(Nanos, Due<M>)>>;

/// Simulates the time before `end`, for another engine to go on from there.
pub(super) fn run_until<P: Protocol>(
    trial: &Trial,
    philosophers: &mut [Philosopher<P>],
    end: Nanos,
) -> OrHalt<(Common, Pending<P::Message>)> {
    let Simulator { mut queue, common } = simulate(trial, philosophers, Some(end))?;
    let mut pending = Vec::from_iter(philosophers.iter().map(|_| Vec::new()));
    while let Some(delivery) = queue.pop() {
        let (to, due) = match delivery {
            Delivery::Message { to, from, message } => (to, Due::Message(from as ProcessId, message)),
            Delivery::Wake { to, wake } => (to, Due::Wake(wake)),
            Delivery::End => continue,
        };
        pending[to as ProcessId].push((queue.now(), due));
    }
    Ok((common, pending))
}

fn simulate<P: Protocol>(
    trial: &Trial,
    philosophers: &mut [Philosopher<P>],
    end: Option<Nanos>,
) -> OrHalt<Simulator<P::Message>> {
    let mut simulator = Simulator { queue: EventQueue::new(), common: trial.common() };
    let mut out = Outbox::new();
    let mut acting = 0;
    if let Some(end) = end {
        simulator.queue.push(end, || Delivery::End);
    }
    for philosopher in philosophers.iter_mut() {
        philosopher.start(&mut simulator);
    }
    let drained = catch_panic(|| {
        while !trial.cancel.is_cancelled() {
            for _ in 0..EVENTS_BETWEEN_LOOKS_FOR_CANCEL {
                let Some(delivery) = simulator.queue.pop() else { return Ok(()) };
                if philosophers.len() > CACHED_PHILOSOPHERS {
                    simulator.prefetch_next(philosophers);
                }
                match delivery {
                    Delivery::Message { to, from, message } => {
                        acting = to as ProcessId;
                        philosophers[acting].on_message(
                            from as ProcessId,
                            message,
                            &mut simulator,
                            &mut out,
                        )?;
                    }
                    Delivery::Wake { to, wake } => {
                        acting = to as ProcessId;
                        philosophers[acting].on_wake(wake, simulator.now(), &mut simulator, &mut out)?;
                    }
                    Delivery::End => return Ok(()),
                }
            }
        }
        Err(Box::new(Halt::Refused(Error::Cancelled)))
    });
    let now = simulator.now();
    drained
        .map_err(|text| philosophers[acting].fault(FaultKind::Panic, now, format!("panicked: {text}")))??;
    Ok(simulator)
}

/// Has the processor fetch a value from memory while it works on something else.
#[allow(unsafe_code, reason = "stable Rust has no safe prefetch")]
#[inline]
fn prefetch<T>(value: &T) {
    for offset in (0..size_of::<T>()).step_by(64) {
        let _address = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        // SAFETY: a prefetch is only a hint and cannot fault, and every x86-64 processor has it.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}
