//! A process, and the checker's own record of it.

use crate::base::Nanos;
use crate::engine::steps::Activity;
use crate::protocol::{AnyProtocol, BrokenRule, Phase, Process, ProcessId, Timers};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub id: ProcessId,
    pub process: Process<AnyProtocol>,
    pub requests_made: u32,
    pub timers: Timers,
    /// It moves to a timer's due time when that fires. None until the process reads the time, so
    /// that a timer which is set again and again makes no new states.
    pub clock: Option<Nanos>,
    /// The rule that the process has broken.
    pub breach: Option<BrokenRule>,
    pub has_crashed: bool,
}

impl Node {
    pub fn new(id: ProcessId, protocol: AnyProtocol) -> Self {
        let (process, timers) = (Process::new(protocol), Timers::default());
        Self { id, process, requests_made: 0, timers, clock: None, breach: None, has_crashed: false }
    }

    /// It no longer counts as inside or waiting.
    pub fn crash(&mut self) {
        (self.has_crashed, self.process.phase, self.timers) = (true, Phase::Thinking, Timers::default());
    }

    pub fn activity(&self) -> Activity {
        match self.process.phase {
            _ if self.has_crashed => Activity::Crashed,
            Phase::Thinking => Activity::Thinking,
            Phase::Waiting(group) => Activity::Waiting(group),
            Phase::Inside(group) => Activity::Inside(group),
        }
    }

    pub fn may_ask(&self, requests: u32) -> bool {
        self.process.phase == Phase::Thinking && self.requests_made < requests && !self.has_crashed
    }
}
