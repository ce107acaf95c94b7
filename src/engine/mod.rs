//! The engines that drive a protocol, and the life cycle that they share.

mod algorithm;
pub mod check;
mod common;
mod costs;
mod driver;
mod fault;
mod lifecycle;
mod outages;
mod philosopher;
mod resource;
mod sim;
pub mod threads;
mod trial;

pub use algorithm::{Algorithm, KnownRun};
pub use fault::{Fault, FaultKind, Halt, OrHalt};
pub use trial::{Keep, Outcome, Trial};
