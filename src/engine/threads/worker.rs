//! One philosopher's thread: it keeps what is not yet due, and handles each event when it is.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::atomic::Ordering;
use std::thread;

use crossbeam_channel::{Receiver, Sender};
use crossbeam_utils::sync::WaitGroup;

use super::shared::Shared;
use super::system;
use crate::base::{NEVER, Nanos};
use crate::engine::common::Common;
use crate::engine::driver::{Driver, Due, Wake};
use crate::engine::fault::{FaultKind, OrHalt, catch_panic};
use crate::engine::philosopher::Philosopher;
use crate::protocol::{Outbox, ProcessId, Protocol};

/// Lateness goes to the shared histogram in batches, so that a message takes no lock.
const LATENESS_BATCH: usize = 64;
/// How often in one turn a thread goes on to what has fallen due during that turn. That is enough
/// for an entry, an exit and a request, and too little to keep others waiting.
const FOLLOW_UPS: usize = 3;
/// How many events' worth is added to the shared count at once.
const CREDIT_BATCH: u64 = 1 << 16;

pub struct Envelope<M> {
    due: Nanos,
    what: Due<M>,
}

pub struct Worker<'a, M> {
    id: ProcessId,
    shared: &'a Shared,
    inbox: &'a Receiver<Envelope<M>>,
    inboxes: &'a [Sender<Envelope<M>>],
    /// In order of due time, and then of arrival, which keeps each link FIFO.
    held: VecDeque<Envelope<M>>,
    wakes: BinaryHeap<Reverse<(Nanos, Wake)>>,
    /// The clock as last read.
    recently: Nanos,
    /// What this thread has added to the count of outstanding events beyond those it has caused.
    credit: u64,
    lateness: Vec<Nanos>,
}

impl<'a, M> Worker<'a, M> {
    pub fn new(
        id: ProcessId,
        shared: &'a Shared,
        inbox: &'a Receiver<Envelope<M>>,
        inboxes: &'a [Sender<Envelope<M>>],
        pending: Vec<(Nanos, Due<M>)>,
    ) -> Self {
        let lateness = Vec::with_capacity(LATENESS_BATCH);
        let mut worker = Self {
            id,
            shared,
            inbox,
            inboxes,
            held: VecDeque::new(),
            wakes: BinaryHeap::new(),
            recently: 0,
            credit: 1,
            lateness,
        };
        for (due, event) in pending {
            match event {
                what @ Due::Message(..) => {
                    worker.count_new_event();
                    worker.held.push_back(Envelope { due, what });
                }
                Due::Wake(wake) => worker.wake(id, due, wake),
            }
        }
        worker
    }

    pub fn run<P: Protocol<Message = M>>(mut self, philosopher: &mut Philosopher<P>, ready: WaitGroup) {
        let Shared { threads, alarms, .. } = self.shared;
        alarms.prepare_thread(self.id);
        self.prepare_to_wait();
        let cpu_before = system::cpu_time();
        drop(ready);
        while !threads.clock.is_started() {
            thread::park();
        }
        let mut out = Outbox::new();
        let ran = catch_panic(|| {
            loop {
                alarms.wait(self.id, philosopher.in_line_since(), threads);
                if threads.is_stopped() {
                    return Ok(());
                }
                self.handle_what_is_due(philosopher, &mut out)?;
                self.prepare_to_wait();
            }
        });
        self.shared
            .accounts
            .lock()
            .add_cpu_time(system::cpu_time().zip(cpu_before).map(|(now, then)| now - then));
        match ran {
            Ok(Ok(())) => self.report_lateness(),
            Ok(Err(halt)) => self.shared.stop(Err(halt)),
            Err(text) => self.shared.stop(Err(philosopher.fault(
                FaultKind::Panic,
                self.now(),
                format!("panicked: {text}"),
            ))),
        }
    }

