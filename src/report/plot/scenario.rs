//! The plots of one scenario.

use super::data::{Data, Plot, PlotGroup};
use super::draw::axis::Axis;
use super::draw::bars::{Dots, draw_dots};
use super::palette::Palette;
use super::plotter::Plotter;
use super::{load, percentiles, timeline, warnings};
use crate::analysis::Table;
use crate::config::Engine;
use crate::measure::Measure::{
    self, Hops, Messages, RoundSize, Start, SyncDelay, Throughput, Utilization, Wait,
};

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

const MEANS_GUIDE: &str = "Whiskers are 95% intervals over trials. One trial has none.";
const PERCENTILES_GUIDE: &str = "The samples of all trials together. A curve ends where its samples run out.";
const LOAD_GUIDE: &str = "Messages received or forwarded. A disc's area is its process's share of them, on one \
    scale for all algorithms: equal discs mean that no process is a bottleneck. Trees of over 200 processes are not drawn.";
const TIMELINE_GUIDE: &str = "A bar lasts from an entry to its exit, and every other round is shaded. \
    All algorithms are shown on one time scale, early in the first trial.";
const NO_TIMELINE: &str = "No entry of this scenario's first trial is on record.";
const HARNESS_GUIDE: &str = "Fidelity is a mean on threads over that of the same trials simulated: 1 is perfect. \
    Lateness is how long after its due time a message was handled; overshoot, how long after it a hold ended.";

pub fn of_scenario(table: &Table, palette: &Palette, is_partial: bool) -> Vec<PlotGroup> {
    let labels = table.rows.iter().map(|row| warnings::label(&row.summary.algorithm, [row])).collect();
    let plotter = Plotter { table, palette, is_partial, labels };
    let mut percentiles = vec![
        percentiles::plot(&plotter, "Waiting time", |record| Some(&record.tally.wait)),
        percentiles::plot(&plotter, "Synchronization delay", |record| Some(&record.tally.sync_delay)),
    ];
    if table.has_starts() {
        percentiles
            .insert(0, percentiles::plot(&plotter, Start.title(), |record| record.tally.start.as_ref()));
    }
    let timelines = timeline::plots(&plotter);
    let timeline_guide = if timelines.is_empty() { NO_TIMELINE } else { TIMELINE_GUIDE };
    let groups = [
        (
            "Means",
            MEANS_GUIDE,
            measures(&[table]).into_iter().map(|measure| plotter.means(measure)).collect(),
        ),
        ("Percentiles", PERCENTILES_GUIDE, percentiles),
        ("Fidelity and lateness", HARNESS_GUIDE, harness(&plotter)),
        ("Messages handled by each process", LOAD_GUIDE, load::plots(&plotter)),
        ("Who was inside", timeline_guide, timelines),
    ];
    let groups = groups.into_iter().filter(|(_, guide, plots)| !plots.is_empty() || *guide == NO_TIMELINE);
    groups.map(|(heading, guide, plots)| PlotGroup { heading: heading.into(), guide, plots }).collect()
}

fn harness(plotter: &Plotter) -> Vec<Plot> {
    if plotter.table.first().engine == Engine::Sim {
        return Vec::new();
    }
    vec![
        fidelity(plotter),
        percentiles::plot(plotter, "Lateness", |record| Some(&record.timing.as_ref()?.lateness)),
        percentiles::plot(plotter, "Hold overshoot", |record| Some(&record.timing.as_ref()?.hold_overshoot)),
    ]
}

fn fidelity(plotter: &Plotter) -> Plot {
    let measures = ["throughput", "wait", "sync delay"];
    let mut data = Data::with_columns(&["algorithm", "measure", "mean", "ci95"]);
    let mut dots = Vec::new();
    for (summary, label) in plotter.rows() {
        let Some(fidelity) = summary.fidelity else { continue };
        let values = vec![fidelity.throughput, fidelity.wait, fidelity.sync_delay];
        for (measure, value) in measures.into_iter().zip(&values) {
            data.add(&[&summary.algorithm, measure], &[value.mean, value.ci95]);
        }
        dots.push(Dots { label, style: plotter.palette.style(&summary.algorithm), values });
    }
    let axis =
        Axis::around_one("on threads over simulated", dots.iter().flat_map(|dots| dots.values.clone()));
    let mut canvas = plotter.canvas("Fidelity");
    draw_dots(&mut canvas, &axis, &measures, &dots, Some(1.0));
    plotter.finish("fidelity", canvas, data)
}
