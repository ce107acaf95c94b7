//! How the work of handling messages is spread over the processes.

use super::data::{Data, Plot};
use super::plotter::Plotter;
use crate::analysis::Row;
use crate::base::three_digits;
use crate::measure::{Estimate, Ratio, Tally};
use crate::report::draw::axis::Variable;
use crate::report::draw::canvas::{Anchor, Canvas, FONT, LINE, MARGIN};
use crate::report::draw::text::fit;
use crate::report::draw::tree::{TreeLayout, disc};
use crate::store::Record;
use crate::store::whole_tallies;

/// The messages that a process handled for each entry, whoever made it.
fn per_entry(row: &Row, process: usize) -> Estimate {
    let load =
        |tally: &Tally| Ratio(tally.load.get(process).copied().unwrap_or(0) as f64, tally.entries as f64);
    whole_tallies(row.records).ratio(load).estimate()
}

fn busiest(row: &Row) -> usize {
    let total = |process: &usize| {
        row.records.iter().filter_map(|record| record.tally.load.get(*process)).sum::<u64>()
    };
    let processes = row.records.first().map_or(0, |record| record.tally.load.len());
    (0..processes).rev().max_by_key(total).unwrap_or(0)
}

pub fn plots(plotter: &Plotter) -> Vec<Plot> {
    let peaks: Vec<_> = plotter.table.rows.iter().map(|row| per_entry(row, busiest(row))).collect();
    let variable = Variable { label: "messages handled per entry", is_time: false };
    let mut plots = vec![plotter.bars("Busiest process", "busiest", variable, &peaks)];
    plots.extend(trees(plotter).unwrap_or_default());
    plots
}

struct Load<'a> {
    row: &'a Row<'a>,
    by_process: Vec<Estimate>,
    total: f64,
}

impl<'a> Load<'a> {
    fn of(row: &'a Row<'a>, n: usize) -> Option<Self> {
        let by_process: Vec<_> = (0..n).map(|process| per_entry(row, process)).collect();
        let total = by_process.iter().map(|load| load.mean).sum::<Option<f64>>()?;
        Some(Self { row, by_process, total })
    }

    fn share(&self, per_entry: f64) -> f64 {
        if self.total > 0.0 { per_entry / self.total } else { 0.0 }
    }

    fn shares(&self) -> Vec<f64> {
        self.by_process.iter().map(|load| self.share(load.mean.unwrap_or(0.0))).collect()
    }

    /// The legend: the largest disc and an average one.
    fn draw_key(&self, canvas: &mut Canvas, scale: f64, colour: &str) {
        if self.total == 0.0 {
            return canvas.remark("No message was sent.");
        }
        let process = busiest(self.row);
        let name = fit(&self.row.records[0].names.process(process), FONT, 110.0);
        let peak = per_entry(self.row, process).mean.unwrap_or(0.0);
        let radius = |per_entry| scale * self.share(per_entry).sqrt();
        let widest = radius(peak).max(4.0);
        for (what, load) in
            [(format!("busiest ({name})"), peak), ("mean".into(), self.total / self.by_process.len() as f64)]
        {
            let height = (2.0 * radius(load) + 3.0).max(LINE + 1.0);
            let middle = canvas.top + height / 2.0;
            canvas.fill(disc((MARGIN + widest, middle), radius(load)), colour);
            let text = format!("{what}: {} per entry, {:.1}%", three_digits(load), 100.0 * self.share(load));
            canvas.text(MARGIN + 2.0 * widest + 6.0, middle, Anchor::Start, &text);
            canvas.top += height;
        }
    }
}

fn trees(plotter: &Plotter) -> Option<Vec<Plot>> {
    let mut records = plotter.table.rows.iter().flat_map(|row| row.records);
    let Record { tree, names, .. } = records.find(|record| !record.tree.is_empty())?;
    let layout = TreeLayout::of(tree)?;
    let loads: Vec<Load> = plotter.table.rows.iter().filter_map(|row| Load::of(row, tree.len())).collect();
    let scale = loads.iter().map(|load| layout.largest_scale(&load.shares())).fold(f64::MAX, f64::min);
    let plot = |load: &Load| {
        let row = load.row;
        let colour = plotter.palette.colour(&row.summary.algorithm);
        let mut canvas = plotter.canvas_of("Messages handled", row);
        let radii: Vec<f64> = load.shares().into_iter().map(|share| scale * share.sqrt()).collect();
        layout.draw(&mut canvas, &radii, colour, |process| names.process(process));
        load.draw_key(&mut canvas, scale, colour);
        let mut data = Data::with_columns(&["process", "parent", "messages_per_entry", "ci95"]);
        for (process, (parent, load)) in tree.iter().zip(&load.by_process).enumerate() {
            let (name, parent) =
                (names.process(process), parent.map(|parent| names.process(parent)).unwrap_or_default());
            data.add(None, &[&name, &parent], &[load.mean, load.ci95]);
        }
        plotter.finish_of("load", row, canvas, data)
    };
    Some(loads.iter().map(plot).collect())
}
