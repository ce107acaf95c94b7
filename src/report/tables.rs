//! The tables that a person reads at a glance.

use indexmap::IndexSet;

use super::layout::{Block, TextTable, counted};
use crate::analysis::{Analysis, Mark, Summary, Table};
use crate::base::{rounded, three_digits};
use crate::engine::threads::Waiting;
use crate::measure::{Distribution, Estimate, Measure};

const UNDEFINED: &str = "-";
/// More do not fit a terminal. JSON and CSV have them.
const MOST_GROUPS_SHOWN: usize = 5;

pub fn of(analysis: &Analysis) -> Vec<Block> {
    of_some(analysis, &analysis.tables)
}

pub fn of_some(analysis: &Analysis, tables: &[Table]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for table in tables {
        blocks.extend(heading(table, analysis.names_machines()));
        blocks.push(Block::Table(figures(table)));
        let further = [ratios(table), starts(table), busiest(table), open_loop(table), harness(table)];
        blocks.extend(further.into_iter().flatten().map(Block::Table));
        blocks.extend(worst_served(table));
        for summary in table.summaries() {
            let line = |mark: &Mark| Block::Paragraph(format!("! {}: {}", summary.algorithm, mark.message));
            blocks.extend(summary.marks.iter().map(line));
        }
    }
    blocks.extend(superseded(analysis).map(Block::Paragraph));
    if analysis.data.header.partial {
        blocks.push(Block::Paragraph("! Partial: not all trials were run.".into()));
    }
    let key =
        "± is a 95% interval; * marks a best that leads beyond chance, by 1% and by the harness's error.";
    blocks.push(Block::Paragraph(key.into()));
    blocks
}

fn heading(table: &Table, names_machine: bool) -> Vec<Block> {
    let Summary { scenario, engine, .. } = table.first();
    let trials = table.summaries().map(|summary| summary.trials).max().unwrap_or(0);
    let trials = counted(trials, "trial");
    let mut title = format!("{}, n={}: {trials} on engine {engine}", scenario.topology(), scenario.n());
    if let Some(machine) = table.machine().filter(|_| names_machine) {
        title += &format!(" of machine {machine}");
    }
    if let Some(harness) = &table.first().harness {
        let ids: Vec<String> = harness.core_ids.iter().map(ToString::to_string).collect();
        let named = if harness.waiting == Waiting::Clock && !ids.is_empty() {
            format!(": cpu {}", ids.join(","))
        } else {
            String::new()
        };
        title += &format!(" (waiting: {}, {}{named})", harness.waiting, counted(harness.cores, "core"));
    }
    let is_news = |(name, value): &&(&str, String)| {
        !["topology", "n", "engine", "machine"].contains(name) && (*name, &**value) != ("switch-cost", "0")
    };
    let ran = table.summaries().filter(|summary| summary.trials > 0);
    let windows: IndexSet<_> = ran.clone().map(|summary| &summary.scenario).collect();
    let options: Vec<String> =
        table.settings.iter().filter(is_news).map(|(name, value)| format!("{name}={value}")).collect();
    let window = |Summary { algorithm, scenario, .. }: &Summary| {
        Some(format!("{algorithm} {} after {}", scenario.duration.as_ref()?, scenario.warmup.as_ref()?))
    };
    let windows = (windows.len() > 1)
        .then(|| format!("windows: {}", Vec::from_iter(ran.filter_map(window)).join(", ")));
    let lines = std::iter::once(options.join(" ")).chain(windows).chain(notes(table.summaries()));
    std::iter::once(Block::Heading(title)).chain(lines.map(Block::Paragraph)).collect()
}

/// What was made of the user's files and network, each remark once.
pub fn notes<'a>(summaries: impl Iterator<Item = &'a Summary>) -> IndexSet<String> {
    let of = |summary: &Summary| {
        let Summary { algorithm, topology, scenario, spanning_tree, coordinator, .. } = summary;
        let tree = spanning_tree.as_ref().map(|tree| format!("on {topology}, tree algorithms run on {tree}"));
        let coordinator =
            coordinator.as_ref().map(|site| format!("on {topology}, the coordinator is at {site}"));
        let clients = summary.percent_without_client().filter(|_| summary.marks.is_empty());
        let clients = clients.map(|_| {
            format!("over a tenth of {algorithm}'s wait is for a free client; --clients gives more")
        });
        scenario.notes.clone().into_iter().chain(tree).chain(coordinator).chain(clients)
    };
    summaries.flat_map(of).collect()
}

