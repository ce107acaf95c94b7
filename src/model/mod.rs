//! The world that algorithms run in: the network and the workload.

mod choice;
mod graph;
mod network;
mod outage;
mod port;
mod requests;
mod routes;
mod shape;
mod trace;
mod workload;

pub use choice::Choice;
pub use graph::Graph;
pub use network::Network;
pub use outage::{Outage, OutageKind};
pub use port::{Port, Traffic};
pub use requests::{Request, Requests};
pub use shape::Shape;
pub use trace::{LogClock, Recorded, Trace, checkpoints};
pub use workload::{Arrivals, Names, RunLength, Span, Workload};
