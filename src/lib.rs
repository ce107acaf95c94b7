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
//! [`Sweep`] runs a [`Plan`], [`RunOptions`] saves, watches and cancels, and [`Results`] loads and merges.
//! [`Diff`] compares two runs, and [`CapacitySearch`] finds the highest load that keeps an objective.
//!
//! To add an algorithm, implement [`Protocol`], describe it as an [`Algorithm`], and hand a
//! [`Catalog`] with it to [`main`].

#![warn(missing_docs, missing_debug_implementations)]
#![deny(unsafe_code)]

mod algorithms;
mod analysis;
mod base;
mod cli;
mod config;
mod engine;
mod external;
mod input;
mod library;
mod measure;
mod model;
mod papers;
mod protocol;
mod report;
mod run;
mod store;

pub use algorithms::Catalog;
pub use analysis::capacity::{Capacity, Limit, Probe};
pub use analysis::diff::{Change, RowChange};
pub use analysis::{Fidelity, Harness, Mark, Summary, Worst};
pub use base::{Cancel, Error};
pub use cli::main;
pub use config::{Engine, Options, Paper, Plan, Setup, Shard};
pub use engine::check::{Cap, Counterexample, Links, Property};
pub use engine::threads::Waiting;
pub use engine::{Algorithm, Fault, FaultKind, Step, StepEvent, TimerChange, Transmission};
pub use external::External;
pub use library::{Capacities, CapacitySearch, Comparison, Diff, Results, Sweep, Unfinished};
pub use measure::{Distribution, Estimate, Measure};
pub use papers::Claim;
pub use protocol::{AnyProtocol, AnyValue, BrokenRule, Event, Phase, Process};
pub use protocol::{Group, Outbox, ProcessId, Protocol, Reach, Role, Site, Timer, Tree};
pub use report::{Format, ShowFormat};
pub use run::check::{Check, Checked, Examination, Finding, Method, Scope, Verdict};
pub use run::{Progress, RunOptions, Shown};
pub use store::{Failure, Machine};
