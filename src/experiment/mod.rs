//! From options to results: the list of algorithms, scenarios, comparisons and their records.

mod algorithm;
mod catalog;
mod check;
mod claims;
mod comparison;
mod curves;
mod marks;
mod merge;
mod options;
mod record;
mod results;
mod scenario;
mod setup;
mod summary;
mod sweep;
mod timed;
mod window;
mod winners;

pub use algorithm::Algorithm;
pub use catalog::Catalog;
pub use check::{Check, Checked, Examination, Finding, Method, Scope, Verdict};
pub use claims::{Claim, Paper};
pub use comparison::{Comparison, Progress};
pub use curves::{Chart, Curve, Point};
pub use marks::Mark;
pub use options::{OPTIONS, Options, program_name, shell_word};
pub use record::{Engine, Failure, Names, Record, Row};
pub use results::{FORMAT_VERSION, Results, Trials, detailed};
pub use summary::{Fidelity, Summary};
pub use sweep::{Dot, Entry, Plan, Plotted, Shard, Sweep};
pub use winners::{Doubt, lead};