pub fn superseded(analysis: &Analysis) -> Option<String> {
    let trials = counted(analysis.superseded, "timed trial");
    (analysis.superseded > 0)
        .then(|| format!("Left out, though on record: {trials} of a run that was done anew."))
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

fn main_delay(table: &Table) -> (Measure, &'static str) {
    if table.has_starts() { (Measure::Start, "start") } else { (Measure::Wait, "wait") }
}

fn figures(table: &Table) -> TextTable {
    let (delay, heading) = main_delay(table);
    let row = |summary: &Summary| {
        let times = if delay == Measure::Start { &summary.start_ns } else { &summary.wait_ns };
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
            cell(delay),
            time(times.p50),
            with_interval(times.p99_estimate(), rounded),
            cell(Measure::SyncDelay),
            time(summary.sync_delay_ns.p99),
            cell(Measure::Hops),
            cell(Measure::RoundSize),
        ]
    };
    let header = ["algorithm", "entries/s", heading, "p50", "p99", "sync delay", "p99", "hops", "round"];
    TextTable::new(&header, 1, table.summaries().map(row))
}

fn ratios(table: &Table) -> Option<TextTable> {
    let (delay, heading) = main_delay(table);
    let measures = [Measure::Throughput, delay, Measure::SyncDelay, Measure::Hops, Measure::Messages];
    let row = |summary: &Summary| {
        let cells = measures.iter().map(|measure| summary.ratios.get(measure).copied().map(ratio));
        std::iter::once(Some(name(summary))).chain(cells).collect::<Option<Vec<_>>>()
    };
    let title = format!("over {}", table.first().baseline.as_ref()?);
    let rows: Vec<_> = table.summaries().map(row).collect::<Option<_>>()?;
    Some(TextTable::new(&[&title, "entries/s", heading, "sync delay", "hops", "messages"], 1, rows))
}

/// The wait that the main table leaves out, and the time to start of each group.
fn starts(table: &Table) -> Option<TextTable> {
    let groups =
        table.summaries().find(|row| row.trials > 0).filter(|_| table.has_starts())?.start_ns_by_group.keys();
    let groups = Vec::from_iter(groups.clone().filter(|_| groups.len() <= MOST_GROUPS_SHOWN));
    let row = |summary: &Summary| {
        let starts =
            groups.iter().map(|group| summary.start_ns_by_group.get(*group).copied().unwrap_or_default());
        let cells =
            [summary.wait_ns.estimate()].into_iter().chain(starts).map(|it| with_interval(it, rounded));
        [name(summary)].into_iter().chain(cells).collect()
    };
    let titles = groups.iter().map(|group| format!("start: {group}"));
    let header = ["before a hold".into(), "wait to enter".into()].into_iter().chain(titles).collect();
    Some(TextTable { header, rows: table.summaries().map(row).collect(), text_columns: 1 })
}

fn busiest(table: &Table) -> Option<TextTable> {
    let row = |summary: &Summary| {
        let process = summary.busiest_process.clone().filter(|_| summary.scenario.has_message_costs())?;
        let [share, messages] = [summary.utilization, summary.busiest_messages_per_entry]
            .map(|it| with_interval(it, three_digits));
        Some(vec![name(summary), process, share, messages])
    };
    grid_of(&["busiest", "process", "utilization", "its messages an entry"], table, row)
}

fn open_loop(table: &Table) -> Option<TextTable> {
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
    grid_of(&["open loop", "offered/s", "achieved/s", "for a client", "response", "p99"], table, row)
}

fn harness(table: &Table) -> Option<TextTable> {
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
    let header = ["fidelity", "entries/s", "wait", "sync delay", "late p50", "p99", "overhold p99", "reruns"];
    grid_of(&header, table, row)
}

/// None if no summary has a row.
fn grid_of(header: &[&str], table: &Table, row: fn(&Summary) -> Option<Vec<String>>) -> Option<TextTable> {
    Some(TextTable::new(header, 1, table.summaries().filter_map(row))).filter(|grid| !grid.rows.is_empty())
}

/// Only where processes or groups are the user's own, and so differ by more than chance.
fn worst_served(table: &Table) -> Option<Block> {
    table.first().scenario.files_hash.as_ref()?;
    let row = |summary: &Summary| {
        let [process, group] = [summary.worst_process.as_ref()?, summary.worst_group.as_ref()?]
            .map(|worst| format!("{} ({})", worst.name, rounded(worst.mean_wait_ns)));
        Some(vec![name(summary), process, group, with_interval(summary.fairness, three_digits)])
    };
    grid_of(&["longest mean wait", "process", "group", "fairness"], table, row).map(Block::Table)
}
