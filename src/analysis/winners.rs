//! Who has won a measure, by a standard that a careful person would publish.

use super::row::Row;
use super::summary::Summary;
use crate::measure::{Jackknife, Measure};

/// A smaller lead is a tie, however sure it is.
const LEAST_LEAD: f64 = 0.01;

/// Why the best mean is no win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    NoRival,
    Marked,
    Tie,
    Chance,
    HarnessError,
}

/// The row with the best mean, by its place in the table.
pub struct Lead {
    pub row: usize,
    pub runner_up: Option<usize>,
    /// None if it has won.
    pub doubt: Option<Doubt>,
}

/// A row that failed takes no part. A marked one cannot win, but has to be beaten.
pub fn lead(table: &[Row], measure: Measure) -> Option<Lead> {
    let summaries: Vec<&Summary> = table.iter().map(|row| &row.summary).collect();
    let sound = || (0..table.len()).filter(|row| summaries[*row].violations == 0);
    let mut ranked: Vec<(usize, f64)> =
        sound().filter_map(|row| Some((row, summaries[row].estimate(measure).mean?))).collect();
    let sign = if measure.more_is_better() { -1.0 } else { 1.0 };
    ranked.sort_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
    let (&(row, best), others) = ranked.split_first()?;
    let mine = table[row].jackknife(measure);
    let is_beyond_chance = |theirs: Jackknife| match measure.more_is_better() {
        true => mine.clearly_exceeds(&theirs),
        false => theirs.clearly_exceeds(&mine),
    };
    let doubt_against = |&(other, mean): &(usize, f64)| {
        let lead = (best - mean).abs() / mean;
        if best == mean || lead < LEAST_LEAD {
            Some(Doubt::Tie)
        } else if !is_beyond_chance(table[other].jackknife(measure)) {
            Some(Doubt::Chance)
        } else {
            let errors = harness_error(summaries[row], measure) + harness_error(summaries[other], measure);
            (lead <= errors).then_some(Doubt::HarnessError)
        }
    };
    let doubt = match others {
        _ if !summaries[row].marks.is_empty() => Some(Doubt::Marked),
        [] => Some(Doubt::NoRival),
        // A rival with no samples may have been the best.
        _ if ranked.len() < sound().count() => Some(Doubt::Chance),
        _ => others.iter().find_map(doubt_against),
    };
    Some(Lead { row, runner_up: others.first().map(|(other, _)| *other), doubt })
}

/// The share by which threads have moved a measure. Where that is not on record, the worst known.
fn harness_error(summary: &Summary, measure: Measure) -> f64 {
    let Some(fidelity) = summary.fidelity else { return 0.0 };
    let known = match measure {
        Measure::Throughput => vec![fidelity.throughput],
        Measure::Wait | Measure::Start | Measure::Response => vec![fidelity.wait],
        Measure::SyncDelay => vec![fidelity.sync_delay],
        _ => vec![fidelity.throughput, fidelity.wait, fidelity.sync_delay],
    };
    known.into_iter().filter_map(|ratio| ratio.mean).map(|ratio| (ratio - 1.0).abs()).fold(0.0, f64::max)
}
