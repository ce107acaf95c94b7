//! Entries over time, in a scenario with outages.

use super::data::{Data, Plot};
use super::plotter::Plotter;
use super::time_axis::{in_milliseconds, time_axis};
use super::warnings;
use crate::analysis::Row;
use crate::base::{NEVER, Nanos, rounded, seconds};
use crate::measure::{Estimate, OutageRecord, Ratio, Units};
use crate::model::{Names, Outage};
use crate::report::draw::axis::{Axis, Variable};
use crate::report::draw::lines::{Line, Lines};
use crate::report::draw::value::Value;

/// Each whole slice of time, with the entries a second in it over all trials.
fn rates(row: &Row) -> Vec<([Nanos; 2], Estimate)> {
    let mut trials =
        Vec::from_iter(row.records.iter().filter_map(|it| Some((it.trial, it.tally.outages.clone()?))));
    let last_start = |it: &OutageRecord| (it.entries.len().saturating_sub(1) as u64) << it.slice_log2;
    let end = trials.iter().map(|(_, it)| last_start(it)).max().unwrap_or(0);
    trials.iter_mut().for_each(|(_, it)| it.reach(end));
    let width: Nanos = trials.first().map_or(1, |(_, it)| 1 << it.slice_log2);
    let units = Units::of_trials(trials.iter().map(|(trial, it)| (*trial, it)));
    let slice = |index: u64| {
        let entries = |it: &OutageRecord| it.entries.get(index as usize).copied().unwrap_or(0) as f64;
        (
            [index * width, (index + 1) * width],
            units.ratio(|it| Ratio(entries(it), seconds(width))).estimate(),
        )
    };
    (0..end / width).map(slice).collect()
}

/// One outage as it happened in all trials: the time that it covers, and its description.
fn describe(all: &[&Outage], names: &Names) -> ([Nanos; 2], String) {
    let from = all.iter().map(|it| it.from_ns).min().unwrap_or(0);
    let until = all.iter().map(|it| it.until()).max().unwrap_or(0);
    let process = all[0].process.filter(|_| all.iter().all(|it| it.process == all[0].process));
    let who = process.map_or("a holder".into(), |process| format!("process {}", names.process(process)));
    let what = format!("{} of {who} at {}", all[0].kind.option(), rounded(from as f64));
    match until {
        NEVER => ([from, from], what),
        _ => ([from, until], format!("{what}, until {}", rounded(until as f64))),
    }
}

pub fn plot(plotter: &Plotter) -> Option<Plot> {
    let records = || plotter.table.rows.iter().flat_map(|row| row.records);
    let happened = Vec::from_iter(records().filter_map(|it| Some(&it.tally.outages.as_ref()?.outages)));
    let (count, names) = (happened.iter().map(|all| all.len()).max()?, &records().next()?.names);
    let outage =
        |index: usize| describe(&Vec::from_iter(happened.iter().filter_map(|all| all.get(index))), names);
    let (spans, descriptions): (Vec<_>, Vec<_>) = (0..count).map(outage).unzip();

    let mut data = Data::with_columns(&["algorithm", "from_ns", "to_ns", "mean", "ci95", "marks"]);
    data.clock_ms = names.clock.as_ref().map(in_milliseconds);
    let (mut lines, mut end, mut highest) = (Vec::new(), 1, 0.0);
    for (row, label) in plotter.rows() {
        let (name, marks) = (row.summary.algorithm.as_str(), warnings::kinds([row]));
        let point = |([from, to], rate): ([Nanos; 2], Estimate)| {
            (end, highest) = (to.max(end), rate.mean.unwrap_or(0.0).max(highest));
            let value =
                data.add_value(Some(name), &[name], &[Some(from as f64), Some(to as f64)], rate, &marks);
            // So many whiskers would hide the curves.
            (from.midpoint(to) as f64, Value { estimate: Estimate { ci95: None, ..rate }, ..value })
        };
        let points = rates(row).into_iter().map(point).collect();
        lines.push(Line { label, owner: Some(name), style: plotter.palette.style(name), points });
    }
    let x = time_axis(names.clock.as_ref(), 0, end);
    let y = Axis::linear(Variable { label: "entries per second", is_time: false }, highest);
    let bands =
        spans.into_iter().filter(|[from, _]| *from <= end).map(|span| span.map(|time| time as f64)).collect();
    let mut canvas = plotter.canvas("Entries over time");
    Lines { x, y, lines, reference: None, bands }.draw(&mut canvas);
    if !descriptions.is_empty() {
        canvas.remark(&format!("Ruled or tinted: {}.", descriptions.join("; ")));
    }
    Some(plotter.finish("entries over time", "entries", canvas, data))
}
