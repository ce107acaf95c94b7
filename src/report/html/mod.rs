//! `report.html`: one page with its plots, their data and its script inside it.

mod categories;
mod gallery;
mod links;
mod overview;
mod script;
mod warnings;
mod winners;

use askama::Template;
use indexmap::IndexSet;

use super::findings::findings;
use super::layout::Block;
use super::plot::{self, Palette};
use super::tables;
use super::terms;
use crate::analysis::{self, Analysis, AxisKind, Row, Table};
use crate::base::{Result, counted, printable};
use crate::measure::Measure;
use crate::papers::{self, Agreement, Claim};
use crate::store::Staging;
use gallery::{Gallery, PlotWriter};
use links::Link;
use script::{Chooser, Script};
use warnings::Warning;
use winners::{Leads, Standing};

/// Of more scenarios, only the first, the middle and the last are shown in detail.
const MOST_DETAILED: usize = 8;
const MOST_LISTED: usize = 300;
const MOST_FAILURES: usize = 5;
/// A longer list of marked rows is folded.
const MOST_UNFOLDED: usize = 8;

struct Detail {
    id: String,
    label: String,
    title: String,
    findings: Vec<String>,
    /// The first table among them has a row for each algorithm.
    tables: Vec<Block>,
    galleries: Vec<Gallery>,
}

impl Detail {
    fn main_table(&self) -> Option<usize> {
        self.tables.iter().position(|block| matches!(block, Block::Table(_)))
    }
}

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    title: String,
    version: &'a str,
    script: Script,
    chooser: Chooser,
    settings: Vec<(&'static str, String)>,
    failures: Vec<String>,
    shortfall: Option<String>,
    warnings: Vec<Warning>,
    notes: Vec<String>,
    scenarios: Vec<Leads>,
    standings: Vec<Standing>,
    /// By paper.
    claims: Vec<Vec<(Claim, Option<Link>)>>,
    curves: Vec<Gallery>,
    shapes: Option<Gallery>,
    shape_sets_left_out: usize,
    details: Vec<Detail>,
    harness_error: Vec<(&'static str, String)>,
    command: String,
    plans: Vec<String>,
    machines: Vec<String>,
}

/// Keeps lines and tabs, so that a plan can be copied and run.
fn printable_lines(text: &str) -> String {
    let line = |line: &str| Vec::from_iter(line.split('\t').map(printable)).join("\t");
    Vec::from_iter(text.lines().map(line)).join("\n")
}

/// The class of a claim's row, and the sign before its verdict.
fn look(outcome: &Agreement) -> (&'static str, &'static str) {
    match outcome {
        Agreement::Holds => ("holds", "✓"),
        Agreement::Fails => ("fails", "✗"),
        Agreement::Open => ("open", "?"),
        Agreement::Caveat => ("caveat", ""),
    }
}

fn count(claims: &[(Claim, Option<Link>)], outcome: Agreement) -> usize {
    claims.iter().filter(|(claim, _)| claim.outcome == outcome).count()
}

/// Writes `report.html`, and its plots into `plots/` and `paper/`.
pub fn save(analysis: &Analysis, staging: &mut Staging) -> Result<()> {
    let (header, scenarios) = (&analysis.data.header, &analysis.tables[..]);
    let algorithms: IndexSet<&str> = analysis.summaries().map(|summary| summary.algorithm.as_str()).collect();
    let (palette, charts) = (Palette::of(algorithms.iter().copied()), analysis::charts(analysis));
    let has_shapes = charts.iter().any(|chart| chart.x_axis == AxisKind::Topology);
    let (shapes, shape_sets_left_out) = plot::shape_charts(if has_shapes { &[] } else { scenarios });

    let mut writer = PlotWriter::new(staging);
    let mut figure = |charts| writer.figure(charts, &palette, header.partial);
    let curves = charts.chunk_by(|a, b| a.figure == b.figure).map(&mut figure).collect::<Result<_>>()?;
    let shapes = (!shapes.is_empty()).then(|| figure(&shapes)).transpose()?;
    let count = scenarios.len();
    let is_detailed = |at: &usize| count <= MOST_DETAILED || [0, count / 2, count - 1].contains(at);
    let id = |scenario: usize| format!("scenario-{}", scenario + 1);
    let detail = |at: usize| {
        let groups = plot::of_scenario(&scenarios[at], &palette, header.partial).into_iter();
        Ok(Detail {
            id: id(at),
            label: printable(&scenarios[at].label()),
            title: printable(&scenarios[at].title()),
            findings: findings(&scenarios[at]).iter().map(|it| printable(it)).collect(),
            tables: tables::of_some(analysis, &scenarios[at..=at]),
            // A paper on a sweep shows its curves, which would get lost among these.
            galleries: groups.map(|group| writer.group(group, charts.is_empty())).collect::<Result<_>>()?,
        })
    };
    let details = (0..count).filter(is_detailed).map(detail).collect::<Result<_>>()?;
    let link = |scenario: usize, index: usize, row: &Row| match is_detailed(&scenario) {
        true => Some(Link { id: format!("{}-{}", id(scenario), index + 1), point: None }),
        false => writer.charts.of_row(row),
    };
    let warnings = warnings::of(scenarios, link);
    let linked =
        |claims: &[Claim]| claims.iter().map(|it| (it.clone(), writer.charts.of_claim(it))).collect();
    let claims = papers::claims(analysis).chunk_by(|a, b| a.paper == b.paper).map(linked).collect();
    writer.finish()?;

    let headlines = Measure::headlines(scenarios.iter().any(Table::has_starts));
    let leads: Vec<Leads> = scenarios.iter().map(|table| Leads::of(table, headlines, &palette)).collect();
    let notes = tables::notes(analysis.summaries()).into_iter().chain(tables::superseded(analysis));
    let page = Page {
        title: overview::title(scenarios),
        version: &header.version,
        script: Script::new(),
        chooser: Chooser::of(&algorithms, &leads, &palette),
        settings: overview::common_settings(scenarios),
        failures: header.failures.iter().map(|failure| printable_lines(&failure.to_string())).collect(),
        shortfall: analysis.data.shortfall().map(|shortfall| printable(&shortfall)),
        warnings,
        notes: notes.map(|note| printable(&note)).collect(),
        standings: Standing::all(&leads, headlines),
        scenarios: leads,
        claims,
        curves,
        shapes,
        shape_sets_left_out,
        details,
        harness_error: overview::harness_error(analysis),
        command: printable(&header.command),
        plans: header.sweep.iter().flat_map(|sweep| &sweep.plans).map(|plan| printable_lines(plan)).collect(),
        machines: overview::machines(analysis),
    };
    staging.write("report.html", |out| page.write_into(out))
}
