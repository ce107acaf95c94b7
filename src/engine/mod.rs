//! The engines that drive a protocol, and the life cycle that they share.

pub mod check;
mod fault;
mod philosopher;
pub mod sim;
pub mod threads;
mod trial;
mod venue;

pub use fault::{Fault, FaultKind, Halt};
pub use trial::{Keep, Outcome, Trial};
