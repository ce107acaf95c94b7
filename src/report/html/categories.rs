//! A chart over categories as a table: curves against categories.

use indexmap::IndexSet;

use crate::analysis::{Chart, Curve, Point};
use crate::base::shown;
use crate::measure::Quantity;
use crate::report::cells::{ratio, with_interval};
use crate::report::layout::{Block, TextTable};

/// More do not fit a sheet of paper, and get a further table.
const MOST_COLUMNS: usize = 6;

fn cell(chart: &Chart, point: &Point) -> String {
    let summary = &point.row.summary;
    let value = match point.baseline {
        Some(_) => ratio(point.y),
        None => with_interval(point.y, shown(chart.y_is_time)),
    };
    let has_won =
        point.baseline.is_none() && summary.best.iter().any(|it| Quantity::Mean(*it) == chart.quantity);
    let mut rows = [point.row].into_iter().chain(point.baseline).map(|row| &row.summary);
    let is_doubtful = rows.any(|it| it.warnings().next().is_some());
    format!("{}{value}{}", if has_won { "*" } else { "" }, if is_doubtful { " !" } else { "" })
}

pub fn tables(chart: &Chart) -> Vec<Block> {
    let points = chart.curves.iter().flat_map(|curve| &curve.points);
    let categories = Vec::from_iter(points.map(|point| point.x_text.as_str()).collect::<IndexSet<_>>());
    let table = |columns: &[&str]| {
        let row = |curve: &Curve| {
            let points =
                columns.iter().map(|column| curve.points.iter().find(|point| point.x_text == *column));
            let cells = points.map(|point| point.map_or("-".into(), |point| cell(chart, point)));
            [curve.label.clone()].into_iter().chain(cells).collect()
        };
        Block::Table(TextTable::new(
            &[&[chart.y_label.as_str()], columns].concat(),
            1,
            chart.curves.iter().map(row),
        ))
    };
    categories.chunks(MOST_COLUMNS).map(table).collect()
}
