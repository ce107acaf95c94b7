//! The papers' theorems, against simulated passages. docs/algorithms.md states them.

mod joung;
mod passages;
mod rivals;
mod tree;
