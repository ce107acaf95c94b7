//! The simulator: one trial on one thread, in virtual time.

mod agenda;

use super::fault::{FaultKind, Halt, catch_panic};
use super::philosopher::{Philosopher, Stage};
use super::trial::{Outcome, Trial};
use super::venue::Venue;
use crate::base::interrupt;
use crate::base::time::Nanos;
use crate::network::Site;
use crate::protocol::{Outbox, ProcessId, Protocol};
use agenda::Agenda;

const EVENTS_BETWEEN_LOOKS_FOR_CTRL_C: usize = 1 << 14;

/// Above this many, philosophers no longer fit in the processor's cache.
const CACHED_PHILOSOPHERS: usize = 4_000;

struct Event<M> {
    to: u32,
    from: u32,
    /// None for a timer.
    message: Option<M>,
}

struct World<M> {
    agenda: Agenda<Event<M>>,
    venue: Venue,
}

impl<M> Stage<M> for World<M> {
    #[inline]
    fn now(&self) -> Nanos {
        self.agenda.now()
    }

    #[inline]
    fn in_venue<T>(&mut self, act: impl FnOnce(&mut Venue, Nanos) -> T) -> T {
        act(&mut self.venue, self.agenda.now())
    }

    #[inline]
    fn post(&mut self, from: ProcessId, to: ProcessId, due: Nanos, message: M) {
        self.agenda.push(due, Event { to: to as u32, from: from as u32, message: Some(message) });
    }

    fn set_timer(&mut self, process: ProcessId, due: Nanos) {
        self.agenda.push(due, Event { to: process as u32, from: process as u32, message: None });
    }
}

pub fn run<P: Protocol>(trial: &Trial, build: &dyn Fn(Site) -> P) -> Result<Outcome, Box<Halt>> {
    let mut philosophers = trial.philosophers(build)?;
    let world = simulate(trial, &mut philosophers, None)?;
    let now = world.now();
    Trial::conclude(world.venue.room, &mut philosophers, now)
}

/// By process and in order: when each event is due, and the sender and message unless it is a timer.
pub type Pending<M> = Vec<Vec<(Nanos, Option<(ProcessId, M)>)>>;

/// Simulates the time before `end`, for another engine to go on from there.
pub(super) fn run_until<P: Protocol>(
    trial: &Trial,
    philosophers: &mut [Philosopher<P>],
    end: Nanos,
) -> Result<(Venue, Pending<P::Message>), Box<Halt>> {
    let World { mut agenda, venue } = simulate(trial, philosophers, Some(end))?;
    let mut pending = vec![Vec::new(); philosophers.len()];
    while let Some(Event { to, from, message }) = agenda.pop() {
        pending[to as ProcessId].push((agenda.now(), message.map(|message| (from as ProcessId, message))));
    }
    Ok((venue, pending))
}

fn simulate<P: Protocol>(
    trial: &Trial,
    philosophers: &mut [Philosopher<P>],
    end: Option<Nanos>,
) -> Result<World<P::Message>, Box<Halt>> {
    let mut world = World { agenda: Agenda::new(), venue: trial.venue() };
    let mut out = Outbox::new();
    let mut acting = 0;
    // The end is a timer for nobody, so that no other event pays for a look at the time.
    if let Some(end) = end {
        world.set_timer(philosophers.len(), end);
    }
    for philosopher in philosophers.iter_mut() {
        philosopher.start(&mut world);
    }
    let drained = catch_panic(|| {
        while !interrupt::requested() {
            for _ in 0..EVENTS_BETWEEN_LOOKS_FOR_CTRL_C {
                let Some(Event { to, from, message }) = world.agenda.pop() else { return Ok(()) };
                acting = to as ProcessId;
                if philosophers.len() > CACHED_PHILOSOPHERS
                    && let Some(next) =
                        world.agenda.glimpse().and_then(|next| philosophers.get(next.to as ProcessId))
                {
                    prefetch(next);
                }
                let Some(philosopher) = philosophers.get_mut(acting) else { return Ok(()) };
                match message {
                    Some(message) => {
                        philosopher.on_message(from as ProcessId, message, &mut world, &mut out)?
                    }
                    None => philosopher.on_timer(&mut world, &mut out)?,
                }
            }
        }
        Err(Box::new(Halt::Interrupted))
    });
    let now = world.now();
    drained
        .map_err(|text| philosophers[acting].fault(FaultKind::Panic, now, format!("panicked: {text}")))??;
    Ok(world)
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
