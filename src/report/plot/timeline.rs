//! Who was inside, and with which group, at the start of the first trial's window.

use std::collections::BTreeSet;

use super::data::{Data, Plot};
use super::draw::axis::{Area, Axis, Variable};
use super::draw::canvas::{Anchor, Canvas, FONT, Key, LINE, MARGIN, WIDTH, rectangle};
use super::draw::text::{fit, widest};
use super::plotter::Plotter;
use crate::analysis::Row;
use crate::base::{Nanos, rounded};
use crate::measure::Passage;
use crate::model::Names;
use crate::protocol::{Group, ProcessId};
use crate::store::Record;

/// Paul Tol's bright colours, which are not those of the algorithms.
const GROUP_COLOURS: [&str; 7] =
    ["#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#555555"];
/// The timelines last as long as the fastest algorithm takes for this many entries.
const ENTRIES: usize = 100;
/// In a larger network only those who entered get a row.
const MOST_IDLE_ROWS: usize = 50;

/// The part of a record's passages that is drawn.
struct Stretch<'a> {
    row: &'a Row<'a>,
    record: &'a Record,
    passages: &'a [Passage],
    start: Nanos,
    /// Nobody who entered earlier can still be inside.
    is_whole: bool,
}

impl<'a> Stretch<'a> {
    /// Those who entered during a warm-up are not on record, so it starts with a new round.
    fn of(row: &'a Row<'a>) -> Option<Self> {
        let record = row.records.first()?;
        let all = &record.tally.timeline[..];
        let first = all.first()?;
        let new_round = match record.window.is_some() || record.key.scenario.warmup.is_some() {
            true => all.iter().take(ENTRIES / 2).position(|passage| passage.group != first.group),
            false => Some(0),
        };
        let passages = &all[new_round.unwrap_or(0)..];
        Some(Self { row, record, passages, start: passages[0].enter_ns, is_whole: new_round.is_some() })
    }
}

fn common_length(timelines: &[&[Passage]]) -> Nanos {
    let since_start = |timeline: &[Passage], time: Nanos| time.saturating_sub(timeline[0].enter_ns);
    let full = timelines.iter().filter_map(|all| Some(since_start(all, all.get(ENTRIES)?.enter_ns)));
    let whole = timelines.iter().flat_map(|all| all.iter().map(|passage| since_start(all, passage.exit_ns)));
    full.filter(|length| *length > 0).min().or(whole.max()).unwrap_or(0).max(1)
}

pub fn plots(plotter: &Plotter) -> Vec<Plot> {
    let mut stretches: Vec<Stretch> = plotter.table.rows.iter().filter_map(Stretch::of).collect();
    let length = common_length(&stretches.iter().map(|stretch| stretch.passages).collect::<Vec<_>>());
    for Stretch { passages, start, .. } in &mut stretches {
        *passages =
            &passages[..passages.partition_point(|passage| passage.enter_ns <= start.saturating_add(length))];
    }
    let groups = stretches.iter().flat_map(|stretch| stretch.passages).map(|passage| passage.group);
    let groups = Vec::from_iter(groups.collect::<BTreeSet<_>>());
    stretches.iter().map(|stretch| plot(plotter, stretch, length, &groups)).collect()
}

