//! What a timed engine gives a philosopher.

use super::common::Common;
use crate::base::Nanos;
use crate::protocol::ProcessId;

/// Why a philosopher wants to be woken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wake {
    /// One of its outages begins or ends. That comes before all else that is due with it.
    Outage,
    /// Its thought or its hold ends.
    Cycle,
    /// Another client has picked it to await the next request.
    Picked,
    /// It has received the first message of its inbox.
    Received,
    /// A timer of its protocol is due, unless that was cancelled. No trial waits for this alone.
    Timer,
}

/// With a tag of its own. One that is hidden in the message's has that copied in odd pieces, which
/// stalls the processor.
#[repr(u8)]
pub enum Due<M> {
    Message(ProcessId, M),
    Wake(Wake),
}

pub trait Driver<M> {
    fn now(&self) -> Nanos;

    /// The time as last read, which costs nothing.
    fn recently(&self) -> Nanos;

    /// Gives sole access to what is shared, with the time as read under that access.
    fn with_common<T>(&mut self, act: impl FnOnce(&mut Common, Nanos) -> T) -> T;

    fn post(&mut self, from: ProcessId, to: ProcessId, due: Nanos, message: M);

    fn wake(&mut self, process: ProcessId, due: Nanos, wake: Wake);
}
