//! The built-in algorithms, as state machines. docs/algorithms.md describes them.

mod desk;
mod joung;
#[cfg(test)]
mod planted;
mod raymond;
mod tree;

pub use desk::{Central, Concierge};
pub use joung::{Capturing, Ra2, RicartAgrawala, Sharing};
pub use raymond::Raymond;
pub use tree::{TreeProcess, Variant};
