//! From the options of the command line, a plan or the library to checked scenarios.

mod experiment;
mod figure;
mod options;
mod outages;
mod percent;
mod plan;
mod scenario;
mod setup;
mod shard;
mod size;
mod sweep;
mod system;
mod topology;
mod value;

pub use experiment::{Experiment, Task, external_arguments};
pub use figure::{CONTENTION, Cell, Figure, Manifest, Paper, Plotted};
pub use options::{Options, SPECS, Spec};
pub use percent::Percent;
pub use plan::Plan;
pub use scenario::{Length, Scenario};
pub use setup::Setup;
pub use shard::Shard;
pub use sweep::experiment as of_plan;
pub use topology::Topology;
pub use value::{Clients, Engine, Place};
