//! What all threads of a trial share, and how they start and stop together.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::Thread;
use std::time::Duration;

use crossbeam_utils::CachePadded;
use parking_lot::{Condvar, Mutex};

use super::alarms::{Alarms, Threads};
use super::clock::Clock;
use super::parking::Parking;
use super::placement::{Placement, Waiting};
use super::relay::Relay;
use super::timing::Accounts;
use crate::base::{MICROSECOND, Nanos};
use crate::engine::common::Common;
use crate::engine::fault::OrHalt;
use crate::engine::trial::Trial;
use crate::measure::Window;

/// The time at which the trial drained, or why it did not.
type Ending = OrHalt<Nanos>;

pub struct Shared {
    pub threads: Threads,
    pub alarms: Box<dyn Alarms>,
    pub window: Window,
    pub common: CachePadded<Mutex<Common>>,
    pub accounts: CachePadded<Mutex<Accounts>>,
    /// At least the number of messages and wakes not yet handled, and 0 exactly when there are
    /// none and no handler runs. That makes the end of a trial, and a deadlock, certain.
    pub outstanding: CachePadded<AtomicU64>,
    ending: Mutex<Option<Ending>>,
    ended: Condvar,
}

impl Shared {
    pub fn new(trial: &Trial, common: Common, start: Nanos, placement: &Placement) -> Self {
        let n = trial.network.n();
        Self {
            threads: Threads::new(Clock::new(start, placement.speed)),
            alarms: match placement.waiting {
                Waiting::Clock => Box::new(Relay::new(n, &placement.cores)),
                Waiting::Park | Waiting::Auto => Box::new(Parking::new(n)),
            },
            window: trial.window(),
            common: Mutex::new(common).into(),
            accounts: Mutex::new(Accounts::new()).into(),
            outstanding: AtomicU64::new(n as u64).into(),
            ending: Mutex::new(None),
            ended: Condvar::new(),
        }
    }

    /// Sets the start far enough ahead for every thread to be waiting for it.
    pub fn start(&self, threads: Vec<Thread>) {
        let lead = (500 + 20 * threads.len() as Nanos) * MICROSECOND;
        self.threads.handles.get_or_init(|| threads);
        self.threads.clock.start_in(lead);
        self.threads.wake_all();
    }

    /// The first ending stands.
    pub fn stop(&self, ending: Ending) {
        self.ending.lock().get_or_insert(ending);
        self.threads.stopped.store(true, Ordering::Release);
        self.ended.notify_one();
    }

    pub fn wait_for_stop(&self, timeout: Duration) -> bool {
        let mut ending = self.ending.lock();
        self.ended.wait_while_for(&mut ending, |ending| ending.is_none(), timeout);
        ending.is_some()
    }

    /// Lets the threads of a stopped trial end.
    pub fn dismiss(&self) {
        self.threads.stopped.store(true, Ordering::Release);
        self.threads.wake_all();
    }

    /// With the time of the end.
    pub fn finish(self) -> OrHalt<(Common, Accounts, Nanos)> {
        let ended = self.ending.into_inner().expect("the trial has stopped")?;
        Ok((self.common.into_inner().into_inner(), self.accounts.into_inner().into_inner(), ended))
    }
}
