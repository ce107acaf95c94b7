//! What all plots of one scenario share.

use super::data::{Data, Plot, estimate_columns};
use super::draw::axis::Variable;
use super::draw::bars::{Bar, draw_bars};
use super::draw::canvas::Canvas;
use super::palette::Palette;
use super::warnings;
use crate::analysis::{Row, Summary, Table};
use crate::measure::{Estimate, Measure};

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

    pub fn finish(&self, name: &str, mut canvas: Canvas, data: Data) -> Plot {
        warnings::remark(&mut canvas, self.is_partial, &self.table.rows);
        self.plot(name, canvas, data)
    }

    /// For a plot of one algorithm.
    pub fn finish_of(&self, name: &str, row: &Row, mut canvas: Canvas, data: Data) -> Plot {
        warnings::remark(&mut canvas, self.is_partial, [row]);
        self.plot(&format!("{name} {}", row.summary.algorithm), canvas, data)
    }

    fn plot(&self, name: &str, canvas: Canvas, data: Data) -> Plot {
        let name = format!("{name} {}{}", self.table.topology(), self.table.suffix());
        Plot { name, svg: canvas.finish(), data }
    }

    pub fn rows(&self) -> impl Iterator<Item = (&Summary, &String)> {
        self.table.summaries().zip(&self.labels)
    }

    pub fn means(&self, measure: Measure) -> Plot {
        let variable = Variable { label: measure.label(), is_time: measure.is_time() };
        let values: Vec<_> = self.table.summaries().map(|summary| summary.estimate(measure)).collect();
        self.bars(measure.title(), variable, &values)
    }

    /// `values` has one for each algorithm.
    pub fn bars(&self, title: &str, variable: Variable, values: &[Estimate]) -> Plot {
        let [mean, ci95] = estimate_columns(variable.is_time);
        let mut data = Data::with_columns(&["algorithm", mean, ci95]);
        let mut bars = Vec::new();
        for ((summary, label), value) in self.rows().zip(values.iter().copied()) {
            data.add(&[&summary.algorithm], &[value.mean, value.ci95]);
            bars.push(Bar { label: label.clone(), style: self.palette.style(&summary.algorithm), value });
        }
        let mut canvas = self.canvas(title);
        draw_bars(&mut canvas, variable, &bars);
        self.finish(&title.to_lowercase(), canvas, data)
    }
}
