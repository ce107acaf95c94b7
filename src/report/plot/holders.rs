//! Which group held the resource, over the whole window of the first trial.

use std::collections::BTreeMap;

use super::data::{Data, Plot};
use super::groups::GroupColours;
use super::plotter::Plotter;
use super::time_axis::{in_milliseconds, time_axis};
use crate::base::Nanos;
use crate::protocol::Group;
use crate::report::draw::axis::Area;
use crate::report::draw::canvas::{Anchor, FONT, MARGIN, WIDTH, rectangle, series, tenths};
use crate::report::draw::text::{fit, widest};
use crate::store::Record;

const ROW: f64 = 24.0;
const BAR: f64 = 20.0;

fn start(record: &Record) -> Nanos {
    record.window.map_or(0, |window| window.warmup_ns)
}

/// Of a period's length, for each colour.
fn shares(held: &BTreeMap<Group, Nanos>, [from, to]: [Nanos; 2], colours: &GroupColours) -> Vec<f64> {
    let mut shares = vec![0.0; colours.names.len()];
    for (group, held) in held {
        shares[colours.place(*group)] += *held as f64 / to.saturating_sub(from).max(1) as f64;
    }
    shares
}

pub fn plot(plotter: &Plotter) -> Option<Plot> {
    let rows =
        plotter.rows().filter_map(|(row, label)| Some((row.records.first()?, fit(label, FONT, 110.0))));
    let rows: Vec<_> = rows.filter(|(record, _)| !record.tally.holders.is_empty()).collect();
    let ends =
        rows.iter().filter_map(|(it, _)| Some(it.tally.holders.last()?.to_ns.saturating_sub(start(it))));
    let (length, first) = (ends.max()?.max(1), rows[0].0);
    let clock = first.names.clock.as_ref();
    let (axis, colours) =
        (time_axis(clock, start(first), length), GroupColours::of(plotter.table, &first.names));

    let shares_of = Vec::from_iter(colours.names.iter().map(|name| format!("share of {name}")));
    let columns = ["algorithm", "from_ns", "to_ns"].into_iter().chain(shares_of.iter().map(String::as_str));
    let mut data = Data::with_columns(&Vec::from_iter(columns));
    data.clock_ms = clock.map(in_milliseconds);

    let mut canvas = plotter.canvas("Which group held the resource");
    let left = MARGIN + widest(rows.iter().map(|(_, label)| label), FONT).max(30.0).ceil() + 8.0;
    let bottom = canvas.top + ROW * rows.len() as f64;
    let area = Area { left, right: WIDTH - MARGIN - axis.overhang(), top: canvas.top, bottom };
    axis.draw_below(&mut canvas, area);
    for (index, (record, label)) in rows.iter().enumerate() {
        let (owner, top) = (record.key.algorithm.as_str(), area.top + ROW * index as f64);
        let mut paths = vec![String::new(); colours.names.len()];
        for period in &record.tally.holders {
            let times = [period.from_ns, period.to_ns];
            let shares = shares(&period.held_ns, times, &colours);
            let [from, to] = times.map(|time| area.x(&axis, time.saturating_sub(start(record)) as f64));
            let mut level = top + BAR;
            for (path, share) in paths.iter_mut().zip(&shares).filter(|(_, share)| **share > 0.0) {
                let above = level - BAR * share;
                *path += &rectangle(from, above, (to - from).max(0.1), tenths(level) - tenths(above));
                level = above;
            }
            let shares = shares.iter().map(|share| (share * 1e3).round() / 1e3);
            let numbers: Vec<_> = times.iter().map(|time| *time as f64).chain(shares).map(Some).collect();
            canvas.spot(data.add(Some(owner), &[owner], &numbers), &[(from, top), (to, top + BAR)]);
        }
        canvas.group(series(Some(owner), &[(top, ROW)]), |canvas| {
            canvas.text(left - 8.0, top + BAR / 2.0, Anchor::End, label);
            paths.into_iter().enumerate().for_each(|(place, path)| canvas.fill(path, colours.colour(place)));
        });
    }
    colours.draw_legend(&mut canvas);
    Some(plotter.finish("holders", "holders", canvas, data))
}
