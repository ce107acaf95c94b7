//! The handlers that an algorithm implements, and what they can do.

use std::cell::Cell;
use std::fmt::Debug;
use std::hash::Hash;
use std::time::Duration;

/// A process, from 0 to n - 1.
pub type ProcessId = usize;

/// A group: Joung's forum, Madenur and Mittal's type.
pub type Group = u32;

/// Tells a process's timers apart. The protocol chooses the numbers.
pub type Timer = u32;

/// One process of a group mutual exclusion algorithm.
///
/// An engine calls one handler at a time, and then carries out what the handler put in the
/// [`Outbox`]. A process lives in a cycle: [`on_request`](Self::on_request), one
/// [`Outbox::enter`] in that handler or a later one, [`on_exit`](Self::on_exit). Messages come
/// at any point of the cycle, also while the process is inside. They are never lost, and those
/// from one sender come in the order sent.
///
/// Handlers must depend on nothing but their state and their arguments, and messages must cease
/// once nobody asks for anything, unless a timer sends them.
pub trait Protocol: Clone + Eq + Hash + Debug + Send + Sync + 'static {
    /// What the processes send to each other.
    type Message: Clone + Eq + Hash + Debug + Send + Sync + 'static;

    /// This process now wants to enter with `group`.
    fn on_request(&mut self, group: Group, out: &mut Outbox<Self::Message>);

    /// This process has left its critical section.
    fn on_exit(&mut self, out: &mut Outbox<Self::Message>);

    /// A message has come from the process `from`.
    fn on_message(&mut self, from: ProcessId, message: Self::Message, out: &mut Outbox<Self::Message>);

    /// A timer of [`Outbox::set_timer`] has run out.
    fn on_timer(&mut self, _timer: Timer, _out: &mut Outbox<Self::Message>) {}

    /// How many numbers a message carries. Its size is a byte for its kind and 4 for each number.
    fn numbers_in(&self, message: &Self::Message) -> usize;
}

/// Collects what a handler wants done.
#[derive(Debug)]
pub struct Outbox<M> {
    pub(crate) sends: Vec<(ProcessId, M)>,
    /// A list, so that an engine sees it when a handler enters twice.
    pub(crate) entries: Vec<Role>,
    pub(crate) timers: Vec<(Timer, Option<Duration>)>,
    pub(crate) now_ns: u64,
    /// The checker keeps time only for those who read it.
    pub(crate) has_read_time: Cell<bool>,
}

/// The capacity in which a process enters, if its algorithm tells any apart.
pub type Role = Option<&'static str>;

impl<M> Default for Outbox<M> {
    fn default() -> Self {
        Self::at(Duration::ZERO)
    }
}

impl<M> Outbox<M> {
    /// An empty one, to call a handler with in a test.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, at this time.
    pub fn at(now: Duration) -> Self {
        let (sends, entries, timers, has_read_time) = Default::default();
        Self { sends, entries, timers, now_ns: now.as_nanos() as u64, has_read_time }
    }

    /// The time since the trial began, on one clock for all processes. In the checker it is a
    /// process's own: a timer that fires moves it on, and in a search nothing else does.
    pub fn now(&self) -> Duration {
        self.has_read_time.set(true);
        Duration::from_nanos(self.now_ns)
    }

    /// Has [`Protocol::on_timer`] called once, after this long. It replaces a timer of that number.
    /// Timers stop when every process has made its last request and left.
    pub fn set_timer(&mut self, timer: Timer, after: Duration) {
        self.timers.push((timer, Some(after)));
    }

    /// Stops a timer, if it is running.
    pub fn cancel_timer(&mut self, timer: Timer) {
        self.timers.push((timer, None));
    }

    /// The timers set so far, and with `None` those cancelled.
    pub fn timers(&self) -> &[(Timer, Option<Duration>)] {
        &self.timers
    }

    /// The messages so far, each after its receiver.
    pub fn sent(&self) -> &[(ProcessId, M)] {
        &self.sends
    }

    /// The role of each entry so far.
    pub fn entries(&self) -> &[Role] {
        &self.entries
    }

    /// Runs a handler of an inner protocol. Its entries and timers count as ours, and its messages go out in `envelope`.
    pub fn wrap<I>(&mut self, envelope: impl Fn(I) -> M, handler: impl FnOnce(&mut Outbox<I>)) {
        let mut inner = Outbox { now_ns: self.now_ns, ..Outbox::new() };
        handler(&mut inner);
        self.has_read_time.update(|read| read || inner.has_read_time.get());
        self.timers.append(&mut inner.timers);
        self.entries.append(&mut inner.entries);
        self.sends.extend(inner.sends.into_iter().map(|(to, message)| (to, envelope(message))));
    }

    /// Sends a message. One to oneself arrives without delay, and is not counted.
    #[inline]
    pub fn send(&mut self, to: ProcessId, message: M) {
        self.sends.push((to, message));
    }

    /// Enters the critical section that this process has asked for.
    pub fn enter(&mut self) {
        self.entries.push(None);
    }

    /// Enters in a role, such as `captain`. Waits are also reported by role.
    pub fn enter_as(&mut self, role: &'static str) {
        self.entries.push(Some(role));
    }
}

/// Everyone but `me`.
pub fn others(me: ProcessId, n: usize) -> impl Iterator<Item = ProcessId> {
    (0..me).chain(me + 1..n)
}
