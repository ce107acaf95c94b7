//! Algorithms in which a process asks only a quorum for permission. Any two quorums share a member.
//!
//! Each process has two parts: an asker, and an arbiter for those whose quorum it is in.

mod arbiter;
mod asker;
mod group_arbiter;
mod maekawa;
mod message;
#[cfg(test)]
mod planted_mistakes;
mod quorums;
mod surrogate;

pub use maekawa::{maekawa, maekawa_m};
pub use surrogate::algorithm as surrogate;
