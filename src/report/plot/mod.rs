//! The plots of a run, each as an SVG with its data as CSV.

mod charts;
mod doubts;
mod draw;
mod load;
mod palette;
mod percentiles;
mod scenario;
mod shapes;
mod timeline;

use std::io::{self, Write};

use super::csv::as_text;
pub use charts::of_chart;
pub use doubts::Doubts;
pub use draw::text::legible;
pub use palette::Palette;
pub use scenario::of_scenario;
pub use shapes::shape_charts;

pub struct Plot {
    /// Any text. The files are named after it.
    pub name: String,
    pub svg: String,
    pub data: Data,
}

/// Plots under one heading.
pub struct Album {
    pub heading: String,
    /// How to read them.
    pub guide: &'static str,
    pub plots: Vec<Plot>,
}

/// What a plot shows, as the rows of a table. The first is the header.
pub struct Data(Vec<Vec<String>>);

enum Cell<'a> {
    Text(&'a str),
    Number(Option<f64>),
}

fn estimate_columns(is_time: bool) -> [&'static str; 2] {
    if is_time { ["mean_ns", "ci95_ns"] } else { ["mean", "ci95"] }
}

impl Data {
    fn with_columns(columns: &[&str]) -> Self {
        Self(vec![columns.iter().map(|name| as_text(name).into()).collect()])
    }

    fn add(&mut self, cells: &[Cell]) {
        let text = |cell: &Cell| match cell {
            Cell::Text(text) => as_text(text).into(),
            Cell::Number(number) => number.map(|number| number.to_string()).unwrap_or_default(),
        };
        self.0.push(cells.iter().map(text).collect());
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        self.0.iter().try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    }
}
