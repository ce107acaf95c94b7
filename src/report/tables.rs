//! The tables that a person reads at a glance.

use indexmap::IndexSet;

use super::layout::{Block, Grid, counted};
use crate::base::time::{rounded, three_digits};
use crate::engine::threads::Waiting;
use crate::experiment::{Results, Summary};
use crate::measure::{Distribution, Estimate, Measure};

const UNDEFINED: &str = "-";

pub fn of(results: &Results, summaries: &[Summary]) -> Vec<Block> {
    let mut blocks = Vec::new();
    let names_machines = results.timing_machines().len() > 1;
    for table in summaries.chunk_by(Summary::is_comparable_with) {
        blocks.extend(heading(table, names_machines));
        blocks.push(Block::Grid(figures(table)));
        blocks
            .extend([ratios(table), open_loop(table), harness(table)].into_iter().flatten().map(Block::Grid));
        blocks.extend(worst_served(table));
        for summary in table {
            blocks.extend(
                summary
                    .marks
                    .iter()
                    .map(|mark| Block::Paragraph(format!("! {}: {}", summary.algorithm, mark.message))),
            );
        }
    }
    if results.partial {
        blocks.push(Block::Paragraph("! Partial: not all trials were run.".into()));
    }
    blocks.push(Block::Paragraph(
        "± is a 95% interval; * marks a best that leads beyond chance, by 1% and by the harness's error."
            .into(),
    ));
    blocks
}

fn heading(table: &[Summary], names_machine: bool) -> Vec<Block> {
    let Summary { scenario, engine, .. } = &table[0];
    let trials = table.iter().map(|summary| summary.trials).max().unwrap_or(0);
    let mut title =
        format!("{}, n={}: {} on engine {engine}", scenario.topology, scenario.n, counted(trials, "trial"));
    if let Some(machine) = table[0].machine.as_ref().filter(|_| names_machine) {
        title += &format!(" of machine {}", machine.id);
    }
    if let Some(harness) = &table[0].harness {
        let ids: Vec<String> = harness.core_ids.iter().map(ToString::to_string).collect();
        let named = if harness.waiting == Waiting::Clock && !ids.is_empty() {
            format!(": cpu {}", ids.join(","))
        } else {
            String::new()
        };
        title += &format!(" (waiting: {}, {}{named})", harness.waiting, counted(harness.cores, "core"));
    }
    let is_news = |(name, value): &(&str, String)| {
        !matches!((*name, value.as_str()), ("topology" | "n", _) | ("switch-cost", "0"))
    };
    let ran = table.iter().filter(|summary| summary.trials > 0);
    let windows: IndexSet<_> = ran.clone().map(|summary| &summary.scenario).collect();
    let common = if windows.len() == 1 { windows[0] } else { &table[0].row.scenario };
    let options: Vec<String> =
        common.values().into_iter().filter(is_news).map(|(name, value)| format!("{name}={value}")).collect();
    let window = |Summary { algorithm, scenario, .. }: &Summary| {
        Some(format!("{algorithm} {} after {}", scenario.duration.as_ref()?, scenario.warmup.as_ref()?))
    };
    let windows = (windows.len() > 1)
        .then(|| format!("windows: {}", Vec::from_iter(ran.filter_map(window)).join(", ")));
    let lines = std::iter::once(options.join(" ")).chain(windows).chain(notes(table));
    std::iter::once(Block::Heading(title)).chain(lines.map(Block::Paragraph)).collect()
}

/// What was made of the user's files and network, each remark once.
pub fn notes(summaries: &[Summary]) -> IndexSet<String> {
    let of = |summary: &Summary| {
        let tree = summary
            .spanning_tree
            .as_ref()
            .map(|tree| format!("on {}, tree algorithms run on {tree}", summary.topology));
        summary.scenario.notes.clone().into_iter().chain(tree)
    };
    summaries.iter().flat_map(of).collect()
}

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

