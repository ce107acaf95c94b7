//! Who was inside, and with which group, at the start of the first trial's window.

use std::collections::BTreeSet;

use super::draw::axis::{Area, Axis, Quantity};
use super::draw::canvas::{Anchor, Canvas, FONT, Key, LINE, MARGIN, WIDTH, rectangle};
use super::draw::text::{fit, widest};
use super::scenario::Studio;
use super::{Cell, Data, Plot};
use crate::base::time::{Nanos, rounded};
use crate::experiment::{Names, Record};
use crate::measure::Passage;
use crate::protocol::{Group, ProcessId};

/// Paul Tol's bright colours, which are not those of the algorithms.
const GROUP_COLOURS: [&str; 7] =
    ["#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#555555"];
/// The stretch ends when the fastest algorithm has made this many entries.
const ENTRIES: usize = 100;
/// In a larger network only those who entered get a row.
const MOST_IDLE_ROWS: usize = 50;

/// The time that the timelines of a scenario share.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stretch {
    start: Nanos,
    end: Nanos,
}

impl Stretch {
    fn of(timelines: &[&[Passage]]) -> Option<Self> {
        let passages = || timelines.iter().copied().flatten();
        let start = passages().map(|passage| passage.enter_ns).min()?;
        let full = timelines.iter().filter_map(|timeline| Some(timeline.get(ENTRIES)?.enter_ns));
        let end =
            full.filter(|end| *end > start).min().or(passages().map(|passage| passage.exit_ns).max())?;
        Some(Self { start, end })
    }

    fn cut(self, timeline: &[Passage]) -> &[Passage] {
        &timeline[..timeline.partition_point(|passage| passage.enter_ns <= self.end)]
    }
}

pub fn plots(studio: &Studio) -> Vec<Plot> {
    let records = studio.scene.trials.iter().flat_map(|trials| trials.records.iter().copied());
    let records: Vec<&Record> = records.filter(|record| !record.tally.timeline.is_empty()).collect();
    let timelines: Vec<&[Passage]> = records.iter().map(|record| &record.tally.timeline[..]).collect();
    let Some(stretch) = Stretch::of(&timelines) else { return Vec::new() };
    let groups = timelines.iter().flat_map(|timeline| stretch.cut(timeline)).map(|passage| passage.group);
    let groups = Vec::from_iter(groups.collect::<BTreeSet<_>>());
    records.into_iter().map(|record| plot(studio, record, stretch, &groups)).collect()
}

fn plot(studio: &Studio, record: &Record, stretch: Stretch, groups: &[Group]) -> Plot {
    let (names, algorithm, passages) =
        (&record.names, &record.row.algorithm, stretch.cut(&record.tally.timeline));
    let processes: Vec<ProcessId> = match record.row.scenario.n {
        n if n <= MOST_IDLE_ROWS => (0..n).collect(),
        _ => Vec::from_iter(passages.iter().map(|passage| passage.process).collect::<BTreeSet<_>>()),
    };
    let label = format!("time since {}", rounded(stretch.start as f64).replace('u', "µ"));
    let length = stretch.end.saturating_sub(stretch.start).max(1) as f64;
    let axis = Axis::ruler(Quantity { label: &label, is_time: true }, length);
    let mut canvas = studio.canvas(&format!("Who was inside: {algorithm}"));
    let (area, row_height) = draw_rows(&mut canvas, &processes, names, axis.overhang());
    let extent = |from: Nanos, to: Nanos| {
        let [left, right] = [from, to].map(|time| area.x(&axis, time.saturating_sub(stretch.start) as f64));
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
        canvas.fill(
            passages.iter().filter(|passage| sharing.contains(&passage.group)).map(bar).collect(),
            colour,
        );
        legend.push((Key::Patch(colour), group_names(&sharing, names)));
    }
    canvas.legend(&legend.iter().map(|(key, names)| (*key, names.as_str())).collect::<Vec<_>>());
    canvas.remark(&format!("Entries shown: the first {}.", passages.len()));
    studio.plot(&format!("timeline {algorithm}"), canvas, data(passages, names))
}

/// Names as many rows as have room. Returns their area and the height of one.
fn draw_rows(canvas: &mut Canvas, processes: &[ProcessId], names: &Names, overhang: f64) -> (Area, f64) {
    let rows = processes.len().max(1) as f64;
    let wanted_height = if names.processes.is_empty() { 175.0 } else { 375.0 };
    let row_height = (wanted_height / rows).clamp(1.5, LINE);
    let named = processes.iter().enumerate().step_by((LINE / row_height).ceil() as usize);
    let named: Vec<_> =
        named.map(|(row, process)| (row, fit(&names.process(*process), FONT, 90.0))).collect();
    let area = Area {
        left: MARGIN + LINE + widest(named.iter().map(|(_, name)| name), FONT) + 8.0,
        right: WIDTH - MARGIN - overhang,
        top: canvas.top + 2.0,
        bottom: canvas.top + 2.0 + (rows * row_height + 6.0).max(50.0),
    };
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
        data.add(&[&process, &group, &request, &enter, &exit].map(|text| Cell::Text(text)));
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
    fn the_stretch_ends_before_any_timeline_has_run_out() {
        let (fast, slow) = (every(2, 200), every(10, 200));
        let stretch = Stretch::of(&[&slow, &fast]).unwrap();
        assert_eq!(stretch, Stretch { start: 2, end: 202 });
        assert_eq!([stretch.cut(&fast).len(), stretch.cut(&slow).len()], [101, 20]);
    }

    #[test]
    fn a_short_run_is_shown_whole() {
        assert_eq!(Stretch::of(&[&every(2, 5), &every(10, 5)]), Some(Stretch { start: 2, end: 51 }));
    }
}
