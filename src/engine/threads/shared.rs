//! What all threads of a trial share, and how they start and stop together.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::Thread;
use std::time::Duration;

use crossbeam_utils::CachePadded;
use parking_lot::{Condvar, Mutex};

use super::calibration::{Pace, Waiting};
use super::clock::Clock;
use super::parking::Parking;
use super::relay::Relay;
use crate::base::time::Nanos;
use crate::engine::fault::Halt;
use crate::engine::trial::Trial;
use crate::engine::venue::Venue;
use crate::measure::{Recorder, Room, Samples, Window};
use crate::protocol::ProcessId;

/// A way for philosophers to sleep until their next event is due.
///
/// Each philosopher has an alarm: the earliest due time of which it, or a sender, has told. A
/// sender lowers the alarm after its send, and the receiver clears it before it empties its inbox.
/// So a message is either found there or covered by the alarm.
pub trait Alarms: Sync {
    /// Sets up the calling thread, which is the philosopher's.
    fn prepare_thread(&self, me: ProcessId);

    /// Makes sure that `process` wakes by `due`.
    fn set(&self, by: ProcessId, process: ProcessId, due: Nanos, crew: &Crew);

    /// Returns when the alarm is due, and clears it; or when the crew stops. `in_line_since` is
    /// when the philosopher made the request that it waits or holds for.
    fn wait(&self, me: ProcessId, in_line_since: Option<Nanos>, crew: &Crew);
}

pub struct Crew {
    pub clock: Clock,
    threads: OnceLock<Vec<Thread>>,
    stopped: AtomicBool,
}

impl Crew {
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Acquire)
    }

    pub fn wake(&self, process: ProcessId) {
        if let Some(threads) = self.threads.get() {
            threads[process].unpark();
        }
    }

    fn wake_all(&self) {
        self.threads.get().into_iter().flatten().for_each(Thread::unpark);
    }
}

pub struct Errors {
    pub lateness: Recorder,
    pub hold_overshoot: Recorder,
}

/// The time at which the trial drained, or why it did not.
type Ending = Result<Nanos, Box<Halt>>;

pub struct Shared {
    pub crew: Crew,
    pub alarms: Box<dyn Alarms>,
    pub window: Window,
    pub venue: CachePadded<Mutex<Venue>>,
    pub errors: CachePadded<Mutex<Errors>>,
    /// At least the number of messages and timers not yet handled, and 0 exactly when there are
    /// none and no handler runs. That makes the end of a trial, and a deadlock, certain.
    pub outstanding: CachePadded<AtomicU64>,
    ending: Mutex<Option<Ending>>,
    ended: Condvar,
}

impl Shared {
    pub fn new(trial: &Trial, venue: Venue, start: Nanos, pace: &Pace) -> Self {
        let n = trial.network.n();
        Self {
            crew: Crew {
                clock: Clock::new(start, pace.speed),
                threads: OnceLock::new(),
                stopped: AtomicBool::new(false),
            },
            alarms: match pace.waiting {
                Waiting::Clock => Box::new(Relay::new(n, &pace.cores)),
                Waiting::Park => Box::new(Parking::new(n)),
            },
            window: trial.window(),
            venue: Mutex::new(venue).into(),
            errors: Mutex::new(Errors {
                lateness: Recorder::with_histogram(),
                hold_overshoot: Recorder::with_histogram(),
            })
            .into(),
            outstanding: AtomicU64::new(n as u64).into(),
            ending: Mutex::new(None),
            ended: Condvar::new(),
        }
    }

    /// Sets the start far enough ahead for every thread to be waiting for it.
    pub fn start(&self, threads: Vec<Thread>) {
        let lead = Duration::from_micros(500 + 20 * threads.len() as u64);
        self.crew.threads.get_or_init(|| threads);
        self.crew.clock.start_in(lead);
        self.crew.wake_all();
    }

    /// The first ending stands.
    pub fn stop(&self, ending: Ending) {
        self.ending.lock().get_or_insert(ending);
        self.crew.stopped.store(true, Ordering::Release);
        self.ended.notify_one();
    }

    pub fn wait_for_stop(&self, timeout: Duration) -> bool {
        let mut ending = self.ending.lock();
        self.ended.wait_while_for(&mut ending, |ending| ending.is_none(), timeout);
        ending.is_some()
    }

    /// Lets the threads of a stopped trial end.
    pub fn dismiss(&self) {
        self.crew.stopped.store(true, Ordering::Release);
        self.crew.wake_all();
    }

    /// The room, lateness, hold overshoot and the time of the end.
    pub fn finish(self) -> Result<(Room, Samples, Samples, Nanos), Box<Halt>> {
        let ended = self.ending.into_inner().expect("the trial has stopped")?;
        let errors = self.errors.lock();
        let room = self.venue.into_inner().into_inner().room;
        Ok((room, errors.lateness.finish(), errors.hold_overshoot.finish(), ended))
    }
}
