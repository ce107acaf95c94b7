//! The `park` way of waiting: each philosopher sleeps on a timer of its own. It needs no core to
//! itself, so it suits a busy machine.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;

use crossbeam_utils::CachePadded;

use super::alarms::{Alarms, Threads};
use super::system;
use crate::base::{NEVER, Nanos};
use crate::protocol::ProcessId;

pub struct Parking {
    alarms: Vec<CachePadded<AtomicU64>>,
}

impl Parking {
    pub fn new(n: usize) -> Self {
        Self { alarms: (0..n).map(|_| AtomicU64::new(NEVER).into()).collect() }
    }
}

impl Alarms for Parking {
    fn prepare_thread(&self, _: ProcessId) {
        system::wake_promptly();
    }

    fn set(&self, by: ProcessId, process: ProcessId, due: Nanos, threads: &Threads) {
        if due < self.alarms[process].fetch_min(due, SeqCst) && by != process {
            threads.wake(process);
        }
    }

    fn wait(&self, me: ProcessId, _: Option<Nanos>, threads: &Threads) {
        while !threads.is_stopped() {
            let due = self.alarms[me].load(SeqCst);
            if threads.clock.has_reached(due) {
                self.alarms[me].swap(NEVER, SeqCst);
                return;
            }
            match due {
                NEVER => thread::park(),
                _ => thread::park_timeout(threads.clock.until(due)),
            }
        }
    }
}