fn plot(plotter: &Plotter, stretch: &Stretch, length: Nanos, groups: &[Group]) -> Plot {
    let Stretch { row, record, passages, start, is_whole } = *stretch;
    let names = &record.names;
    let processes: Vec<ProcessId> = match record.tally.waits_by_process.len() {
        n if n <= MOST_IDLE_ROWS => (0..n).collect(),
        _ => Vec::from_iter(passages.iter().map(|passage| passage.process).collect::<BTreeSet<_>>()),
    };
    let axis = Axis::ruler(Variable { label: "time", is_time: true }, length as f64);
    let mut canvas = plotter.canvas_of("Who was inside", row);
    let (area, row_height) = draw_rows(&mut canvas, &processes, names, axis.overhang());
    let extent = |from: Nanos, to: Nanos| {
        let [left, right] = [from, to].map(|time| area.x(&axis, time.saturating_sub(start) as f64));
        (left, (right - left).max(1.0))
    };
    let band = |round: &[Passage]| {
        let (left, width) =
            extent(round[0].enter_ns, round.iter().map(|passage| passage.exit_ns).max().unwrap_or(0));
        rectangle(left, area.top, width, area.bottom - area.top)
    };
    canvas.fill(passages.chunk_by(|a, b| a.group == b.group).step_by(2).map(band).collect(), "#f0f0f0");
    axis.draw_below(&mut canvas, area);
    let mut legend = Vec::new();
    for (index, colour) in GROUP_COLOURS.into_iter().enumerate().take(groups.len()) {
        let sharing: Vec<Group> = groups.iter().copied().skip(index).step_by(GROUP_COLOURS.len()).collect();
        let bar = |passage: &Passage| {
            let (left, width) = extent(passage.enter_ns, passage.exit_ns);
            let row = processes.partition_point(|process| *process < passage.process) as f64;
            rectangle(left, area.top + (row + 0.1) * row_height, width, 0.8 * row_height)
        };
        let bars = passages.iter().filter(|passage| sharing.contains(&passage.group)).map(bar);
        canvas.fill(bars.collect(), colour);
        legend.push((Key::Patch(colour), group_names(&sharing, names)));
    }
    canvas.legend(&legend.iter().map(|(key, names)| (*key, names.as_str())).collect::<Vec<_>>());
    let caveat = if is_whole { "" } else { " Those who entered earlier are not shown." };
    let since = rounded(start as f64);
    canvas.remark(&format!("Entries shown: {}, from {since} into the trial.{caveat}", passages.len()));
    plotter.finish_of("timeline", row, canvas, data(passages, names))
}

/// Names as many rows as have room. Returns their area and the height of one.
fn draw_rows(canvas: &mut Canvas, processes: &[ProcessId], names: &Names, overhang: f64) -> (Area, f64) {
    let rows = processes.len().max(1) as f64;
    let wanted_height = if names.processes.is_empty() { 175.0 } else { 375.0 };
    let row_height = (wanted_height / rows).clamp(1.5, LINE);
    let named = processes.iter().enumerate().step_by((LINE / row_height).ceil() as usize);
    let named: Vec<_> =
        named.map(|(row, process)| (row, fit(&names.process(*process), FONT, 90.0))).collect();
    let (left, top) =
        (MARGIN + LINE + widest(named.iter().map(|(_, name)| name), FONT) + 8.0, canvas.top + 2.0);
    let bottom = top + (rows * row_height + 6.0).max(50.0);
    let area = Area { left, right: WIDTH - MARGIN - overhang, top, bottom };
    canvas.upright_text(MARGIN + LINE / 2.0 - 2.0, area.top.midpoint(area.bottom), "process");
    for (row, name) in named {
        canvas.text(area.left - 5.0, area.top + (row as f64 + 0.5) * row_height, Anchor::End, &name);
    }
    (area, row_height)
}

fn group_names(groups: &[Group], names: &Names) -> String {
    let listed: Vec<String> = groups.iter().take(4).map(|group| names.group(*group)).collect();
    let kind = if groups.len() == 1 { "group" } else { "groups" };
    format!("{kind} {}{}", listed.join(", "), if groups.len() > listed.len() { ", …" } else { "" })
}

fn data(passages: &[Passage], names: &Names) -> Data {
    let mut data = Data::with_columns(&["process", "group", "request_ns", "enter_ns", "exit_ns"]);
    for passage in passages {
        let (process, group) = (names.process(passage.process), names.group(passage.group));
        let [request, enter, exit] =
            [passage.request_ns, passage.enter_ns, passage.exit_ns].map(|time| time.to_string());
        data.add(&[&process, &group, &request, &enter, &exit].map(String::as_str), &[]);
    }
    data
}

#[cfg(test)]
mod tests {
    use super::*;

    fn every(step: Nanos, count: u64) -> Vec<Passage> {
        (1..=count)
            .map(|index| Passage { enter_ns: index * step, exit_ns: index * step + 1, ..Passage::default() })
            .collect()
    }

    #[test]
    fn the_drawing_ends_before_any_timeline_has_run_out() {
        assert_eq!(common_length(&[&every(10, 200), &every(2, 200)]), 200);
    }

    #[test]
    fn a_short_run_is_shown_whole() {
        assert_eq!(common_length(&[&every(2, 5), &every(10, 5)]), 41);
    }
}
