//! `report.html`: one page with its plots inside it, and no script.

mod overview;
mod winners;

use askama::Template;

use super::layout::Block;
use super::layout::counted;
use super::plot::{self, Album, Doubts, Palette, Plot, legible};
use super::save::Staging;
use super::scene::Scene;
use super::tables;
use crate::base::error::Result;
use crate::experiment::{Chart, Claim, Results, Summary, detailed};
use winners::{Leads, Standing};

const MOST_LISTED: usize = 300;
const MOST_FAILURES: usize = 5;
/// Once the page holds so many bytes of plots, it only links to the others.
const PLOT_BYTES: usize = 1_500_000;

/// A plot that has been saved.
struct Figure {
    /// Without the extension.
    path: String,
    svg: String,
}

struct Gallery {
    heading: String,
    guide: &'static str,
    figures: Vec<Figure>,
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
struct Curator<'a> {
    staging: &'a mut Staging,
    palette: &'a Palette<'a>,
    doubts: Doubts,
    bytes: usize,
}

impl Curator<'_> {
    fn hang(&mut self, Album { heading, guide, plots }: Album) -> Result<Gallery> {
        let mut gallery =
            Gallery { heading: legible(&heading), guide, figures: Vec::new(), linked: Vec::new() };
        for Plot { name, svg, data } in plots {
            let path = self.staging.unique_name("plots", &name);
            self.staging.write(&format!("{path}.svg"), |out| writeln!(out, "{svg}"))?;
            self.staging.write(&format!("{path}.csv"), |out| data.write(out))?;
            self.bytes += svg.len();
            match self.bytes <= PLOT_BYTES {
                true => gallery.figures.push(Figure { path, svg }),
                false => gallery.linked.push(path),
            }
        }
        Ok(gallery)
    }

    /// Takes the charts of one figure.
    fn charts(&mut self, charts: &[Chart]) -> Result<Gallery> {
        let plots = charts.iter().map(|chart| plot::of_chart(chart, self.palette, &self.doubts)).collect();
        self.hang(Album { heading: charts[0].figure.clone(), guide: "", plots })
    }

    fn detail(&mut self, results: &Results, scene: &Scene) -> Result<Detail> {
        let albums = plot::of_scenario(scene, self.palette, &self.doubts).into_iter();
        Ok(Detail {
            title: legible(&scene.title()),
            tables: tables::of(results, scene.summaries),
            galleries: albums.map(|album| self.hang(album)).collect::<Result<_>>()?,
        })
    }
}

/// Writes `report.html`, and its plots into `plots/`.
pub fn save(results: &Results, scenes: &[Scene], summaries: &[Summary], staging: &mut Staging) -> Result<()> {
    let palette = Palette::of(summaries.iter().map(|summary| summary.algorithm.as_str()));
    let doubts = Doubts::of(summaries, results.partial);
    let mut curator = Curator { staging, palette: &palette, doubts, bytes: 0 };
    let charts = results.curves();
    let figures = charts.chunk_by(|a, b| a.figure == b.figure);
    let curves = figures.map(|charts| curator.charts(charts)).collect::<Result<_>>()?;
    let has_shapes = charts.iter().any(|chart| chart.x_label == "topology");
    let (shapes, shape_sets_left_out) = plot::shape_charts(if has_shapes { &[] } else { scenes });
    let shapes = (!shapes.is_empty()).then(|| curator.charts(&shapes)).transpose()?;
    let details = detailed(scenes.len()).into_iter().map(|at| curator.detail(results, &scenes[at]));
    let scenarios: Vec<Leads> = scenes.iter().map(|scene| Leads::of(scene, &palette)).collect();
    let page = Page {
        title: overview::title(scenes),
        version: &results.version,
        settings: overview::common_settings(scenes),
        failures: results.failures.iter().map(ToString::to_string).collect(),
        warnings: overview::warnings(results, scenes),
        notes: tables::notes(summaries).iter().map(|note| legible(note)).collect(),
        standings: Standing::all(&scenarios),
        scenarios,
        claims: results.claims().chunk_by(|a, b| a.paper == b.paper).map(Vec::from).collect(),
        curves,
        shapes,
        shape_sets_left_out,
        details: details.collect::<Result<_>>()?,
        harness_error: overview::harness_error(summaries),
        command: results.command.clone(),
        machines: overview::machines(results),
    };
    staging.write("report.html", |out| page.write_into(out))
}
