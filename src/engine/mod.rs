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
mod recording;
mod resource;
mod sim;
mod steps;
pub mod threads;
mod trial;

pub use algorithm::{Algorithm, Engines, KnownRun, Origin};
pub use fault::{Fault, FaultKind, Halt, OrHalt};
pub use recording::record;
pub use steps::{Activity, Step, StepEvent, TimerChange, Transmission, process_name};
pub use trial::{Keep, Outcome, Trial};
