//! `report.html`: one page with its plots inside it, and no script.

mod overview;
mod winners;

use askama::Template;

use super::layout::{Block, counted};
use super::plot::{self, Palette, Plot, PlotGroup};
use super::tables;
use crate::analysis::{self, Analysis, AxisKind, Chart, Table};
use crate::base::{Result, printable};
use crate::measure::Measure;
use crate::papers::{self, Claim};
use crate::store::Staging;
use winners::{Leads, Standing};

/// Of more scenarios, only the first, the middle and the last are shown in detail.
const MOST_DETAILED: usize = 8;
const MOST_LISTED: usize = 300;
const MOST_FAILURES: usize = 5;
/// Once the page holds so many bytes of plots, it only links to the others.
const PLOT_BYTES: usize = 1_500_000;

/// A plot that has been saved.
struct SavedPlot {
    /// Without the extension.
    path: String,
    svg: String,
}

struct Gallery {
    heading: String,
    guide: &'static str,
    figures: Vec<SavedPlot>,
    /// The paths of the plots that the page has no room for.
    linked: Vec<String>,
}

struct Detail {
    title: String,
    tables: Vec<Block>,
    galleries: Vec<Gallery>,
}

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    title: String,
    version: &'a str,
    settings: Vec<(&'static str, String)>,
    failures: Vec<String>,
    warnings: Vec<String>,
    notes: Vec<String>,
    scenarios: Vec<Leads>,
    standings: Vec<Standing>,
    /// By paper.
    claims: Vec<Vec<Claim>>,
    curves: Vec<Gallery>,
    shapes: Option<Gallery>,
    shape_sets_left_out: usize,
    details: Vec<Detail>,
    harness_error: Vec<(&'static str, String)>,
    command: String,
    machines: Vec<String>,
}

/// Saves plots, and keeps the page within its size.
struct PlotWriter<'a> {
    staging: &'a mut Staging,
    palette: &'a Palette,
    analysis: &'a Analysis<'a>,
    bytes: usize,
}

impl PlotWriter<'_> {
    fn write(&mut self, PlotGroup { heading, guide, plots }: PlotGroup) -> Result<Gallery> {
        let mut gallery =
            Gallery { heading: printable(&heading), guide, figures: Vec::new(), linked: Vec::new() };
        for Plot { name, svg, data } in plots {
            let path = self.staging.unique_name("plots", &name);
            self.staging.write(&format!("{path}.svg"), |out| writeln!(out, "{svg}"))?;
            self.staging.write(&format!("{path}.csv"), |out| data.write(out))?;
            self.bytes += svg.len();
            match self.bytes <= PLOT_BYTES {
                true => gallery.figures.push(SavedPlot { path, svg }),
                false => gallery.linked.push(path),
            }
        }
        Ok(gallery)
    }

    /// Takes the charts of one figure.
    fn charts(&mut self, charts: &[Chart]) -> Result<Gallery> {
        let is_partial = self.analysis.data.header.partial;
        let plots = charts.iter().map(|chart| plot::of_chart(chart, self.palette, is_partial)).collect();
        self.write(PlotGroup { heading: charts[0].figure.clone(), guide: "", plots })
    }

    fn detail(&mut self, table: &Table) -> Result<Detail> {
        let groups = plot::of_scenario(table, self.palette, self.analysis.data.header.partial).into_iter();
        Ok(Detail {
            title: printable(&table.title()),
            tables: tables::of_some(self.analysis, std::slice::from_ref(table)),
            galleries: groups.map(|group| self.write(group)).collect::<Result<_>>()?,
        })
    }
}

/// Writes `report.html`, and its plots into `plots/`.
pub fn save(analysis: &Analysis, staging: &mut Staging) -> Result<()> {
    let (header, scenarios) = (&analysis.data.header, &analysis.tables[..]);
    let palette = Palette::of(analysis.summaries().map(|summary| summary.algorithm.as_str()));
    let (mut writer, charts) =
        (PlotWriter { staging, palette: &palette, analysis, bytes: 0 }, analysis::charts(analysis));
    let figures = charts.chunk_by(|a, b| a.figure == b.figure);
    let curves = figures.map(|charts| writer.charts(charts)).collect::<Result<_>>()?;
    let has_shapes = charts.iter().any(|chart| chart.x_axis == AxisKind::Topology);
    let (shapes, shape_sets_left_out) = plot::shape_charts(if has_shapes { &[] } else { scenarios });
    let shapes = (!shapes.is_empty()).then(|| writer.charts(&shapes)).transpose()?;
    let count = scenarios.len();
    let detailed = (0..count).filter(|at| count <= MOST_DETAILED || [0, count / 2, count - 1].contains(at));
    let details = detailed.map(|at| writer.detail(&scenarios[at]));
    let headlines = Measure::headlines(scenarios.iter().any(Table::has_starts));
    let leads: Vec<Leads> = scenarios.iter().map(|table| Leads::of(table, headlines, &palette)).collect();
    let notes = tables::notes(analysis.summaries()).into_iter().chain(tables::superseded(analysis));
    let lines = |text: String| Vec::from_iter(text.lines().map(printable)).join("\n");
    let page = Page {
        title: overview::title(scenarios),
        version: &header.version,
        settings: overview::common_settings(scenarios),
        failures: header.failures.iter().map(|failure| lines(failure.to_string())).collect(),
        warnings: overview::warnings(analysis),
        notes: notes.map(|note| printable(&note)).collect(),
        standings: Standing::all(&leads, headlines),
        scenarios: leads,
        claims: papers::claims(analysis).chunk_by(|a, b| a.paper == b.paper).map(Vec::from).collect(),
        curves,
        shapes,
        shape_sets_left_out,
        details: details.collect::<Result<_>>()?,
        harness_error: overview::harness_error(analysis),
        command: printable(&header.command),
        machines: overview::machines(analysis),
    };
    staging.write("report.html", |out| page.write_into(out))
}
