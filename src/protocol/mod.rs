//! What an algorithm is to the engines: a state machine with no threads, randomness or clock of its own.

mod any;
mod handlers;
mod resource;
mod site;
mod step;
mod timers;

pub use any::{AnyProtocol, AnyValue};
pub use handlers::{Group, Outbox, ProcessId, Protocol, Role, Timer, others};
pub use resource::Resource;
pub use site::{Reach, Site, Tree};
pub use step::{BrokenRule, Event, Phase, Process};
pub use timers::Timers;
