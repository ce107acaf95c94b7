//! A plot, and the figures that it shows.

use std::io::{self, Write};

use serde::Serialize;

use crate::base::{Nanos, printable};
use crate::measure::Estimate;
use crate::report::csv::as_text;
use crate::report::draw::canvas::{Canvas, Drawing, Spots};
use crate::report::draw::value::Value;

pub struct Plot {
    /// Any text. The files are named after it.
    pub name: String,
    /// Likewise, for a paper.
    pub short_name: String,
    pub title: String,
    /// The options that it holds for.
    pub conditions: String,
    /// If it shows only one.
    pub algorithm: Option<String>,
    pub svg: String,
    /// For a paper, which has its own captions.
    pub untitled_svg: String,
    pub data: Data,
}

impl Plot {
    pub(super) fn new(name: String, short_name: String, canvas: Canvas, data: Data) -> Self {
        let Drawing { title, subtitle: conditions, svg, untitled: untitled_svg, spots } = canvas.finish();
        Self {
            name,
            short_name,
            title,
            conditions,
            algorithm: None,
            svg,
            untitled_svg,
            data: Data { spots, ..data },
        }
    }
}

/// Plots under one heading.
pub struct PlotGroup {
    pub heading: String,
    /// How to read them.
    pub guide: &'static str,
    pub plots: Vec<Plot>,
}

/// What a plot shows, as the rows of a table. The page's script reads it in its serialized form.
#[derive(Default, Serialize)]
pub struct Data {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    /// For each row, the algorithm with which it is hidden.
    owners: Vec<Option<String>>,
    spots: Spots,
    /// What the log's clock reads at the trial's start, in milliseconds since 1970.
    pub(super) clock_ms: Option<f64>,
    pub(super) timeline: Option<TimeScale>,
}

/// Where a timeline's times are drawn.
#[derive(Serialize)]
pub struct TimeScale {
    pub start: Nanos,
    pub length: Nanos,
    /// Left, right, top and bottom.
    pub edges: [f64; 4],
}

pub fn estimate_columns(is_time: bool) -> [&'static str; 2] {
    if is_time { ["mean_ns", "ci95_ns"] } else { ["mean", "ci95"] }
}

impl Data {
    pub fn with_columns(columns: &[&str]) -> Self {
        Self { columns: columns.iter().map(|name| as_text(name)).collect(), ..Self::default() }
    }

    /// Gives the row's number.
    pub fn add(&mut self, owner: Option<&str>, texts: &[&str], numbers: &[Option<f64>]) -> usize {
        let numbers =
            numbers.iter().map(|number| number.map(|number| number.to_string()).unwrap_or_default());
        self.rows.push(texts.iter().map(|text| as_text(text)).chain(numbers).collect());
        self.owners.push(owner.map(printable));
        self.rows.len() - 1
    }

    /// For a row that ends in an estimate and its marks.
    pub(super) fn add_value(
        &mut self,
        owner: Option<&str>,
        texts: &[&str],
        numbers: &[Option<f64>],
        estimate: Estimate,
        marks: &[&str],
    ) -> Value {
        let row = self.add(owner, texts, &[numbers, &[estimate.mean, estimate.ci95]].concat());
        self.rows[row].push(marks.join("; "));
        Value { estimate, row, is_ringed: false }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        [&self.columns].into_iter().chain(&self.rows).try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    }
}
