//! What the page says of the run as a whole.

use indexmap::IndexSet;

use crate::analysis::{Analysis, Fidelity, Table, shared_settings};
use crate::base::{counted, printable, rounded};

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
