//! The built-in algorithms: state machines, each with its description. docs/algorithms.md has more.

mod adaptive;
mod broadcast;
mod catalog;
mod coordinator;
mod dynamic;
mod family;
mod joung;
mod naimi_trehel;
#[cfg(test)]
mod planted;
mod quorum;
mod raymond;
mod tree;

pub use catalog::Catalog;
/// What `--clients auto` is sized by.
pub use coordinator::central as reference;
