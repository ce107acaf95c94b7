//! From options to results: the list of algorithms, scenarios, comparisons and their records.

mod algorithm;
mod catalog;
mod check;
mod comparison;
mod curves;
mod marks;
mod options;
mod record;
mod results;
mod scenario;
mod setup;
mod summary;
mod timed;

pub use algorithm::Algorithm;
pub use catalog::Catalog;
pub use check::{Check, Checked, Examination, Finding, Method, Scope, Verdict};
pub use comparison::{Comparison, Progress};
pub use curves::{Chart, Claim, Curve, Point};
pub use marks::Mark;
pub use options::{OPTIONS, Options, program_name};
pub use record::{Engine, Failure, Machine, Names, Record, Row};
pub use results::{Results, Trials};
pub use setup::Setup;
pub use summary::{Fidelity, Summary};
