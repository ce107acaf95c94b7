//! A sweep for a person to read: a table for each figure, and the papers' claims.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::layout::{Block, Grid};
use super::tables::{notes, ratio, with_interval};
use crate::base::time::{rounded, three_digits};
use crate::experiment::{Claim, Dot, Plotted, Results, Row, Summary};

/// A long sweep could repeat one warning hundreds of times.
const MARKS_SHOWN: usize = 6;
/// More measures than this do not fit a terminal, and get a further table.
const MOST_COLUMNS: usize = 4;

pub fn of(results: &Results, summaries: &[Summary]) -> Vec<Block> {
    let by_row: HashMap<Row, &Summary> =
        summaries.iter().map(|summary| (summary.row.clone(), summary)).collect();
    let mut blocks = Vec::new();
    for (figure, dots) in results.figures().iter().filter(|(_, dots)| !dots.is_empty()) {
        blocks.push(Block::Heading(figure.title.clone()));
        blocks.push(Block::Paragraph(common_options(dots)));
        for kind in figure.plotted.chunk_by(|a, b| a.is_ratio == b.is_ratio) {
            let shown: Vec<&Dot> = dots.iter().filter(|dot| dot.shows(&kind[0])).collect();
            for columns in kind.chunks(MOST_COLUMNS).filter(|_| !shown.is_empty()) {
                blocks.push(Block::Grid(table(columns, &shown, |row| by_row[row])));
            }
        }
    }
    blocks.extend(claims(results, summaries));
    blocks
}

/// The claims, if any are judged, and then whatever casts doubt on the figures.
pub fn claims(results: &Results, summaries: &[Summary]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for claims in results.claims().chunk_by(|a, b| a.paper == b.paper) {
        let row = |Claim { claim, papers_figure, ours, verdict, .. }: &Claim| {
            [claim, papers_figure, ours, verdict].map(String::clone).to_vec()
        };
        blocks.push(Block::Heading(format!("The claims of {}", claims[0].paper)));
        blocks.push(Block::Grid(Grid::new(
            &["claim", "the paper", "ours", "verdict"],
            4,
            claims.iter().map(row),
        )));
    }
    let machines = results.timing_machines().into_iter();
    let machines = machines.map(|machine| format!("Timed on machine {}: {machine}.", machine.id));
    let shortfall = results.shortfall().map(|shortfall| format!("! Partial: {shortfall}."));
    let lines = notes(summaries).into_iter().chain(marks(summaries)).chain(machines).chain(shortfall);
    blocks.extend(lines.chain(["± is a 95% interval.".into()]).map(Block::Paragraph));
    blocks
}

fn common_options(dots: &[Dot]) -> String {
    let options = |dot: &Dot| {
        let mut options = dot.row.scenario.values();
        options
            .extend([("engine", dot.row.engine.to_string()), ("trials", dot.planned_trials().to_string())]);
        options
    };
    let mut common = options(&dots[0]);
    for own in dots.iter().map(options) {
        common.retain(|option| own.contains(option));
    }
    common.retain(|(name, value)| (*name, value.as_str()) != ("switch-cost", "0"));
    common.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

fn table<'a>(columns: &[Plotted], dots: &[&Dot], summary_of: impl Fn(&Row) -> &'a Summary) -> Grid {
    let axes: IndexSet<&str> = dots.iter().flat_map(|dot| dot.settings()).map(|(axis, _)| axis).collect();
    let cell = |dot: &Dot, plotted: &Plotted| match (dot.estimate(plotted), plotted) {
        (estimate, Plotted { is_ratio: true, .. }) => ratio(estimate),
        (estimate, Plotted { quantity, .. }) => {
            with_interval(estimate, if quantity.is_time() { rounded } else { three_digits })
        }
    };
    let row = |dot: &Dot| {
        let setting = |axis: &&str| match *axis {
            "algorithm" => super::tables::name(summary_of(dot.row)),
            axis => dot.setting(axis).into(),
        };
        axes.iter().map(setting).chain(columns.iter().map(|plotted| cell(dot, plotted))).collect()
    };
    let labels = columns.iter().map(|plotted| match plotted.is_ratio || plotted.quantity.is_time() {
        true => plotted.title(dots).to_lowercase().replace("synchronization", "sync"),
        false => plotted.quantity.label(),
    });
    let header = axes.iter().map(|axis| axis.to_string()).chain(labels).collect();
    Grid { header, rows: dots.iter().copied().map(row).collect(), text_columns: axes.len() }
}

fn marks(summaries: &[Summary]) -> Vec<String> {
    let settings: Vec<_> = summaries.iter().map(|summary| summary.row.scenario.values()).collect();
    let all: Vec<_> = summaries
        .iter()
        .zip(&settings)
        .flat_map(|(summary, own)| summary.marks.iter().map(move |mark| (summary, own, mark)))
        .collect();
    let mut lines = Vec::new();
    for (summary, own, mark) in all.iter().take(MARKS_SHOWN) {
        let particular = own.iter().filter(|setting| !settings.iter().all(|other| other.contains(setting)));
        let place: String = particular.map(|(name, value)| format!(" {name}={value}")).collect();
        lines.push(format!("! {}{place}: {}", summary.algorithm, mark.message));
    }
    if all.len() > MARKS_SHOWN {
        lines.push(format!("! And {} more such warnings; results.json has each.", all.len() - MARKS_SHOWN));
    }
    lines
}
