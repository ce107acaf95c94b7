//! Every row of tests/data/figures.csv: means over 20 simulated trials, from a separate
//! implementation of the same algorithms.

use std::collections::HashMap;

use crate::support::simulate;

const OPTIONS: [&str; 9] =
    ["algorithm", "topology", "n", "groups", "choice", "think", "hold", "delay", "requests"];

/// The rows whose algorithm passes `wanted` must number `count`, and match.
fn compare(wanted: impl Fn(&str) -> bool, count: usize) {
    let mut reader = csv::Reader::from_reader(include_str!("../data/figures.csv").as_bytes());
    let rows = reader.deserialize::<HashMap<String, String>>().map(Result::unwrap);
    let rows: Vec<_> = rows.filter(|row| wanted(&row["algorithm"])).collect();
    assert_eq!(rows.len(), count);
    let mut misses = Vec::new();
    for row in rows {
        let line = OPTIONS.map(|name| format!("--{name} {}", row[name])).join(" ");
        let ours = &simulate(&format!("{line} --trials 10 --seed 1"))[0];
        let milliseconds = |nanoseconds: Option<f64>| nanoseconds.map(|nanoseconds| nanoseconds / 1e6);
        for (column, mean, tolerance) in [
            ("throughput_per_s", ours.throughput_per_s.mean, 0.05),
            ("messages_per_entry", ours.messages_per_entry.mean, 0.05),
            ("mean_wait_ms", milliseconds(ours.wait_ns.mean), 0.05),
            ("round_size", ours.round_size.mean, 0.05),
            ("forum_switches", ours.forum_switches.mean, 0.05),
            ("mean_sync_delay_ms", milliseconds(ours.sync_delay_ns.mean), 0.10),
        ] {
            let (mean, reference) = (mean.unwrap(), row[column].parse::<f64>().unwrap());
            if !(1.0 - tolerance..=1.0 + tolerance).contains(&(mean / reference)) {
                misses.push(format!("{line}: {column} is {mean}, not {reference}"));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

fn is_joungs(algorithm: &str) -> bool {
    algorithm.starts_with("ra1") || algorithm.starts_with("ra2")
}

#[test]
fn joungs_algorithms_match_the_reference_figures() {
    compare(is_joungs, 9);
}

#[test]
fn the_tree_algorithms_match_the_reference_figures() {
    compare(|algorithm| !is_joungs(algorithm), 20);
}
