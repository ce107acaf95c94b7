//! A plot, and the figures that it shows.

use std::io::{self, Write};

use crate::report::csv::as_text;

pub struct Plot {
    /// Any text. The files are named after it.
    pub name: String,
    pub svg: String,
    pub data: Data,
}

/// Plots under one heading.
pub struct PlotGroup {
    pub heading: String,
    /// How to read them.
    pub guide: &'static str,
    pub plots: Vec<Plot>,
}

/// What a plot shows, as the rows of a table. The first is the header.
pub struct Data(Vec<Vec<String>>);

pub fn estimate_columns(is_time: bool) -> [&'static str; 2] {
    if is_time { ["mean_ns", "ci95_ns"] } else { ["mean", "ci95"] }
}

impl Data {
    pub fn with_columns(columns: &[&str]) -> Self {
        Self(vec![columns.iter().map(|name| as_text(name)).collect()])
    }

    pub fn add(&mut self, texts: &[&str], numbers: &[Option<f64>]) {
        let numbers =
            numbers.iter().map(|number| number.map(|number| number.to_string()).unwrap_or_default());
        self.0.push(texts.iter().map(|text| as_text(text)).chain(numbers).collect());
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        self.0.iter().try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    }
}
