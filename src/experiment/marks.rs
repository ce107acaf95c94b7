//! Reasons not to trust a row, each with what to change.

use serde::Serialize;

use super::record::Record;
use super::summary::Summary;
use crate::base::time::{self, rounded};
use crate::measure::Estimate;

const THROUGHPUT_TOLERANCE: f64 = 0.03;
const TIME_TOLERANCE: f64 = 0.05;
/// A window is short if it lasts fewer mean waits than this.
const WAITS_PER_WINDOW: f64 = 10.0;
/// An open loop is overloaded if a larger share of its arrivals is left behind.
const BACKLOG_SHARE: f64 = 0.05;
const BUSY_MACHINE: f64 = 0.1;

/// A reason not to trust a row.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mark {
    /// `overload`, `short-window`, `unserved` or `fidelity`.
    pub kind: &'static str,
    /// What is wrong, and what to change.
    pub message: String,
}

pub fn of(summary: &Summary, records: &[&Record]) -> Vec<Mark> {
    let overload = overload(summary, records);
    // No window is long enough for waits that grow without end.
    let short_window = short_window(summary, records).filter(|_| overload.is_none());
    [
        ("overload", overload),
        ("short-window", short_window),
        ("unserved", unserved(summary)),
        ("fidelity", untrue(summary)),
    ]
    .into_iter()
    .filter_map(|(kind, message)| Some(Mark { kind, message: message? }))
    .collect()
}

fn overload(summary: &Summary, records: &[&Record]) -> Option<String> {
    let (offered, achieved) = (summary.offered_per_s?.mean?, summary.achieved_per_s?.mean?);
    let arrivals = records.first()?.tally.arrivals.as_ref()?;
    let backlog = (offered - achieved) * time::seconds(arrivals.offered_over_ns);
    // A few requests are under way at any moment, also when the load is carried.
    (achieved < (1.0 - BACKLOG_SHARE) * offered && backlog > 20.0).then(|| {
        format!(
            "overloaded: {} requests/s are offered and {}/s achieved, so waits grow with the length of the run; lower the load",
            time::three_digits(offered),
            time::three_digits(achieved)
        )
    })
}

fn short_window(summary: &Summary, records: &[&Record]) -> Option<String> {
    summary.scenario.duration.as_ref()?;
    let window = records.first()?.tally.span_ns as f64;
    let Some(wait) = summary.wait_ns.mean else {
        return Some("no request was made in the window; lengthen --duration, or use --requests".into());
    };
    let cycle = wait.max(summary.response_ns.mean?);
    (window < WAITS_PER_WINDOW * cycle).then(|| {
        let longer = time::exact(time::tidy_above(2.0 * WAITS_PER_WINDOW * cycle));
        format!(
            "the window is short beside the {} from request to exit; use --duration {longer} or more",
            rounded(cycle)
        )
    })
}

fn unserved(summary: &Summary) -> Option<String> {
    Some(format!(
        "{} requests, the oldest {} old, had not entered when the load stopped, so waits are understated; if a longer --duration does not help, they starve",
        summary.unserved,
        rounded(summary.oldest_unserved_age_ns? as f64)
    ))
}

fn untrue(summary: &Summary) -> Option<String> {
    let (fidelity, harness) = (summary.fidelity?, summary.harness.as_ref()?);
    let outside = |(name, Estimate { mean, ci95 }, tolerance): (&str, Estimate, f64)| {
        ((mean? - 1.0).abs() - ci95.unwrap_or(0.0) > tolerance).then_some(format!("{name} {:.2}", mean?))
    };
    let measures = [
        ("throughput", fidelity.throughput, THROUGHPUT_TOLERANCE),
        ("wait", fidelity.wait, TIME_TOLERANCE),
        ("sync delay", fidelity.sync_delay, TIME_TOLERANCE),
    ];
    let untrue: Vec<String> = measures.into_iter().filter_map(outside).collect();
    let advice = match harness.outside_load {
        Some(load) if load > BUSY_MACHINE => {
            format!("other programs took {:.0}% of the cores: stop them", 100.0 * load)
        }
        _ if summary.trials == 1 => {
            "one trial cannot tell that from chance: run more --trials, lengthen the times".into()
        }
        _ if summary.scenario.time_scale.is_some() => "lower --time-scale".into(),
        _ => "lengthen --delay, --hold and --think alike, lower --n".into(),
    };
    (!untrue.is_empty()).then(|| {
        format!(
            "the machine did not keep up (fidelity of {}); {advice}, or use --engine sim",
            untrue.join(", ")
        )
    })
}
