//! The plots of one scenario.

use super::data::{Data, Plot, PlotGroup};
use super::palette::Palette;
use super::plotter::Plotter;
use super::{holders, load, outages, percentiles, timeline, warnings};
use crate::analysis::Table;
use crate::config::Engine;
use crate::engine::threads::Timing;
use crate::measure::Measure::{
    self, Hops, Messages, RoundSize, Start, SyncDelay, Throughput, Utilization, Wait,
};
use crate::measure::{Quantity, Samples, Units};
use crate::report::draw::axis::Axis;
use crate::report::draw::bars::{Dots, draw_dots};
use crate::store::tallies;

/// The means that are plotted of these tables.
pub fn measures(tables: &[&Table]) -> Vec<Measure> {
    let start = tables.iter().any(|table| table.has_starts()).then_some(Start);
    let utilization =
        tables.iter().any(|table| table.first().scenario.has_message_costs()).then_some(Utilization);
    [Throughput]
        .into_iter()
        .chain(start)
        .chain([Wait, SyncDelay, Messages, Hops, RoundSize])
        .chain(utilization)
        .collect()
}

const OUTAGES_GUIDE: &str = "Means over trials in slices of time, from the start of the warm-up on.";
const MEANS_GUIDE: &str = "Whiskers are 95% intervals over trials. One trial has none.";
const PERCENTILES_GUIDE: &str = "The samples of all trials together. A curve ends where its samples run out. \
    Whiskers are 95% intervals, at the 90th and the 99th percentile and so on.";
const LOAD_GUIDE: &str = "Messages received or forwarded. A disc's area is its process's share of them, on one \
    scale for all algorithms: equal discs mean that no process is a bottleneck. Trees of over 200 processes are not drawn.";
const HOLDERS_GUIDE: &str = "The whole of the first trial's window. White is time with nobody inside. Where groups \
    change too often to draw, each column shows their shares of a slice of time.";
const TIMELINE_GUIDE: &str = "The first trial. A bar lasts from an entry to its exit. A trace is shown from its start; \
    otherwise all algorithms are shown for the same short time, and every other round is shaded.";
const NO_TIMELINE: &str = "No entry of this scenario's first trial is on record.";
const HARNESS_GUIDE: &str = "Fidelity is a mean on threads over that of the same trials simulated: 1 is perfect. \
    Lateness is how long after its due time a message was handled; overshoot, how long after it a hold ended.";

pub fn of_scenario(table: &Table, palette: &Palette, is_partial: bool) -> Vec<PlotGroup> {
    let labels = table.rows.iter().map(|row| warnings::label(&row.summary.algorithm, [row])).collect();
    let plotter = Plotter { table, palette, is_partial, labels };
    let percentiles = |time: Measure| {
        percentiles::plot(&plotter, time.title(), &Quantity::Mean(time).short_name(), |row| {
            tallies(row.records).field(|tally| Some(time.samples(tally)))
        })
    };
    let percentiles =
        table.has_starts().then_some(Start).into_iter().chain([Wait, SyncDelay]).map(percentiles).collect();
    let timelines = timeline::plots(&plotter);
    let timeline_guide = if timelines.is_empty() { NO_TIMELINE } else { TIMELINE_GUIDE };
    let groups = [
        ("Outages", OUTAGES_GUIDE, Vec::from_iter(outages::plot(&plotter))),
        (
            "Means",
            MEANS_GUIDE,
            measures(&[table]).into_iter().map(|measure| plotter.means(measure)).collect(),
        ),
        ("Percentiles", PERCENTILES_GUIDE, percentiles),
        ("Fidelity and lateness", HARNESS_GUIDE, harness(&plotter)),
        ("Which group held the resource", HOLDERS_GUIDE, Vec::from_iter(holders::plot(&plotter))),
        ("Who was inside", timeline_guide, timelines),
        ("Messages handled by each process", LOAD_GUIDE, load::plots(&plotter)),
    ];
    let groups = groups.into_iter().filter(|(_, guide, plots)| !plots.is_empty() || *guide == NO_TIMELINE);
    groups.map(|(heading, guide, plots)| PlotGroup { heading: heading.into(), guide, plots }).collect()
}

fn harness(plotter: &Plotter) -> Vec<Plot> {
    if plotter.table.first().engine == Engine::Sim {
        return Vec::new();
    }
    let percentiles = |title, short_name, samples: fn(&Timing) -> &Samples| {
        percentiles::plot(plotter, title, short_name, |row| {
            Units::of_trials(
                row.records.iter().filter_map(|it| Some((it.trial, samples(it.timing.as_ref()?)))),
            )
        })
    };
    vec![
        fidelity(plotter),
        percentiles("Lateness", "lateness", |timing| &timing.lateness),
        percentiles("Hold overshoot", "overshoot", |timing| &timing.hold_overshoot),
    ]
}

fn fidelity(plotter: &Plotter) -> Plot {
    let measures = ["throughput", "wait", "sync delay"];
    let mut data = Data::with_columns(&["algorithm", "measure", "mean", "ci95", "marks"]);
    let mut dots = Vec::new();
    for (row, label) in plotter.rows() {
        let Some(fidelity) = row.summary.fidelity else { continue };
        let (name, marks) = (row.summary.algorithm.as_str(), warnings::kinds([row]));
        let add =
            |(measure, estimate)| Some(data.add_value(Some(name), &[name, measure], &[], estimate, &marks));
        let estimates = [fidelity.throughput, fidelity.wait, fidelity.sync_delay];
        let values = measures.into_iter().zip(estimates).map(add).collect();
        dots.push(Dots { label, owner: Some(name), style: plotter.palette.style(name), values });
    }
    let estimates = dots.iter().flat_map(|dots| &dots.values).flatten().map(|value| value.estimate);
    let axis = Axis::around_one("on threads over simulated", estimates);
    let mut canvas = plotter.canvas("Fidelity");
    draw_dots(&mut canvas, &axis, &measures, &dots, Some(1.0));
    plotter.finish("fidelity", "fidelity", canvas, data)
}
