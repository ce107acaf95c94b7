//! Sweeps: from the text of a plan to a grid of scenarios, and the running of what is left of it.

mod dots;
mod grid;
mod outline;
mod plan;
mod quantity;
mod run;
mod shard;

pub use dots::{Dot, MACHINE};
pub use grid::Sweep;
pub use outline::{Figure, Outline, Plotted};
pub use plan::{CONTENTION, Plan};
pub use quantity::Quantity;
pub use run::Entry;
pub use shard::Shard;

#[cfg(test)]
mod tests;
