//! The plots of one scenario.

use super::draw::axis::{Axis, Quantity};
use super::draw::bars::{Bar, Dots, draw_bars, draw_dots};
use super::draw::canvas::Canvas;
use super::{Album, Cell, Data, Doubts, Palette, Plot, estimate_columns, load, percentiles, timeline};
use crate::experiment::{Engine, Row, Summary};
use crate::measure::{Estimate, Measure};
use crate::report::scene::Scene;

pub const MEASURES: [Measure; 6] = [
    Measure::Throughput,
    Measure::Wait,
    Measure::SyncDelay,
    Measure::Messages,
    Measure::Hops,
    Measure::RoundSize,
];

const MEANS_GUIDE: &str = "Whiskers are 95% intervals over trials. One trial has none.";
const PERCENTILES_GUIDE: &str = "The samples of all trials together. A curve ends where its samples run out.";
const LOAD_GUIDE: &str = "Messages received or forwarded. A disc's area is its process's share of them, on one \
    scale for all algorithms: equal discs mean that no process is a bottleneck. Trees of over 200 processes are not drawn.";
const TIMELINE_GUIDE: &str = "A bar lasts from an entry to its exit, and every other round is shaded. \
    All algorithms are shown on one time scale, early in the first trial.";
const NO_TIMELINE: &str = "No entry of this scenario's first trial is on record.";
const HARNESS_GUIDE: &str = "Fidelity is a mean on threads over that of the same trials simulated: 1 is perfect. \
    Lateness is how long after its due time a message was handled; overshoot, how long after it a hold ended.";

/// What all plots of a scenario need.
pub struct Studio<'a> {
    pub scene: &'a Scene<'a>,
    pub palette: &'a Palette<'a>,
    doubts: &'a Doubts,
    /// Each algorithm's name, with the sign of a row that is not to be trusted.
    pub labels: Vec<String>,
}

pub fn of_scenario(scene: &Scene, palette: &Palette, doubts: &Doubts) -> Vec<Album> {
    let labels =
        scene.trials.iter().map(|trials| doubts.label(&trials.row.algorithm, [trials.row])).collect();
    let studio = Studio { scene, palette, doubts, labels };
    let percentiles = vec![
        percentiles::plot(&studio, "Waiting time", |record| Some(&record.tally.wait)),
        percentiles::plot(&studio, "Synchronization delay", |record| Some(&record.tally.sync_delay)),
    ];
    let timelines = timeline::plots(&studio);
    let timeline_guide = if timelines.is_empty() { NO_TIMELINE } else { TIMELINE_GUIDE };
    let albums = [
        ("Means", MEANS_GUIDE, MEASURES.into_iter().map(|measure| studio.means(measure)).collect()),
        ("Percentiles", PERCENTILES_GUIDE, percentiles),
        ("Fidelity and lateness", HARNESS_GUIDE, studio.harness()),
        ("Messages handled by each process", LOAD_GUIDE, load::plots(&studio)),
        ("Who was inside", timeline_guide, timelines),
    ];
    let albums = albums.into_iter().filter(|(_, guide, plots)| !plots.is_empty() || *guide == NO_TIMELINE);
    albums.map(|(heading, guide, plots)| Album { heading: heading.into(), guide, plots }).collect()
}

impl Studio<'_> {
    pub fn canvas(&self, title: &str) -> Canvas {
        Canvas::new(title, &self.scene.title())
    }

    /// For a plot of one algorithm.
    pub fn canvas_of(&self, title: &str, row: &Row) -> Canvas {
        self.canvas(&format!("{title}: {}", self.doubts.label(&row.algorithm, [row])))
    }

    pub fn finish(&self, name: &str, mut canvas: Canvas, data: Data) -> Plot {
        self.doubts.remark(&mut canvas, self.scene.trials.iter().map(|trials| trials.row));
        self.plot(name, canvas, data)
    }

    /// For a plot of one algorithm.
    pub fn finish_of(&self, name: &str, row: &Row, mut canvas: Canvas, data: Data) -> Plot {
        self.doubts.remark(&mut canvas, [row]);
        self.plot(&format!("{name} {}", row.algorithm), canvas, data)
    }

    fn plot(&self, name: &str, canvas: Canvas, data: Data) -> Plot {
        Plot {
            name: format!("{name} {}{}", self.scene.topology, self.scene.suffix()),
            svg: canvas.finish(),
            data,
        }
    }

    fn rows(&self) -> impl Iterator<Item = (&Summary, &String)> {
        self.scene.summaries.iter().zip(&self.labels)
    }

    fn means(&self, measure: Measure) -> Plot {
        let quantity = Quantity { label: measure.label(), is_time: measure.is_time() };
        let values: Vec<_> = self.scene.summaries.iter().map(|summary| summary.estimate(measure)).collect();
        self.bars(measure.title(), quantity, &values)
    }

    /// `values` has one for each algorithm.
    pub fn bars(&self, title: &str, quantity: Quantity, values: &[Estimate]) -> Plot {
        let [mean, ci95] = estimate_columns(quantity.is_time);
        let mut data = Data::with_columns(&["algorithm", mean, ci95]);
        let mut bars = Vec::new();
        for ((summary, label), value) in self.rows().zip(values.iter().copied()) {
            data.add(&[Cell::Text(&summary.algorithm), Cell::Number(value.mean), Cell::Number(value.ci95)]);
            bars.push(Bar { label: label.clone(), style: self.palette.style(&summary.algorithm), value });
        }
        let mut canvas = self.canvas(title);
        draw_bars(&mut canvas, quantity, &bars);
        self.finish(&title.to_lowercase(), canvas, data)
    }

    fn harness(&self) -> Vec<Plot> {
        if self.scene.summaries[0].engine == Engine::Sim {
            return Vec::new();
        }
        vec![
            self.fidelity(),
            percentiles::plot(self, "Lateness", |record| Some(&record.timing.as_ref()?.lateness)),
            percentiles::plot(self, "Hold overshoot", |record| Some(&record.timing.as_ref()?.hold_overshoot)),
        ]
    }

    fn fidelity(&self) -> Plot {
        let measures = ["throughput", "wait", "sync delay"];
        let mut data = Data::with_columns(&["algorithm", "measure", "mean", "ci95"]);
        let mut dots = Vec::new();
        for (summary, label) in self.rows() {
            let Some(fidelity) = summary.fidelity else { continue };
            let values = vec![fidelity.throughput, fidelity.wait, fidelity.sync_delay];
            for (measure, value) in measures.into_iter().zip(&values) {
                let [mean, ci95] = [value.mean, value.ci95].map(Cell::Number);
                data.add(&[Cell::Text(&summary.algorithm), Cell::Text(measure), mean, ci95]);
            }
            dots.push(Dots { label, style: self.palette.style(&summary.algorithm), values });
        }
        let axis =
            Axis::around_one("on threads over simulated", dots.iter().flat_map(|dots| dots.values.clone()));
        let mut canvas = self.canvas("Fidelity");
        draw_dots(&mut canvas, &axis, &measures, &dots, Some(1.0));
        self.finish("fidelity", canvas, data)
    }
}
