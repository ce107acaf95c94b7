//! The difference between two runs.

use std::io::{self, Write};

use super::results::Results;
use crate::analysis::Analysis;
use crate::analysis::diff::{self, RowChange};
use crate::base::{Error, Result};
use crate::measure::Measure;
use crate::report::Format;
use crate::report::diff::Document;

/// `gme-bench diff`: how each measure has changed from one run to another.
#[derive(Debug)]
pub struct Diff(Document);

impl Diff {
    /// `tolerance` is what `--fail-over` takes, as a share: 0.05 for 5%. It is an error if there is
    /// nothing to compare, or too little to judge.
    pub fn new(old: &Results, new: &Results, tolerance: Option<f64>) -> Result<Self> {
        let both = [old, new].map(|results| Analysis::of(&results.data));
        let (rows, alone) = diff::diff(&both[0], &both[1], tolerance);
        let is_unjudged = |row: &&RowChange| {
            !row.marks.contains(&"failed") && row.changes[Measure::Throughput.key()].change.ci95.is_none()
        };
        let refusal = match rows.iter().find(is_unjudged).filter(|_| tolerance.is_some()) {
            _ if rows.is_empty() => {
                "the runs have no algorithm on a like scenario in common; run both with the same options"
                    .into()
            }
            _ if tolerance.is_some() && new.shortfall().is_some() => {
                "the new run is not finished, so it cannot pass; run its command again".into()
            }
            Some(row) => format!(
                "{} has too few trials to tell a change from chance; run both with --trials 5",
                row.algorithm
            ),
            None => {
                let versions = [old, new].map(|results| results.data.header.version.clone());
                return Ok(Self(Document { rows, alone, versions, tolerance }));
            }
        };
        Err(Error::Input(refusal))
    }

    /// The rows that both runs have.
    pub fn rows(&self) -> &[RowChange] {
        &self.0.rows
    }

    /// Nothing is worse past the tolerance, or there is none.
    pub fn passed(&self) -> bool {
        self.0.passed()
    }

    /// Writes what `--format` does.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.0.write(format, out)
    }
}