    fn handle_what_is_due<P: Protocol<Message = M>>(
        &mut self,
        philosopher: &mut Philosopher<P>,
        out: &mut Outbox<M>,
    ) -> OrHalt<()> {
        for envelope in self.inbox.try_iter() {
            match self.held.back() {
                Some(last) if last.due > envelope.due => {
                    self.held.insert(self.held.partition_point(|held| held.due <= envelope.due), envelope);
                }
                _ => self.held.push_back(envelope),
            }
        }
        let (mut now, mut follow_ups) = (self.now(), 0);
        // Nothing has been handled since `now` was read.
        let mut is_fresh = true;
        while self.next_due() <= now {
            let due = self.next_due();
            let counts = self.shared.window.contains(due);
            let lateness = |worker: &Self| if is_fresh { now } else { worker.now() } - due;
            self.recently = self.recently.max(now);
            if let Some(&Reverse((_, wake))) = self.wakes.peek().filter(|next| next.0.0 == due) {
                self.wakes.pop();
                if wake == Wake::Timer {
                    self.count_new_event();
                }
                let ends_hold = wake == Wake::Cycle && philosopher.is_holding();
                let overshoot = (counts && ends_hold).then(|| lateness(self));
                philosopher.on_wake(wake, due, self, out)?;
                if let Some(overshoot) = overshoot {
                    self.shared.accounts.lock().hold_overshoot.record(overshoot);
                }
            } else if let Some(Envelope { what, .. }) = self.held.pop_front() {
                match what {
                    Due::Wake(wake) => philosopher.on_wake(wake, due, self, out)?,
                    Due::Message(from, message) => {
                        if counts && from != self.id {
                            self.lateness.push(lateness(self));
                        }
                        philosopher.on_message(from, message, self, out)?;
                    }
                }
            }
            self.credit += 1;
            is_fresh = self.next_due() > now && follow_ups < FOLLOW_UPS;
            if is_fresh {
                (now, follow_ups) = (self.now(), follow_ups + 1);
            }
        }
        Ok(())
    }

    fn next_due(&self) -> Nanos {
        self.held
            .front()
            .map_or(NEVER, |envelope| envelope.due)
            .min(self.wakes.peek().map_or(NEVER, |Reverse((due, _))| *due))
    }

    fn prepare_to_wait(&mut self) {
        let Shared { threads, alarms, outstanding, .. } = self.shared;
        alarms.set(self.id, self.id, self.next_due(), threads);
        let credit = std::mem::take(&mut self.credit);
        if credit > 0 && outstanding.fetch_sub(credit, Ordering::AcqRel) == credit {
            // A timer that has fired meanwhile was counted before it stopped running.
            let common = self.shared.common.lock();
            if !common.awaits_timer() && outstanding.load(Ordering::Acquire) == 0 {
                self.shared.stop(Ok(self.now()));
            }
        }
        if self.lateness.len() >= LATENESS_BATCH {
            self.report_lateness();
        }
    }

    fn report_lateness(&mut self) {
        let mut accounts = self.shared.accounts.lock();
        self.lateness.drain(..).for_each(|lateness| accounts.lateness.record(lateness));
    }

    #[inline(always)]
    fn send(&mut self, to: ProcessId, due: Nanos, what: Due<M>) {
        self.count_new_event();
        assert!(self.inboxes[to].send(Envelope { due, what }).is_ok(), "inboxes outlive the threads");
        self.shared.alarms.set(self.id, to, due, &self.shared.threads);
    }

    /// Must come before the event can be handled, or the count could touch 0 too soon.
    fn count_new_event(&mut self) {
        if self.credit == 0 {
            self.shared.outstanding.fetch_add(CREDIT_BATCH, Ordering::AcqRel);
            self.credit = CREDIT_BATCH;
        }
        self.credit -= 1;
    }
}

impl<M> Driver<M> for Worker<'_, M> {
    fn now(&self) -> Nanos {
        self.shared.threads.clock.now()
    }

    fn recently(&self) -> Nanos {
        self.recently
    }

    fn with_common<T>(&mut self, act: impl FnOnce(&mut Common, Nanos) -> T) -> T {
        let mut common = self.shared.common.lock();
        self.recently = self.now();
        act(&mut common, self.recently)
    }

    #[inline(always)]
    fn post(&mut self, from: ProcessId, to: ProcessId, due: Nanos, message: M) {
        self.send(to, due, Due::Message(from, message));
    }

    /// A protocol's timer is counted only once it fires, so that no trial waits for one in vain.
    fn wake(&mut self, process: ProcessId, due: Nanos, wake: Wake) {
        if process != self.id {
            return self.send(process, due, Due::Wake(wake));
        }
        if wake != Wake::Timer {
            self.count_new_event();
        }
        self.wakes.push(Reverse((due, wake)));
    }
}
