//! What a way of waiting has to do, and the threads that it wakes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::Thread;

use super::clock::Clock;
use crate::base::Nanos;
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
    fn set(&self, by: ProcessId, process: ProcessId, due: Nanos, threads: &Threads);

    /// Returns when the alarm is due, and clears it; or when the threads stop. `in_line_since` is
    /// when the philosopher made the request that it waits or holds for.
    fn wait(&self, me: ProcessId, in_line_since: Option<Nanos>, threads: &Threads);
}

pub struct Threads {
    pub clock: Clock,
    pub handles: OnceLock<Vec<Thread>>,
    pub stopped: AtomicBool,
}

impl Threads {
    pub fn new(clock: Clock) -> Self {
        Self { clock, handles: OnceLock::new(), stopped: false.into() }
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Acquire)
    }

    pub fn wake(&self, process: ProcessId) {
        if let Some(threads) = self.handles.get() {
            threads[process].unpark();
        }
    }

    pub fn wake_all(&self) {
        self.handles.get().into_iter().flatten().for_each(Thread::unpark);
    }
}
