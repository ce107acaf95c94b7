//! Who was inside, and with which group, in the first trial: all through a trace, or else at the window's start.

use std::collections::BTreeSet;

use super::data::{Data, Plot, TimeScale};
use super::groups::GroupColours;
use super::plotter::Plotter;
use super::time_axis::{in_milliseconds, time_axis};
use crate::analysis::Row;
use crate::base::{Nanos, rounded};
use crate::measure::Passage;
use crate::model::Names;
use crate::protocol::ProcessId;
use crate::report::draw::axis::Area;
use crate::report::draw::canvas::{Anchor, Canvas, FONT, LINE, MARGIN, WIDTH, move_to, rectangle, tenths};
use crate::report::draw::text::{fit, widest};
use crate::store::Record;

/// Without a trace, the timelines last as long as the fastest algorithm takes for this many entries.
const ENTRIES: usize = 100;
/// In a larger network only those who entered get a row.
const MOST_IDLE_ROWS: usize = 50;

/// The part of a record's passages that is drawn.
struct Stretch<'a> {
    row: &'a Row<'a>,
    record: &'a Record,
    passages: &'a [Passage],
    start: Nanos,
    length: Nanos,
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
        let (start, is_whole) = (passages[0].enter_ns, new_round.is_some());
        let mut stretch = Self { row, record, passages, start, length: 0, is_whole };
        if stretch.is_trace() && record.window.is_none() {
            stretch.start = 0;
        }
        let last_exit = passages.iter().map(|passage| passage.exit_ns).max()?;
        // Of those who entered at the last moment on record, some may be missing.
        let end = if stretch.is_cut() { passages.last()?.enter_ns.saturating_sub(1) } else { last_exit };
        stretch.length = end.saturating_sub(stretch.start).max(1);
        Some(stretch)
    }

    fn is_trace(&self) -> bool {
        self.record.key.scenario.trace.is_some()
    }

    /// Not all entries are on record.
    fn is_cut(&self) -> bool {
        (self.record.tally.timeline.len() as u64) < self.record.tally.entries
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
    let Some(first) = stretches.first() else { return Vec::new() };
    let colours = GroupColours::of(plotter.table, &first.record.names);
    if first.is_trace() {
        // One scale for those that end at about the same time. One that falls far behind has its own.
        let whole = || stretches.iter().filter(|it| !it.is_cut()).map(|it| it.length);
        let limit = whole().min().map_or(0, |shortest| shortest.saturating_add(shortest / 4));
        let common = whole().filter(|length| *length <= limit).max().unwrap_or(0);
        stretches.iter_mut().filter(|it| !it.is_cut()).for_each(|it| it.length = it.length.max(common));
    } else {
        let length = common_length(&stretches.iter().map(|stretch| stretch.passages).collect::<Vec<_>>());
        stretches.iter_mut().for_each(|stretch| stretch.length = length);
    }
    stretches.iter().map(|stretch| plot(plotter, stretch, &colours)).collect()
}

