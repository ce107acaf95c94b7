//! The steps of a run, as data and in words. The checker and `show` both tell a run this way.

use std::fmt::{self, Debug};

use serde::Serialize;

use crate::base::{Nanos, printable, rounded, shortened};
use crate::model::Names;
use crate::protocol::{Group, Outbox, ProcessId, Role, Timer};

const LONGEST_MESSAGE: usize = 200;

/// One step of a run: what happened to a process, and what its handler did. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// When. None in the checker, where only the order counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_ns: Option<u64>,
    /// To whom it happened.
    pub process: ProcessId,
    /// What happened.
    #[serde(flatten)]
    pub event: StepEvent,
    /// Whether the process entered.
    pub enters: bool,
    /// In which role.
    pub role: Role,
    /// When the hold of that entry began, if it had to wait for a switch or a slot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ns: Option<u64>,
    /// The timers that it set or cancelled.
    pub timers: Vec<TimerChange>,
    /// The messages that it sent.
    pub sends: Vec<Transmission>,
}

/// What a step begins with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepEvent {
    /// The process asks to enter.
    Request {
        /// With this group.
        group: Group,
    },
    /// It leaves.
    Exit,
    /// A message reaches it.
    Receive(Transmission),
    /// A timer runs out.
    Timer {
        /// Its number.
        timer: Timer,
    },
    /// The link loses a message for it.
    Lose(Transmission),
    /// It crashes.
    Crash,
    /// It does nothing for a while.
    Pause {
        /// How long.
        length_ns: u64,
    },
    /// Its messages, both ways, are held for a while.
    Isolate {
        /// How long.
        length_ns: u64,
    },
    /// A message finds it crashed.
    Discard(Transmission),
}

/// One message from one process to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Transmission {
    /// Messages are numbered in the order sent, so this pairs a sending with its arrival.
    pub id: u64,
    /// The sender.
    pub from: ProcessId,
    /// The receiver.
    pub to: ProcessId,
    /// Its content, as the algorithm prints it.
    pub message: String,
}

/// A timer that a handler set or cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TimerChange {
    /// Its number.
    pub timer: Timer,
    /// None cancels it.
    pub after_ns: Option<u64>,
}

impl Transmission {
    pub(crate) fn new(id: u64, from: ProcessId, to: ProcessId, message: &dyn Debug) -> Self {
        Self { id, from, to, message: format!("{message:?}") }
    }

    /// The content, fit for one line.
    pub(crate) fn label(&self) -> String {
        printable(&shortened(&self.message, LONGEST_MESSAGE))
    }
}

impl StepEvent {
    /// For a label that stands beside the process.
    pub(crate) fn caption(&self, names: &Names) -> String {
        match self {
            Self::Request { group } => format!("asks for group {}", printable(&names.group(*group))),
            Self::Exit => "leaves".into(),
            Self::Timer { timer } => format!("timer {timer} fires"),
            Self::Crash => "crashes".into(),
            Self::Pause { length_ns } => format!("pauses for {}", rounded(*length_ns as f64)),
            Self::Isolate { length_ns } => format!("is cut off for {}", rounded(*length_ns as f64)),
            Self::Receive(it) => it.label(),
            Self::Lose(it) => format!("lost: {}", it.label()),
            Self::Discard(it) => format!("never handled: {}", it.label()),
        }
    }

    /// The message whose way ends here.
    pub(crate) fn message(&self) -> Option<&Transmission> {
        match self {
            Self::Receive(it) | Self::Lose(it) | Self::Discard(it) => Some(it),
            _ => None,
        }
    }
}

/// Its own name, or else as in `p3`.
pub fn process_name(names: &Names, process: ProcessId) -> String {
    names.processes.get(process).map_or_else(|| format!("p{process}"), |name| printable(name))
}

impl Step {
    /// The messages of `out` are numbered from `first_id` on.
    pub(crate) fn new(process: ProcessId, event: StepEvent, out: &Outbox<impl Debug>, first_id: u64) -> Self {
        let change = |&(timer, after): &(Timer, Option<std::time::Duration>)| TimerChange {
            timer,
            after_ns: after.map(|it| it.as_nanos().try_into().unwrap_or(Nanos::MAX)),
        };
        let sends =
            (first_id..).zip(&out.sends).map(|(id, (to, it))| Transmission::new(id, process, *to, it));
        Self {
            at_ns: None,
            process,
            event,
            enters: !out.entries.is_empty(),
            role: out.entries.first().copied().flatten(),
            start_ns: None,
            timers: out.timers.iter().map(change).collect(),
            sends: sends.collect(),
        }
    }

    /// What the handler did, but for its messages.
    pub(crate) fn effects(&self) -> Vec<String> {
        let role = self.role.map(|role| format!(" as {}", printable(role))).unwrap_or_default();
        let delay = self.start_ns.zip(self.at_ns).map(|(start, now)| rounded((start - now) as f64));
        let delay = delay.map(|delay| format!(", and holds {delay} later")).unwrap_or_default();
        let change = |TimerChange { timer, after_ns }: &TimerChange| match (after_ns, self.at_ns) {
            (None, _) => format!("cancels timer {timer}"),
            (Some(_), None) => format!("sets timer {timer}"),
            (Some(after), Some(_)) => format!("sets timer {timer} to {}", rounded(*after as f64)),
        };
        let entry = self.enters.then(|| format!("enters{role}{delay}"));
        entry.into_iter().chain(self.timers.iter().map(change)).collect()
    }

    pub(crate) fn sentence(&self, names: &Names) -> String {
        let name = |process| process_name(names, process);
        let who = name(self.process);
        let mut clauses = vec![match &self.event {
            StepEvent::Receive(it) => format!("{who} receives {} from {}", it.label(), name(it.from)),
            StepEvent::Timer { timer } => format!("{who}'s timer {timer} fires"),
            StepEvent::Lose(it) => format!("{} from {} to {who} is lost", it.label(), name(it.from)),
            StepEvent::Discard(it) => format!("{} from {} finds {who} crashed", it.label(), name(it.from)),
            event => format!("{who} {}", event.caption(names)),
        }];
        clauses.extend(self.effects());
        for copies in self.sends.chunk_by(|one, other| one.message == other.message) {
            let receivers = Vec::from_iter(copies.iter().map(|it| name(it.to)));
            clauses.push(format!("sends {} to {}", copies[0].label(), receivers.join(", ")));
        }
        clauses.join("; ")
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence(&Names::default()))
    }
}

/// What a process is doing between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "phase", content = "group", rename_all = "snake_case")]
pub enum Activity {
    Thinking,
    Waiting(Group),
    Inside(Group),
    Crashed,
}

impl Activity {
    pub fn after(self, step: &Step) -> Self {
        let before_entry = match step.event {
            StepEvent::Request { group } => Self::Waiting(group),
            StepEvent::Exit => Self::Thinking,
            StepEvent::Crash => Self::Crashed,
            _ => self,
        };
        match before_entry {
            Self::Waiting(group) if step.enters => Self::Inside(group),
            other => other,
        }
    }
}
