//! The difference between two runs, as tables, JSON and CSV.

use std::io::{self, Write};

use serde_json::json;

use super::cells::UNDEFINED;
use super::formats::{Format, write_document};
use super::layout::{Block, TextTable};
use crate::analysis::diff::{Change, RowChange, judged, quantities};
use crate::base::shortened;
use crate::measure::{Estimate, Measure, Quantity};

/// A smaller change of a measure that has no column is not worth a line.
const LEAST_MENTIONED: f64 = 0.01;

#[derive(Debug)]
pub struct Document {
    pub rows: Vec<RowChange>,
    /// The rows that only the old run has, and only the new.
    pub alone: [Vec<String>; 2],
    pub versions: [String; 2],
    pub tolerance: Option<f64>,
}

impl Document {
    pub fn passed(&self) -> bool {
        self.rows.iter().all(|row| row.worse.is_empty())
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Self { rows, alone, versions, tolerance } = self;
        let json = json!({"passed": self.passed(), "fail_over": tolerance, "versions": versions,
            "only_old": alone[0], "only_new": alone[1], "results": rows});
        write_document(format, || self.blocks(), &json, rows, out)
    }

    fn blocks(&self) -> Vec<Block> {
        let mut blocks =
            Vec::from_iter(self.rows.chunk_by(|a, b| a.scenario == b.scenario).flat_map(scenario));
        let mut lines = Vec::new();
        for (run, rows) in ["old", "new"].into_iter().zip(&self.alone).filter(|(_, rows)| !rows.is_empty()) {
            lines.push(format!("Only in the {run} run: {}.", shortened(&rows.join("; "), 300)));
        }
        let [old, new] = &self.versions;
        lines.extend(
            (old != new).then(|| format!("The old run is from version {old}, and the new from {new}.")),
        );
        lines.push("Each figure is the new over the old. ± is its 95% interval.".into());
        lines.extend(self.tolerance.into_iter().flat_map(|tolerance| self.verdict(tolerance)));
        blocks.extend(lines.into_iter().map(Block::Paragraph));
        blocks
    }

    fn verdict(&self, tolerance: f64) -> Vec<String> {
        let limit = format!("by more than {}%, beyond chance", (1e8 * tolerance).round() / 1e6);
        let has_no_tail = |row: &RowChange| row.changes[&judged()[2].key()].change.ci95.is_none();
        let caveat =
            self.rows.iter().any(has_no_tail).then(|| "A p99 with no interval is not judged.".to_owned());
        let worse = self.rows.iter().filter(|row| !row.worse.is_empty());
        let worse =
            worse.map(|it| format!("WORSE: {} on {}: {}.", it.algorithm, it.scenario, it.worse.join(", ")));
        let last = match self.passed() {
            true => format!("PASSED: no throughput, mean wait or p99 wait is worse {limit}."),
            false => format!("FAILED: something is worse {limit}."),
        };
        caveat.into_iter().chain(worse).chain([last]).collect()
    }
}

fn scenario(rows: &[RowChange]) -> Vec<Block> {
    let RowChange { scenario, differences, paired, .. } = &rows[0];
    let [throughput, wait, p99] = judged();
    let columns = [throughput, wait, p99, Quantity::Mean(Measure::SyncDelay), Quantity::Mean(Measure::Hops)];
    let row = |row: &RowChange| {
        let name = format!("{}{}", row.algorithm, if row.marks.is_empty() { "" } else { " !" });
        [name].into_iter().chain(columns.iter().map(|it| percent(row.changes[&it.key()].change))).collect()
    };
    let header = ["change", "entries/s", "wait", "wait p99", "sync delay", "hops"];
    let requests = if *paired { "paired, as the requests were the same" } else { "with other requests" };
    let mut blocks = vec![Block::Heading(format!("{scenario}: {requests}"))];
    blocks.extend(
        (!differences.is_empty()).then(|| Block::Paragraph(format!("Changed: {}.", differences.join("; ")))),
    );
    blocks.push(Block::Table(TextTable::new(&header, 1, rows.iter().map(row))));
    for RowChange { algorithm, changes, marks, .. } in rows {
        let mention = |quantity: Quantity| {
            let Change { change, .. } = changes[&quantity.key()];
            let is_shown = |it: &Quantity| *it == quantity || changes[&it.key()] == changes[&quantity.key()];
            (change.mean?.abs() > change.ci95?.max(LEAST_MENTIONED) && !columns.iter().any(is_shown))
                .then(|| format!("{} {}", quantity.title().to_lowercase(), percent(change)))
        };
        let others = Vec::from_iter(quantities().filter_map(mention));
        blocks.extend(
            (!others.is_empty())
                .then(|| Block::Paragraph(format!("{algorithm} also: {}.", others.join(", ")))),
        );
        blocks.extend(
            (!marks.is_empty()).then(|| {
                Block::Paragraph(format!("! {algorithm} is marked in a run: {}.", marks.join(", ")))
            }),
        );
    }
    blocks
}

fn percent(Estimate { mean, ci95 }: Estimate) -> String {
    let interval = ci95.map(|ci95| format!(" ±{:.1}", 100.0 * ci95)).unwrap_or_default();
    mean.map_or(UNDEFINED.into(), |mean| format!("{:+.1}%{interval}", 100.0 * mean))
}
