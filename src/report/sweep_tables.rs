//! A sweep for a person to read: a table for each figure, and the papers' claims.

use indexmap::IndexSet;

use super::cells::{name, ratio, with_interval};
use super::layout::{Block, TextTable};
use super::tables::{describe_settings, notes, superseded};
use crate::analysis::{Analysis, DataPoint, figures, shared_settings, title};
use crate::base::shown;
use crate::config::Plotted;
use crate::papers::{self, Claim};

/// A long sweep could repeat one warning hundreds of times.
const MARKS_SHOWN: usize = 6;
/// More measures than this do not fit a terminal, and get a further table.
const MOST_COLUMNS: usize = 4;

pub fn of(analysis: &Analysis) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (figure, points) in figures(analysis).iter().filter(|(_, points)| !points.is_empty()) {
        blocks.push(Block::Heading(figure.title.clone()));
        blocks.push(Block::Paragraph(common_options(points)));
        for kind in figure.plotted.chunk_by(|a, b| a.is_ratio == b.is_ratio) {
            let shown: Vec<&DataPoint> = points.iter().filter(|point| point.shows(&kind[0])).collect();
            for columns in kind.chunks(MOST_COLUMNS).filter(|_| !shown.is_empty()) {
                blocks.push(Block::Table(table(columns, &shown)));
            }
        }
    }
    blocks.extend(claims(analysis));
    blocks
}

/// The claims, if any are judged, and then whatever casts doubt on the figures.
pub fn claims(analysis: &Analysis) -> Vec<Block> {
    let mut blocks = Vec::new();
    for claims in papers::claims(analysis).chunk_by(|a, b| a.paper == b.paper) {
        let row =
            |it: &Claim| [&it.claim, &it.papers_figure, &it.ours, &it.verdict].map(String::clone).into();
        blocks.push(Block::Heading(format!("The claims of {}", claims[0].paper)));
        let header = ["claim", "the paper", "ours", "verdict"];
        blocks.push(Block::Table(TextTable::new(&header, 4, claims.iter().map(row))));
    }
    let machines = analysis.machines.iter();
    let machines = machines.map(|(machine, name)| format!("Timed on machine {name}: {machine}."));
    let shortfall = analysis.data.shortfall().map(|shortfall| format!("! Partial: {shortfall}."));
    let lines = notes(analysis.summaries()).into_iter().chain(marks(analysis)).chain(machines);
    let lines = lines.chain(superseded(analysis)).chain(shortfall);
    blocks.extend(lines.chain(["± is a 95% interval.".into()]).map(Block::Paragraph));
    blocks
}

fn common_options(points: &[DataPoint]) -> String {
    let options = |point: &DataPoint| {
        [&point.table.settings[..], &[("trials", point.planned_trials().to_string())]].concat()
    };
    describe_settings(&shared_settings(&Vec::from_iter(points.iter().map(options))), &["machine"])
}

fn table(columns: &[Plotted], points: &[&DataPoint]) -> TextTable {
    let axes: IndexSet<&str> =
        points.iter().flat_map(|point| point.settings()).map(|(axis, _)| axis).collect();
    let cell = |point: &DataPoint, plotted: &Plotted| match (point.estimate(plotted), plotted) {
        (estimate, Plotted { is_ratio: true, .. }) => ratio(estimate),
        (estimate, Plotted { quantity, .. }) => with_interval(estimate, shown(quantity.is_time())),
    };
    let row = |point: &DataPoint| {
        let setting = |axis: &&str| match *axis {
            "algorithm" => name(&point.row.summary),
            axis => point.setting(axis).into(),
        };
        axes.iter().map(setting).chain(columns.iter().map(|plotted| cell(point, plotted))).collect()
    };
    let labels = columns.iter().map(|plotted| match plotted.is_ratio || plotted.quantity.is_time() {
        true => title(plotted, points).to_lowercase().replace("synchronization", "sync"),
        false => plotted.quantity.label(),
    });
    let header = axes.iter().map(|axis| axis.to_string()).chain(labels).collect();
    TextTable { header, rows: points.iter().copied().map(row).collect(), text_columns: axes.len() }
}

fn marks(analysis: &Analysis) -> Vec<String> {
    let rows =
        analysis.tables.iter().flat_map(|table| table.summaries().map(move |summary| (table, summary)));
    let marks = rows.flat_map(|(table, row)| row.marks.iter().map(move |mark| (table, &row.algorithm, mark)));
    let all = Vec::from_iter(
        marks.map(|(table, name, it)| format!("! {name} on {}: {}", table.label(), it.message)),
    );
    let mut lines = all[..all.len().min(MARKS_SHOWN)].to_vec();
    if all.len() > MARKS_SHOWN {
        lines.push(format!("! And {} more such warnings; results.json has each.", all.len() - MARKS_SHOWN));
    }
    lines
}