fn time(nanos: Option<u64>) -> String {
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

pub(super) fn ratio(estimate: Estimate) -> String {
    match estimate {
        Estimate { mean: Some(mean), ci95: Some(ci95) } => format!("{mean:.3} ±{ci95:.3}"),
        Estimate { mean, .. } => mean.map_or(UNDEFINED.into(), |mean| format!("{mean:.3}")),
    }
}

fn figures(table: &[Summary]) -> Grid {
    let row = |summary: &Summary| {
        let cell = |measure: Measure| {
            let (estimate, star) =
                (summary.estimate(measure), if summary.best.contains(&measure) { "*" } else { "" });
            match measure {
                Measure::Hops | Measure::RoundSize => {
                    format!("{star}{}", estimate.mean.map_or(UNDEFINED.into(), three_digits))
                }
                _ => format!(
                    "{star}{}",
                    with_interval(estimate, if measure.is_time() { rounded } else { three_digits })
                ),
            }
        };
        vec![
            name(summary),
            cell(Measure::Throughput),
            cell(Measure::Wait),
            time(summary.wait_ns.p50),
            with_interval(summary.wait_ns.p99_estimate(), rounded),
            cell(Measure::SyncDelay),
            time(summary.sync_delay_ns.p99),
            cell(Measure::Hops),
            cell(Measure::RoundSize),
        ]
    };
    Grid::new(
        &["algorithm", "entries/s", "wait", "p50", "p99", "sync delay", "p99", "hops", "round"],
        1,
        table.iter().map(row),
    )
}

fn ratios(table: &[Summary]) -> Option<Grid> {
    let measures = [Measure::Throughput, Measure::Wait, Measure::SyncDelay, Measure::Hops, Measure::Messages];
    let row = |summary: &Summary| {
        let cells = measures.iter().map(|measure| summary.ratios.get(measure).copied().map(ratio));
        std::iter::once(Some(name(summary))).chain(cells).collect::<Option<Vec<_>>>()
    };
    let title = format!("over {}", table[0].baseline.as_ref()?);
    let rows: Vec<_> = table.iter().map(row).collect::<Option<_>>()?;
    Some(Grid::new(&[&title, "entries/s", "wait", "sync delay", "hops", "messages"], 1, rows))
}

fn open_loop(table: &[Summary]) -> Option<Grid> {
    let row = |summary: &Summary| {
        Some(vec![
            name(summary),
            with_interval(summary.offered_per_s?, three_digits),
            with_interval(summary.achieved_per_s?, three_digits),
            with_interval(summary.queueing_ns.as_ref()?.estimate(), rounded),
            with_interval(summary.response_ns.estimate(), rounded),
            with_interval(summary.response_ns.p99_estimate(), rounded),
        ])
    };
    grid_of(&["open loop", "offered/s", "achieved/s", "behind own process", "response", "p99"], table, row)
}

fn harness(table: &[Summary]) -> Option<Grid> {
    let row = |summary: &Summary| {
        let (fidelity, Distribution { p50, p99, .. }) = (summary.fidelity?, summary.lateness_ns.as_ref()?);
        Some(vec![
            name(summary),
            ratio(fidelity.throughput),
            ratio(fidelity.wait),
            ratio(fidelity.sync_delay),
            time(*p50),
            time(*p99),
            time(summary.hold_overshoot_ns.as_ref()?.p99),
            summary.harness.as_ref()?.reruns.to_string(),
        ])
    };
    grid_of(
        &["fidelity", "entries/s", "wait", "sync delay", "late p50", "p99", "overhold p99", "reruns"],
        table,
        row,
    )
}

/// None if no summary has a row.
fn grid_of(
    header: &[&str],
    table: &[Summary],
    row: impl Fn(&Summary) -> Option<Vec<String>>,
) -> Option<Grid> {
    Some(Grid::new(header, 1, table.iter().filter_map(row))).filter(|grid| !grid.rows.is_empty())
}

/// Only where processes or groups are the user's own, and so differ by more than chance.
fn worst_served(table: &[Summary]) -> Option<Block> {
    table[0].scenario.files_hash.as_ref()?;
    let row = |summary: &Summary| {
        let [process, group] = [summary.worst_process.as_ref()?, summary.worst_group.as_ref()?]
            .map(|worst| format!("{} ({})", worst.name, rounded(worst.mean_wait_ns)));
        Some(vec![name(summary), process, group, with_interval(summary.fairness, three_digits)])
    };
    grid_of(&["longest mean wait", "process", "group", "fairness"], table, row).map(Block::Grid)
}
