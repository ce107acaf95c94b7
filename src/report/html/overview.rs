//! What the page says of the run as a whole.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use crate::analysis::{Analysis, Fidelity, Table, shared_settings};
use crate::base::{printable, rounded};
use crate::report::layout::counted;

pub fn title(tables: &[Table]) -> String {
    let summaries = tables.iter().flat_map(Table::summaries);
    let algorithms: IndexSet<&String> = summaries.map(|summary| &summary.algorithm).collect();
    let who =
        if algorithms.len() == 1 { algorithms[0].clone() } else { counted(algorithms.len(), "algorithm") };
    printable(&match tables {
        [table] => format!("{who} on {}, n={}", table.topology(), table.first().scenario.n()),
        _ => format!("{who} in {}", counted(tables.len(), "scenario")),
    })
}

/// The options that all scenarios share.
pub fn common_settings(tables: &[Table]) -> Vec<(&'static str, String)> {
    let mut settings = shared_settings(tables.iter().map(|table| &table.settings));
    let trials: IndexSet<usize> =
        tables.iter().flat_map(Table::summaries).map(|summary| summary.trials).collect();
    if trials.len() == 1 {
        settings.push(("trials", trials[0].to_string()));
    }
    settings.into_iter().map(|(name, value)| (name, printable(&value))).collect()
}

/// What a reader must know before trusting any figure.
pub fn warnings(analysis: &Analysis) -> Vec<String> {
    let tables = &analysis.tables;
    let mut kinds: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for table in tables {
        for summary in table.summaries() {
            let place = if tables.len() > 1 { format!(" on {}", table.title()) } else { String::new() };
            for mark in &summary.marks {
                let row = format!("{}{place}: {}", summary.algorithm, mark.message);
                kinds.entry(mark.kind).or_default().push(row);
            }
        }
    }
    let marks = kinds.into_iter().map(|(kind, rows)| match rows.len() {
        1 => format!("One row is marked “{kind}”. {}.", rows[0]),
        count => {
            format!("{count} rows are marked “{kind}”; results.csv names them. The first is {}.", rows[0])
        }
    });
    let partial = analysis.data.shortfall().map(|shortfall| format!("Partial: {shortfall}."));
    partial.into_iter().chain(marks).map(|warning| printable(&warning)).collect()
}

/// The extremes of the harness's error. Empty without threaded rows.
pub fn harness_error(analysis: &Analysis) -> Vec<(&'static str, String)> {
    let range = |of: fn(Fidelity) -> Option<f64>| {
        let means = analysis.summaries().filter_map(|summary| of(summary.fidelity?));
        Some(format!("{:.3} to {:.3}", means.clone().reduce(f64::min)?, means.reduce(f64::max)?))
    };
    let lateness = analysis.summaries().filter_map(|summary| summary.lateness_ns.as_ref()?.p99).max();
    let facts = [
        ("fidelity of throughput", range(|fidelity| fidelity.throughput.mean)),
        ("fidelity of waiting time", range(|fidelity| fidelity.wait.mean)),
        ("fidelity of synchronization delay", range(|fidelity| fidelity.sync_delay.mean)),
        ("worst p99 of lateness", lateness.map(|nanos| rounded(nanos as f64))),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Those on which threads ran, or else the one that simulated.
pub fn machines(analysis: &Analysis) -> Vec<String> {
    let own = &analysis.data.header.machine;
    let machines =
        analysis.machines.iter().cloned().chain(analysis.machines.is_empty().then(|| (own, own.id.clone())));
    machines.map(|(machine, name)| printable(&format!("{machine} (machine {name})"))).collect()
}
