//! The tables that a person reads at a glance.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::cells::{UNDEFINED, main_delay, name, ratio, time, with_interval};
use super::findings::findings;
use super::layout::{Block, TextTable};
use super::terms::legend;
use crate::analysis::{Analysis, Mark, Summary, Table};
use crate::base::{counted, rounded, shown, three_digits};
use crate::engine::threads::Waiting;
use crate::measure::{Distribution, Measure};

/// More do not fit a terminal. JSON and CSV have them.
const MOST_GROUPS_SHOWN: usize = 5;

pub fn of(analysis: &Analysis) -> Vec<Block> {
    let mut blocks = Vec::new();
    for table in &analysis.tables {
        blocks.extend(of_table(analysis, table));
        blocks.extend(findings(table).into_iter().map(Block::Paragraph));
    }
    blocks.extend(caveats(analysis));
    if !analysis.tables.is_empty() {
        blocks.extend([Block::Heading("The columns".into()), Block::Paragraph(legend(&blocks)), key()]);
    }
    blocks
}

/// Without findings and terms, which a page has in places of their own.
pub fn of_some(analysis: &Analysis, tables: &[Table]) -> Vec<Block> {
    tables
        .iter()
        .flat_map(|table| of_table(analysis, table))
        .chain(caveats(analysis))
        .chain([key()])
        .collect()
}

fn of_table(analysis: &Analysis, table: &Table) -> Vec<Block> {
    let mut blocks = heading(table, analysis.names_machines());
    blocks.push(Block::Table(figures(table)));
    let further =
        [ratios(table), outages(table), starts(table), busiest(table), open_loop(table), harness(table)];
    blocks.extend(further.into_iter().flatten().map(Block::Table));
    blocks.extend(worst_served(table));
    for summary in table.summaries() {
        let line = |mark: &Mark| Block::Paragraph(format!("! {}: {}", summary.algorithm, mark.message));
        blocks.extend(summary.marks.iter().map(line));
    }
    blocks
}

fn caveats(analysis: &Analysis) -> impl Iterator<Item = Block> {
    let partial = analysis.data.header.partial.then(|| "! Partial: not all trials were run.".into());
    superseded(analysis).into_iter().chain(partial).map(Block::Paragraph)
}

fn key() -> Block {
    let key =
        "± is a 95% interval; * marks a best that leads beyond chance, by 1% and by the harness's error.";
    Block::Paragraph(key.into())
}

/// As in `n=25 groups=4`, without those that are `stated` elsewhere.
pub fn describe_settings(settings: &[(&str, String)], stated: &[&str]) -> String {
    let is_news =
        |(name, value): &&(&str, String)| !stated.contains(name) && (*name, &**value) != ("switch-cost", "0");
    Vec::from_iter(settings.iter().filter(is_news).map(|(name, value)| format!("{name}={value}"))).join(" ")
}

fn heading(table: &Table, names_machine: bool) -> Vec<Block> {
    let Summary { scenario, engine, .. } = table.first();
    let trials = table.summaries().map(|summary| summary.trials).max().unwrap_or(0);
    let trials = counted(trials, "trial");
    let mut title = format!("{}, n={}: {trials} on engine {engine}", scenario.topology(), scenario.n());
    if let Some(machine) = table.machine().filter(|_| names_machine) {
        title += &format!(" of machine {machine}");
    }
    title.extend(placement(table));
    let ran = table.summaries().filter(|summary| summary.trials > 0);
    let windows: IndexSet<_> = ran.clone().map(|summary| &summary.scenario).collect();
    let options = describe_settings(&table.settings, &["topology", "n", "engine", "machine"]);
    let window = |Summary { algorithm, scenario, .. }: &Summary| {
        Some(format!("{algorithm} {} after {}", scenario.duration.as_ref()?, scenario.warmup.as_ref()?))
    };
    let windows = (windows.len() > 1)
        .then(|| format!("windows: {}", Vec::from_iter(ran.filter_map(window)).join(", ")));
    let lines = std::iter::once(options).chain(windows).chain(notes(table.summaries()));
    std::iter::once(Block::Heading(title)).chain(lines.map(Block::Paragraph)).collect()
}

/// How the threads waited, and on which cores.
fn placement(table: &Table) -> Option<String> {
    let all = Vec::from_iter(table.summaries().filter_map(|summary| summary.harness.as_ref()));
    let (waiting, most) = (all.first()?.waiting, all.iter().map(|it| it.cores).max()?);
    let up_to = if all.iter().any(|it| it.cores < most) { "up to " } else { "" };
    let ids = BTreeSet::from_iter(all.iter().flat_map(|it| &it.core_ids));
    let ids = Vec::from_iter(ids.iter().map(ToString::to_string)).join(",");
    let named =
        if waiting == Waiting::Clock && !ids.is_empty() { format!(": cpu {ids}") } else { String::new() };
    Some(format!(" (waiting: {waiting}, {up_to}{} each{named})", counted(most, "core")))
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
                _ => format!("{star}{}", with_interval(estimate, shown(measure.is_time()))),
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
    let [p50, p99] = ["p50", "p99"].map(|level| format!("{heading} {level}"));
    let header = ["algorithm", "entries/s", heading, &p50, &p99, "sync delay", "sync p99", "hops", "round"];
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

fn outages(table: &Table) -> Option<TextTable> {
    let row = |summary: &Summary| {
        let stall = with_interval(summary.longest_stall_ns, rounded);
        let stall = if summary.blocked > 0 { "without end".into() } else { stall };
        summary.scenario.has_outages().then(|| vec![name(summary), stall, summary.blocked.to_string()])
    };
    grid_of(&["outage", "longest stall", "blocked"], table, row)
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
    grid_of(&["open loop", "offered/s", "achieved/s", "for a client", "response", "response p99"], table, row)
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
    let header =
        ["fidelity", "entries/s", "wait", "sync delay", "late p50", "late p99", "overhold p99", "reruns"];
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
