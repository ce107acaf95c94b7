//! Measures distributed group mutual exclusion algorithms on real threads, in a simulator and in
//! a model checker.
//!
//! To compare algorithms from Rust, give [`Comparison`] the options of the command line:
//!
//! ```
//! use gme_bench::{Catalog, Comparison, Options};
//!
//! let options = Options::new().with("algorithm", "ra1,ra2")?.with("engine", "sim")?.with("requests", 20)?;
//! let summaries = Comparison::new(&options, &Catalog::built_in())?.run()?.summaries();
//! assert!(summaries[1].throughput_per_s.mean > summaries[0].throughput_per_s.mean);
//! # Ok::<(), gme_bench::Error>(())
//! ```
//!
//! To add an algorithm, implement [`Protocol`], describe it as an [`Algorithm`], and hand a
//! [`Catalog`] with it to [`main`].

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod algorithms;
mod base;
mod cli;
mod engine;
mod experiment;
mod measure;
mod network;
mod protocol;
mod report;
mod workload;

pub use base::error::Error;
pub use cli::main;
pub use engine::check::{Cap, Counterexample, Property};
pub use engine::{Fault, FaultKind};
pub use experiment::{Algorithm, Catalog, Comparison, Failure, Fidelity, Mark, Options, Results, Summary};
pub use experiment::{Check, Checked, Examination, Finding, Method, Scope, Verdict};
pub use measure::{Distribution, Estimate};
pub use network::{Site, Tree};
pub use protocol::{Group, Outbox, ProcessId, Protocol, Reach};
