//! The one way in which every engine, and a test, calls a process.

use std::fmt::Debug;

use super::handlers::{Group, Outbox, ProcessId, Protocol, Timer};

/// The arguments of one of the handlers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(u8)] // A tag of its own lets the message stay in registers.
pub enum Event<M> {
    /// The process wants to enter with this group.
    Request(Group),
    /// It has left.
    Exit,
    /// A message has come from this process.
    Message(ProcessId, M),
    /// This timer has run out.
    Timer(Timer),
}

impl<M> Event<M> {
    /// Calls the handler for this event.
    #[inline(always)]
    pub fn dispatch(self, protocol: &mut impl Protocol<Message = M>, out: &mut Outbox<M>) {
        match self {
            Self::Request(group) => protocol.on_request(group, out),
            Self::Exit => protocol.on_exit(out),
            Self::Message(from, message) => protocol.on_message(from, message, out),
            Self::Timer(timer) => protocol.on_timer(timer, out),
        }
    }
}

/// Where a process is in its cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    /// It asks for nothing.
    #[default]
    Thinking,
    /// It has asked for this group.
    Waiting(Group),
    /// It has entered with this group.
    Inside(Group),
}

/// What a handler did that no protocol may do.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("{0}")]
pub struct BrokenRule(pub(crate) String);

impl BrokenRule {
    #[cold]
    #[inline(never)]
    pub(crate) fn out_of_reach(message: impl Debug, to: ProcessId) -> Self {
        Self(format!("sent {message:?} to p{to}, which is out of its reach"))
    }
}

/// A protocol's state, with the phase by which it is held to its cycle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Process<P> {
    /// The state.
    pub protocol: P,
    /// As the events and entries so far have left it.
    pub phase: Phase,
}

impl<P: Protocol> Process<P> {
    /// A process that is thinking.
    pub fn new(protocol: P) -> Self {
        Self { protocol, phase: Phase::Thinking }
    }

    /// Runs one handler, which adds to `out`.
    #[inline(always)]
    pub fn step(&mut self, event: Event<P::Message>, out: &mut Outbox<P::Message>) -> Result<(), BrokenRule> {
        match event {
            Event::Request(group) => self.phase = Phase::Waiting(group),
            Event::Exit => self.phase = Phase::Thinking,
            Event::Message(..) | Event::Timer(_) => {}
        }
        let earlier = out.entries.len();
        event.dispatch(&mut self.protocol, out);
        if out.entries.len() == earlier { Ok(()) } else { self.enter(out.entries.len() - earlier) }
    }

    #[inline(never)]
    fn enter(&mut self, times: usize) -> Result<(), BrokenRule> {
        let (Phase::Waiting(group), 1) = (self.phase, times) else {
            return Err(BrokenRule("entered without a request".into()));
        };
        self.phase = Phase::Inside(group);
        Ok(())
    }
}
