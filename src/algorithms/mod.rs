//! The built-in algorithms, as state machines. docs/algorithms.md describes them.

mod adaptive;
mod desk;
mod dynamic;
mod joung;
#[cfg(test)]
mod planted;
mod raymond;
mod tree;

pub use adaptive::Adaptive;
pub use desk::{Central, Concierge};
pub use dynamic::Dynamic;
pub use joung::{Capturing, Ra2, RicartAgrawala, Sharing};
pub use raymond::Raymond;
pub use tree::{TreeProcess, Variant};
