//! The ways in which a trial ends early.

use std::any::Any;
use std::fmt::{self, Debug};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use crate::base::{Error, Nanos, rounded, shortened};
use crate::protocol::ProcessId;

/// How an algorithm went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultKind {
    /// Two groups were inside, a process entered unasked, or a message went out of reach.
    Violation,
    /// Someone waits, and no message or timer is outstanding.
    Deadlock,
    /// Messages flow without end, and nobody enters.
    Livelock,
    /// A handler panicked.
    Panic,
}

/// What an algorithm did wrong in a trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// How it went wrong.
    pub kind: FaultKind,
    /// When, from the start of the trial.
    pub at_ns: u64,
    /// What happened, and then the states of those involved, a line each.
    pub evidence: Vec<String>,
}

impl Fault {
    pub(crate) fn with_line(mut self, line: &str) -> Self {
        self.evidence.push(line.into());
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = format!("{:?}", self.kind).to_lowercase();
        write!(f, "{kind} at {}: {}", rounded(self.at_ns as f64), self.evidence.join("\n  "))
    }
}

#[derive(Debug)]
pub enum Halt {
    Fault(Fault),
    /// It was cancelled, or the system or a limit does not allow it.
    Refused(Error),
}

/// Boxed, so that a result on the hot path fits in a register.
pub type OrHalt<T> = Result<T, Box<Halt>>;

impl Halt {
    /// A fault is a result, and anything else an error.
    pub fn split<T>(outcome: OrHalt<T>) -> Result<Result<T, Fault>, Error> {
        match outcome.map_err(|halt| *halt) {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Fault(fault)) => Ok(Err(fault)),
            Err(Self::Refused(error)) => Err(error),
        }
    }

    pub(super) fn fault(kind: FaultKind, at_ns: Nanos, evidence: Vec<String>) -> Box<Self> {
        Box::new(Self::Fault(Fault { kind, at_ns, evidence }))
    }
}

pub fn describe_state(process: ProcessId, state: &dyn Debug) -> String {
    format!("process {process} is {}", shortened(&format!("{state:?}"), 400))
}

/// Runs an algorithm's code. An error is the text of its panic.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| panic_text(&*payload))
}

fn panic_text(payload: &(dyn Any + Send)) -> String {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("no message").to_owned()
}
