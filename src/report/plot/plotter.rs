//! What all plots of one scenario share.

use super::data::{Data, Plot, estimate_columns};
use super::palette::Palette;
use super::warnings;
use crate::analysis::{Row, Table};
use crate::base::printable;
use crate::measure::{Estimate, Measure, Quantity};
use crate::report::draw::axis::Variable;
use crate::report::draw::bars::{Bar, draw_bars};
use crate::report::draw::canvas::Canvas;

pub struct Plotter<'a> {
    pub table: &'a Table<'a>,
    pub palette: &'a Palette,
    pub is_partial: bool,
    /// Each algorithm's name, with the sign of a row that is not to be trusted.
    pub labels: Vec<String>,
}

impl Plotter<'_> {
    pub fn canvas(&self, title: &str) -> Canvas {
        Canvas::new(title, &self.table.title())
    }

    /// For a plot of one algorithm.
    pub fn canvas_of(&self, title: &str, row: &Row) -> Canvas {
        self.canvas(&format!("{title}: {}", warnings::label(&row.summary.algorithm, [row])))
    }

    pub fn finish(&self, name: &str, short_name: &str, mut canvas: Canvas, data: Data) -> Plot {
        let rows = self.table.rows.iter().map(|row| (Some(row.summary.algorithm.as_str()), row));
        warnings::remark(&mut canvas, warnings::SIGN, self.is_partial, rows);
        self.plot(name, short_name, canvas, data)
    }

    /// For a plot of one algorithm.
    pub fn finish_of(&self, name: &str, row: &Row, mut canvas: Canvas, data: Data) -> Plot {
        warnings::remark(&mut canvas, warnings::SIGN, self.is_partial, [(None, row)].into_iter());
        let (name, algorithm) =
            (format!("{name} {}", row.summary.algorithm), printable(&row.summary.algorithm));
        Plot { algorithm: Some(algorithm), ..self.plot(&name, &name, canvas, data) }
    }

    fn plot(&self, name: &str, short_name: &str, canvas: Canvas, data: Data) -> Plot {
        let topology = self.table.topology();
        let values: String = self.table.differences.iter().map(|(_, value)| format!(" {value}")).collect();
        Plot::new(
            format!("{name} {topology}{}", self.table.suffix()),
            format!("{short_name} {topology}{values}"),
            canvas,
            data,
        )
    }

    pub fn rows(&self) -> impl Iterator<Item = (&Row<'_>, &String)> {
        self.table.rows.iter().zip(&self.labels)
    }

    pub fn means(&self, measure: Measure) -> Plot {
        let variable = Variable { label: measure.label(), is_time: measure.is_time() };
        let values: Vec<_> = self.table.summaries().map(|summary| summary.estimate(measure)).collect();
        self.bars(measure.title(), &Quantity::Mean(measure).short_name(), variable, &values)
    }

    /// `values` has one for each algorithm.
    pub fn bars(&self, title: &str, short_name: &str, variable: Variable, values: &[Estimate]) -> Plot {
        let [mean, ci95] = estimate_columns(variable.is_time);
        let mut data = Data::with_columns(&["algorithm", mean, ci95, "marks"]);
        let mut bars = Vec::new();
        for ((row, label), estimate) in self.rows().zip(values) {
            let owner = row.summary.algorithm.as_str();
            let value = data.add_value(Some(owner), &[owner], &[], *estimate, &warnings::kinds([row]));
            bars.push(Bar { label: label.clone(), owner, style: self.palette.style(owner), value });
        }
        let mut canvas = self.canvas(title);
        draw_bars(&mut canvas, variable, &bars);
        self.finish(&title.to_lowercase(), short_name, canvas, data)
    }
}
