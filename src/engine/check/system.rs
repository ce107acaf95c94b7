//! What is checked: processes, the rules that they are held to, and the steps that they can take.

use std::sync::Arc;

use serde::Serialize;

use super::node::Node;
use super::violation::Claims;
use crate::base::Nanos;
use crate::engine::fault::catch_panic;
use crate::model::Network;
use crate::protocol::{
    AnyProtocol, AnyValue, BrokenRule, Event, Group, Outbox, ProcessId, Reach, Resource, Site, Timer,
};

/// What a link between two processes may do to its messages. A link to oneself is always ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Links {
    /// It delivers each, in the order sent.
    #[default]
    Ordered,
    /// It delivers each, in any order.
    Reorder,
    /// It keeps their order, and may lose any.
    Lossy,
}

/// What may go wrong around the algorithm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mishaps {
    pub links: Links,
    pub crashes: usize,
}

/// Where an algorithm is tried.
#[derive(Clone)]
pub struct Instance {
    pub network: Arc<Network>,
    pub groups: u32,
    /// How many requests each process makes.
    pub requests: u32,
    /// Only what the processes are told of it: any hold may take any time.
    pub resource: Resource,
    pub mishaps: Mishaps,
}

impl Instance {
    pub fn link(&self, from: ProcessId, to: ProcessId) -> Links {
        if from == to { Links::Ordered } else { self.mishaps.links }
    }
}

/// One step of a system: a process runs one handler, or crashes, or a link loses its oldest message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Request(ProcessId, Group),
    Exit(ProcessId),
    /// The message at this place on the link. The oldest is at 0.
    Deliver {
        from: ProcessId,
        to: ProcessId,
        place: usize,
    },
    Fire(ProcessId, Timer),
    Lose {
        from: ProcessId,
        to: ProcessId,
    },
    Crash(ProcessId),
}

impl Action {
    pub fn process(self) -> ProcessId {
        match self {
            Self::Request(process, _) | Self::Exit(process) | Self::Deliver { to: process, .. } => process,
            Self::Fire(process, _) | Self::Lose { to: process, .. } | Self::Crash(process) => process,
        }
    }
}

#[derive(Clone)]
pub struct System {
    pub instance: Instance,
    pub start: Vec<Node>,
    pub claims: Claims,
    reach: Reach,
}

impl System {
    /// An error says how building a process panicked.
    pub fn new(
        build: impl Fn(Site) -> AnyProtocol,
        reach: Reach,
        claims: Claims,
        instance: &Instance,
    ) -> Result<Self, String> {
        let Instance { network, groups, resource, .. } = instance;
        let node = |id| Node::new(id, build(Site { resource, ..network.site(id, *groups as usize) }));
        let start = catch_panic(|| (0..instance.network.n()).map(node).collect());
        let start = start.map_err(|text| format!("building a process panicked: {text}"))?;
        Ok(Self { instance: instance.clone(), start, claims, reach })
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

    /// Runs a handler. Its clock shows `earliest` or later. After a breach nothing is sent.
    pub fn apply(&self, node: &mut Node, event: Event<AnyValue>, earliest: Nanos) -> Outbox<AnyValue> {
        let mut out = Outbox::new();
        if node.has_crashed {
            return out;
        }
        node.requests_made += u32::from(matches!(event, Event::Request(_)));
        if let Event::Timer(timer) = event {
            let due = node.timers.remove(timer);
            node.clock = node.clock.and(node.clock.max(due));
        }
        out.now_ns = node.clock.unwrap_or(0).max(earliest);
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
