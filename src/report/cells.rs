//! Figures as a reader sees them in a table.

use crate::analysis::{Summary, Table};
use crate::base::rounded;
use crate::measure::{Estimate, Measure};

pub const UNDEFINED: &str = "-";

pub fn name(summary: &Summary) -> String {
    let sign = if summary.violations > 0 {
        " FAILED"
    } else if summary.marks.is_empty() {
        ""
    } else {
        " !"
    };
    format!("{}{sign}", summary.algorithm)
}

pub fn time(nanos: Option<u64>) -> String {
    nanos.map_or(UNDEFINED.into(), |nanos| rounded(nanos as f64))
}

pub fn with_interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    match estimate {
        Estimate { mean: Some(mean), ci95: Some(ci95) } if mean > 0.0 => {
            let percent = 100.0 * ci95 / mean;
            format!("{} ±{percent:.*}%", show(mean), usize::from(percent < 9.95))
        }
        Estimate { mean, .. } => mean.map_or(UNDEFINED.into(), show),
    }
}

pub fn ratio(estimate: Estimate) -> String {
    match estimate {
        Estimate { mean: Some(mean), ci95: Some(ci95) } => format!("{mean:.3} ±{ci95:.3}"),
        Estimate { mean, .. } => mean.map_or(UNDEFINED.into(), |mean| format!("{mean:.3}")),
    }
}

pub fn main_delay(table: &Table) -> (Measure, &'static str) {
    if table.has_starts() { (Measure::Start, "start") } else { (Measure::Wait, "wait") }
}
