//! What is checked: processes, the rules that they are held to, and the steps that they can take.

use std::sync::Arc;

use super::erased::{Handler, Input, Opaque, Process};
use crate::engine::fault::catch_panic;
use crate::network::{Network, Site};
use crate::protocol::{Group, Outbox, ProcessId, Reach};

/// An algorithm, as the checker needs it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub build: &'a (dyn Fn(Site) -> Process + Sync),
    pub reach: Reach,
}

impl Subject<'_> {
    /// Whether two settings give the same system, as two shapes do for an algorithm that ignores them.
    pub fn is_alike_in(self, one: &Setting, other: &Setting) -> bool {
        let (Ok(one), Ok(other)) = (System::new(self, one), System::new(self, other)) else { return false };
        let same_reach = |from| (0..one.n()).all(|to| one.reaches(from, to) == other.reaches(from, to));
        let load = |system: &System| (system.setting.groups, system.setting.requests);
        load(&one) == load(&other) && one.start == other.start && (0..one.n()).all(same_reach)
    }
}

/// Where an algorithm is tried.
#[derive(Clone)]
pub struct Setting {
    pub network: Arc<Network>,
    pub groups: u32,
    /// How many requests each process makes.
    pub requests: u32,
}

/// One step of a system: a process runs one handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Request(ProcessId, Group),
    Exit(ProcessId),
    /// The oldest message on a link arrives.
    Deliver {
        from: ProcessId,
        to: ProcessId,
    },
}

impl Step {
    pub fn process(self) -> ProcessId {
        match self {
            Self::Request(process, _) | Self::Exit(process) | Self::Deliver { to: process, .. } => process,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    Thinking,
    Waiting(Group),
    Inside(Group),
}

/// A process, and the checker's own record of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Seat {
    pub id: ProcessId,
    pub state: Opaque,
    pub phase: Phase,
    pub requests_made: u32,
    /// The rule that the process has broken.
    pub breach: Option<String>,
}

#[derive(Clone)]
pub struct System {
    pub setting: Setting,
    pub start: Vec<Seat>,
    reach: Reach,
    handler: Handler,
}

impl System {
    /// An error says how building a process panicked.
    pub fn new(subject: Subject, setting: &Setting) -> Result<Self, String> {
        let network = &*setting.network;
        let build = |id| (subject.build)(Site { network, id, groups: setting.groups as usize });
        let processes: Vec<Process> = catch_panic(|| (0..network.n()).map(build).collect())
            .map_err(|text| format!("building a process panicked: {text}"))?;
        let handler = processes[0].handler;
        let seat = |(id, Process { state, .. })| Seat {
            id,
            state,
            phase: Phase::Thinking,
            requests_made: 0,
            breach: None,
        };
        let start = processes.into_iter().enumerate().map(seat).collect();
        Ok(Self { setting: setting.clone(), start, reach: subject.reach, handler })
    }

    pub fn n(&self) -> usize {
        self.start.len()
    }

    /// Runs a handler. After a breach nothing is sent.
    pub fn apply(&self, seat: &mut Seat, input: &Input) -> Outbox<Opaque> {
        self.apply_by_the_rules(seat, input).unwrap_or_else(|breach| {
            seat.breach = Some(breach);
            Outbox::new()
        })
    }

    fn apply_by_the_rules(&self, seat: &mut Seat, input: &Input) -> Result<Outbox<Opaque>, String> {
        match input {
            Input::Request(group) => {
                seat.phase = Phase::Waiting(*group);
                seat.requests_made += 1;
            }
            Input::Exit => seat.phase = Phase::Thinking,
            Input::Message { .. } => {}
        }
        let out = catch_panic(|| (self.handler)(&mut seat.state, input))
            .map_err(|text| format!("panicked: {text}"))?;
        for _ in &out.entries {
            let Phase::Waiting(group) = seat.phase else { return Err("entered without a request".into()) };
            seat.phase = Phase::Inside(group);
        }
        match out.sends.iter().find(|(to, _)| !self.reaches(seat.id, *to)) {
            Some((to, message)) => Err(format!("sent {message:?} to p{to}, which is out of its reach")),
            None => Ok(out),
        }
    }

    fn reaches(&self, from: ProcessId, to: ProcessId) -> bool {
        match self.reach {
            Reach::Everyone => to < self.n(),
            Reach::TreeNeighbours => to == from || self.setting.network.tree().neighbours(from).contains(&to),
        }
    }
}
