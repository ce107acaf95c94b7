//! What is checked: processes, the rules that they are held to, and the steps that they can take.

use std::sync::Arc;

use crate::base::Nanos;
use crate::engine::fault::catch_panic;
use crate::model::Network;
use crate::protocol::{
    AnyProtocol, AnyValue, BrokenRule, Event, Group, Outbox, Process, ProcessId, Reach, Site, Timer, Timers,
};

/// Where an algorithm is tried.
#[derive(Clone)]
pub struct Instance {
    pub network: Arc<Network>,
    pub groups: u32,
    /// How many requests each process makes.
    pub requests: u32,
}

/// One step of a system: a process runs one handler. A link delivers its oldest message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Request(ProcessId, Group),
    Exit(ProcessId),
    Deliver { from: ProcessId, to: ProcessId },
    Fire(ProcessId, Timer),
}

impl Step {
    pub fn process(self) -> ProcessId {
        match self {
            Self::Request(process, _) | Self::Exit(process) | Self::Deliver { to: process, .. } => process,
            Self::Fire(process, _) => process,
        }
    }
}

/// A process, and the checker's own record of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub id: ProcessId,
    pub process: Process<AnyProtocol>,
    pub requests_made: u32,
    pub timers: Timers,
    /// It moves to a timer's due time when that fires. None until the process reads the time, so
    /// that a timer which is set again and again makes no new states.
    clock: Option<Nanos>,
    /// The rule that the process has broken.
    pub breach: Option<BrokenRule>,
}

#[derive(Clone)]
pub struct System {
    pub instance: Instance,
    pub start: Vec<Node>,
    reach: Reach,
}

impl System {
    /// An error says how building a process panicked.
    pub fn new(
        build: impl Fn(Site) -> AnyProtocol,
        reach: Reach,
        instance: &Instance,
    ) -> Result<Self, String> {
        let build = |id| Process::new(build(instance.network.site(id, instance.groups as usize)));
        let node = |id| Node {
            id,
            process: build(id),
            requests_made: 0,
            timers: Timers::default(),
            clock: None,
            breach: None,
        };
        let start = catch_panic(|| (0..instance.network.n()).map(node).collect());
        let start = start.map_err(|text| format!("building a process panicked: {text}"))?;
        Ok(Self { instance: instance.clone(), start, reach })
    }

    /// Two shapes give the same system for an algorithm that ignores them.
    pub fn is_like(&self, other: &Self) -> bool {
        let same_reach = |from| (0..self.n()).all(|to| self.reaches(from, to) == other.reaches(from, to));
        let load = |system: &Self| (system.instance.groups, system.instance.requests);
        load(self) == load(other) && self.start == other.start && (0..self.n()).all(same_reach)
    }

    pub fn n(&self) -> usize {
        self.start.len()
    }

    /// Runs a handler. After a breach nothing is sent.
    pub fn apply(&self, node: &mut Node, event: Event<AnyValue>) -> Outbox<AnyValue> {
        let mut out = Outbox::new();
        node.requests_made += u32::from(matches!(event, Event::Request(_)));
        if let Event::Timer(timer) = event {
            let due = node.timers.remove(timer);
            node.clock = node.clock.and(node.clock.max(due));
        }
        out.now_ns = node.clock.unwrap_or(0);
        let stepped = catch_panic(|| node.process.step(event, &mut out));
        node.clock = node.clock.or(out.has_read_time.get().then_some(0));
        out.timers.iter().for_each(|change| _ = node.timers.change(*change, out.now_ns));
        let stray = out.sends.iter().find(|(to, _)| !self.reaches(node.id, *to));
        let broken = stepped.map_or_else(|text| Some(BrokenRule(format!("panicked: {text}"))), Result::err);
        node.breach = broken.or(stray.map(|(to, message)| BrokenRule::out_of_reach(message, *to)));
        if node.breach.is_some() { Outbox::new() } else { out }
    }

    fn reaches(&self, from: ProcessId, to: ProcessId) -> bool {
        match self.reach {
            Reach::Everyone => to < self.n(),
            Reach::Coordinator => {
                let coordinator = self.instance.network.coordinator();
                to == from || to == coordinator || from == coordinator && to < self.n()
            }
            Reach::TreeNeighbours => {
                to == from || self.instance.network.tree().neighbours(from).contains(&to)
            }
        }
    }
}
