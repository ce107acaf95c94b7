//! What the page says of the run as a whole.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use crate::base::time::rounded;
use crate::experiment::{Fidelity, Results, Summary};
use crate::report::layout::counted;
use crate::report::plot::legible;
use crate::report::scene::{Scene, shared_settings};

pub fn title(scenes: &[Scene]) -> String {
    let summaries = scenes.iter().flat_map(|scene| scene.summaries);
    let algorithms: IndexSet<&String> = summaries.map(|summary| &summary.algorithm).collect();
    let who =
        if algorithms.len() == 1 { algorithms[0].clone() } else { counted(algorithms.len(), "algorithm") };
    legible(&match scenes {
        [scene] => format!("{who} on {}, n={}", scene.topology, scene.summaries[0].scenario.n),
        _ => format!("{who} in {}", counted(scenes.len(), "scenario")),
    })
}

/// The options that all scenarios share.
pub fn common_settings(scenes: &[Scene]) -> Vec<(&'static str, String)> {
    let mut settings = shared_settings(scenes.iter().map(|scene| scene.trials[0].row));
    let trials: IndexSet<usize> =
        scenes.iter().flat_map(|scene| scene.summaries).map(|summary| summary.trials).collect();
    if trials.len() == 1 {
        settings.push(("trials", trials[0].to_string()));
    }
    settings.into_iter().map(|(name, value)| (name, legible(&value))).collect()
}

/// What a reader must know before trusting any figure.
pub fn warnings(results: &Results, scenes: &[Scene]) -> Vec<String> {
    let mut kinds: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for scene in scenes {
        for summary in scene.summaries {
            let place = if scenes.len() > 1 { format!(" on {}", scene.title()) } else { String::new() };
            for mark in &summary.marks {
                kinds
                    .entry(mark.kind)
                    .or_default()
                    .push(format!("{}{place}: {}", summary.algorithm, mark.message));
            }
        }
    }
    let marks = kinds.into_iter().map(|(kind, rows)| match rows.len() {
        1 => format!("One row is marked “{kind}”. {}.", rows[0]),
        count => {
            format!("{count} rows are marked “{kind}”; results.csv names them. The first is {}.", rows[0])
        }
    });
    let partial = results
        .partial
        .then(|| format!("Partial: {}.", results.shortfall().unwrap_or("not all trials were run".into())));
    partial.into_iter().chain(marks).map(|warning| legible(&warning)).collect()
}

/// The extremes of the harness's error. Empty without threaded rows.
pub fn harness_error(summaries: &[Summary]) -> Vec<(&'static str, String)> {
    let range = |of: fn(Fidelity) -> Option<f64>| {
        let means = summaries.iter().filter_map(|summary| of(summary.fidelity?));
        Some(format!("{:.3} to {:.3}", means.clone().reduce(f64::min)?, means.reduce(f64::max)?))
    };
    let lateness = summaries.iter().filter_map(|summary| summary.lateness_ns.as_ref()?.p99).max();
    let facts = [
        ("fidelity of throughput", range(|fidelity| fidelity.throughput.mean)),
        ("fidelity of waiting time", range(|fidelity| fidelity.wait.mean)),
        ("fidelity of synchronization delay", range(|fidelity| fidelity.sync_delay.mean)),
        ("worst p99 of lateness", lateness.map(|nanos| rounded(nanos as f64))),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Those on which threads ran, or else the one that simulated.
pub fn machines(results: &Results) -> Vec<String> {
    let mut machines = results.timing_machines();
    if machines.is_empty() {
        machines.insert(&results.machine);
    }
    machines.into_iter().map(|machine| legible(&format!("{machine} (machine {})", machine.id))).collect()
}
