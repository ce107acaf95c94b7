//! Capacities as a table, JSON, CSV and a plot.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::cells::with_interval;
use super::formats::{Format, write_document};
use super::layout::{Block, TextTable};
use super::plot::{self, Palette};
use super::tables::describe_settings;
use crate::analysis::capacity::{Capacity, Limit, Probe};
use crate::analysis::{Analysis, AxisKind, Chart, Curve, Objective, Point, shared_settings};
use crate::base::{Result, three_digits};
use crate::measure::{Measure, Quantity};
use crate::store::{CAPACITIES, Dataset, Folder};

pub const FILES: [&str; 4] = [CAPACITIES, "capacity.csv", "capacity-plot.svg", "capacity-plot.csv"];

#[derive(Debug)]
pub struct Document {
    pub objective: Objective,
    pub command: String,
    /// `rate` or `load`.
    pub option: &'static str,
    pub results: Vec<Capacity>,
    /// The trials of each result's probes.
    pub runs: Vec<Vec<Dataset>>,
}

impl Document {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let Self { objective, command, option, results, .. } = self;
        let (version, slo) = (env!("CARGO_PKG_VERSION"), objective.to_string());
        let json =
            json!({"version": version, "command": command, "slo": slo, "option": option, "results": results});
        let row = |it: &Capacity| {
            let at = it.decisive().filter(|_| it.capacity.mean.is_some());
            json!({"algorithm": it.algorithm, "topology": it.topology, "capacity": it.capacity, "limit": it.limit,
                "offered_per_s": at.and_then(|probe| probe.offered_per_s.mean), "measure": at.map(|it| it.measure).unwrap_or_default()})
        };
        write_document(format, || self.blocks(), &json, results.iter().map(row), out)
    }

    /// Whether the folder holds the results of this command, which gives the same again.
    pub fn is_saved_in(folder: &Path, command: &str) -> bool {
        let saved = std::fs::read(folder.join(FILES[0])).unwrap_or_default();
        serde_json::from_slice::<Value>(&saved).is_ok_and(|saved| saved["command"] == command)
    }

    pub fn save(&self, folder: &mut Folder) -> Result<()> {
        let analyses =
            Vec::from_iter(self.runs.iter().map(|runs| Vec::from_iter(runs.iter().map(Analysis::of))));
        let palette = Palette::of(self.results.iter().map(|it| it.algorithm.as_str()));
        let (plot, staging) = (plot::of_chart(&self.chart(&analyses), &palette, false), folder.staging()?);
        staging.write(FILES[0], |out| self.write(Format::Json, out))?;
        staging.write(FILES[1], |out| self.write(Format::Csv, out))?;
        staging.write(FILES[2], |out| writeln!(out, "{}", plot.svg))?;
        staging.write(FILES[3], |out| plot.data.write(out))?;
        folder.replace(staging, None)
    }

    fn is_trace(&self) -> bool {
        self.option == "load"
    }

    fn label(&self, Capacity { algorithm, topology, .. }: &Capacity) -> String {
        let is_one_topology = self.results.iter().all(|other| other.topology == *topology);
        if is_one_topology { algorithm.clone() } else { format!("{algorithm} on {topology}") }
    }

    /// An unstable load has no figure of its own, only one of the run's length, so it is left out.
    fn chart<'a>(&self, analyses: &'a [Vec<Analysis>]) -> Chart<'a> {
        let point = |(probe, analysis): (&Probe, &'a Analysis)| {
            let (table, x_text) = (&analysis.tables[0], probe.load.to_string());
            let point = Point {
                x_text,
                x: Some(probe.load),
                y: probe.measure,
                table,
                row: &table.rows[0],
                baseline: None,
            };
            probe.is_stable().then_some(point)
        };
        let curve = |(found, analyses): (&Capacity, &'a Vec<Analysis>)| {
            let points = found.probes.iter().zip(analyses).filter_map(point).collect();
            Curve { label: self.label(found), algorithm: Some(found.algorithm.clone()), points }
        };
        let (objective, title) =
            (&self.objective, format!("Stable loads, and the objective {}", self.objective));
        Chart {
            figure: title.clone(),
            name: title.clone(),
            short_name: title.clone(),
            title,
            quantity: objective.quantity().unwrap_or(Quantity::Mean(Measure::Wait)),
            x_label: if self.is_trace() { "times the log's traffic" } else { "arrivals per second" }.into(),
            x_axis: AxisKind::Other,
            y_label: objective.quantity().map_or(objective.column.clone(), |it| it.label()),
            y_is_time: objective.is_time(),
            reference: Some(objective.limit),
            curves: self.results.iter().zip(analyses).map(curve).collect(),
        }
    }

    fn blocks(&self) -> Vec<Block> {
        let Self { objective, option, results, .. } = self;
        let settings = self.runs.iter().flatten().map(|data| data.header.tasks[0].scenario.values());
        let settings = describe_settings(&shared_settings(&Vec::from_iter(settings)), &[option]);
        let header =
            ["algorithm", "limited by", option, "requests/s", &format!("{} there", objective.column)];
        let mut blocks = vec![
            Block::Heading(format!("The highest --{option} that is stable and keeps {objective}, simulated")),
            Block::Paragraph(settings),
            Block::Table(TextTable::new(&header, 2, results.iter().map(|it| self.row(it)))),
        ];
        blocks.extend(results.iter().flat_map(|it| self.remarks(it)).map(Block::Paragraph));
        let unit = if self.is_trace() { "A load of 1 is the log's own traffic. " } else { "" };
        blocks.push(Block::Paragraph(format!("{unit}± is a 95% interval.")));
        blocks
    }

    fn row(&self, found: &Capacity) -> Vec<String> {
        let at = found.decisive().filter(|_| found.capacity.mean.is_some());
        let limit = match found.limit {
            None => "nothing tried",
            Some(Limit::Objective) => "the objective",
            Some(Limit::Overload) => "overload",
            Some(Limit::Unsettled) => "unsettled figures",
            Some(Limit::Fault) => "a FAULT",
        };
        let sign = if at.is_some_and(|probe| !probe.marks.is_empty()) { " !" } else { "" };
        vec![
            self.label(found) + sign,
            limit.into(),
            at.map_or("none".into(), |_| with_interval(found.capacity, three_digits)),
            at.and_then(|probe| probe.offered_per_s.mean).map_or("-".into(), three_digits),
            with_interval(at.map(|probe| probe.measure).unwrap_or_default(), self.objective.show()),
        ]
    }

    fn remarks(&self, found: &Capacity) -> Vec<String> {
        let (name, option, Some(at)) = (self.label(found), self.option, found.decisive()) else {
            return Vec::new();
        };
        let figure = |probe: &Probe| {
            let value =
                probe.measure.mean.map_or("undefined, for want of samples".into(), self.objective.show());
            format!("with --{option} {}, {} is {value}", probe.load, self.objective.column)
        };
        let lighter =
            found.probes.iter().rfind(|it| it.load < at.load && !self.objective.is_kept(it.measure, -1.0));
        let remark = match (found.capacity.mean, found.limit) {
            (None, Some(Limit::Fault)) => Some(format!("{name} fails with --{option} {}.", at.load)),
            (None, _) => Some(format!("No load meets the objective under {name}: even {}.", figure(at))),
            (_, None) => Some(format!("No load was too high for {name}, so its capacity is at least that.")),
            _ => lighter.map(|probe| format!("{name} also misses it at a lighter load: {}.", figure(probe))),
        };
        remark.into_iter().chain(at.marks.iter().map(|mark| format!("! {name}: {}", mark.message))).collect()
    }
}