fn plot(plotter: &Plotter, stretch: &Stretch, colours: &GroupColours) -> Plot {
    let Stretch { row, record, passages, start, length, is_whole } = *stretch;
    let passages = &passages[..passages.partition_point(|it| it.enter_ns <= start.saturating_add(length))];
    let names = &record.names;
    let processes: Vec<ProcessId> = match record.tally.waits_by_process.len() {
        n if n <= MOST_IDLE_ROWS => (0..n).collect(),
        _ => Vec::from_iter(passages.iter().map(|passage| passage.process).collect::<BTreeSet<_>>()),
    };
    let axis = time_axis(names.clock.as_ref(), start, length);
    let mut canvas = plotter.canvas_of("Who was inside", row);
    let (area, row_height) = draw_rows(&mut canvas, &processes, names, axis.overhang());
    let extent = |from: Nanos, to: Nanos| {
        let [left, right] = [from, to].map(|time| area.x(&axis, time.saturating_sub(start) as f64));
        (left, (right - left).max(0.8))
    };
    let band = |round: &[Passage]| {
        let (left, width) =
            extent(round[0].enter_ns, round.iter().map(|passage| passage.exit_ns).max().unwrap_or(0));
        rectangle(left, area.top, width, area.bottom - area.top)
    };
    if !stretch.is_trace() {
        canvas.fill(passages.chunk_by(|a, b| a.group == b.group).step_by(2).map(band).collect(), "#f0f0f0");
    }
    axis.draw_below(&mut canvas, area);
    // A set, since the bars of a long trace fall on each other.
    let mut bars = vec![BTreeSet::new(); colours.names.len()];
    for passage in passages {
        let (left, width) = extent(passage.enter_ns, passage.exit_ns);
        let row = processes.partition_point(|process| *process < passage.process) as f64;
        let middle = tenths(area.top + (row + 0.5) * row_height);
        bars[colours.place(passage.group)].insert(format!("{}h{}", move_to(left, middle), tenths(width)));
    }
    for (place, bars) in bars.into_iter().enumerate() {
        canvas.stroke(bars.into_iter().collect(), colours.colour(place), tenths(0.8 * row_height));
    }
    colours.draw_legend(&mut canvas);
    let caveat = if is_whole { "" } else { " Those who entered earlier are not shown." };
    let (shown, all, since) = (passages.len(), record.tally.entries, rounded(start as f64));
    let since = if start > 0 { format!(", from {since} into the trial") } else { String::new() };
    canvas.remark(&format!("Entries shown: {shown} of {all}{since}.{caveat}"));
    if stretch.is_trace() && stretch.is_cut() {
        canvas.remark("For a later stretch, run again with --from.");
    }
    let mut data = data(passages, names);
    data.clock_ms = names.clock.as_ref().map(in_milliseconds);
    data.timeline = Some(TimeScale { start, length, edges: [area.left, area.right, area.top, area.bottom] });
    plotter.finish_of("timeline", row, canvas, data)
}

/// Names as many rows as have room. Returns their area and the height of one.
fn draw_rows(canvas: &mut Canvas, processes: &[ProcessId], names: &Names, overhang: f64) -> (Area, f64) {
    let rows = processes.len().max(1) as f64;
    let wanted_height = if names.processes.is_empty() { 175.0 } else { 375.0 };
    let row_height = (wanted_height / rows).clamp(1.5, LINE);
    let named = processes.iter().enumerate().step_by((LINE / row_height).ceil() as usize);
    let named: Vec<_> =
        named.map(|(row, process)| (row, fit(&names.process(*process), FONT, 90.0))).collect();
    let (left, top) = (
        MARGIN + LINE + widest(named.iter().map(|(_, name)| name), FONT).max(16.0).ceil() + 8.0,
        canvas.top + 2.0,
    );
    let bottom = top + (rows * row_height + 6.0).max(50.0).ceil();
    let area = Area { left, right: WIDTH - MARGIN - overhang, top, bottom };
    canvas.upright_text(MARGIN + LINE / 2.0 - 2.0, area.top.midpoint(area.bottom), "process");
    for (row, name) in named {
        canvas.text(area.left - 5.0, area.top + (row as f64 + 0.5) * row_height, Anchor::End, &name);
    }
    (area, row_height)
}

fn data(passages: &[Passage], names: &Names) -> Data {
    let mut data = Data::with_columns(&["process", "group", "request_ns", "enter_ns", "exit_ns"]);
    for passage in passages {
        let (process, group) = (names.process(passage.process), names.group(passage.group));
        let [request, enter, exit] =
            [passage.request_ns, passage.enter_ns, passage.exit_ns].map(|time| time.to_string());
        data.add(None, &[&process, &group, &request, &enter, &exit].map(String::as_str), &[]);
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
