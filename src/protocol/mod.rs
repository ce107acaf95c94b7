//! What an algorithm is to the engines: a state machine with no threads, clock or randomness.

mod any;
mod handlers;
mod site;
mod step;

pub use any::{AnyProtocol, AnyValue};
pub use handlers::{Group, Outbox, ProcessId, Protocol, Role, others};
pub use site::{Reach, Site, Tree};
pub use step::{BrokenRule, Event, Phase, Process};
