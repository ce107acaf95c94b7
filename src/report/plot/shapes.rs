//! Algorithms against tree shapes.

use indexmap::{IndexMap, IndexSet};

use super::scenario::measures;
use crate::analysis::{AxisKind, Chart, Curve, Point, Table};
use crate::measure::{Measure, Quantity};

/// Only the first so many settings of the other options are drawn.
const MOST_SETS: usize = 2;

fn are_shapes(set: &[&Table]) -> bool {
    let topologies: IndexSet<&String> = set.iter().map(|table| &table.first().topology).collect();
    set.len() > 1 && topologies.len() == set.len()
}

/// The charts of scenarios that differ in their topology, and how many such sets are left out.
pub fn shape_charts<'a>(tables: &'a [Table]) -> (Vec<Chart<'a>>, usize) {
    let mut sets: IndexMap<_, Vec<&Table>> = IndexMap::new();
    tables.iter().for_each(|table| sets.entry(&table.differences).or_default().push(table));
    let all: Vec<&Table> = tables.iter().collect();
    // Files of edges bring their own sizes and delays, which the rows' names then tell.
    if are_shapes(&all) {
        return (
            measures(&all)
                .into_iter()
                .map(|measure| chart(&all, measure, "", |table| table.label()))
                .collect(),
            0,
        );
    }
    sets.retain(|_, set| are_shapes(set));
    let topology = |table: &Table| table.first().topology.clone();
    let charts = |set: &Vec<&'a Table>| {
        Vec::from_iter(
            measures(set).into_iter().map(|measure| chart(set, measure, &set[0].suffix(), topology)),
        )
    };
    (sets.values().take(MOST_SETS).flat_map(charts).collect(), sets.len().saturating_sub(MOST_SETS))
}

fn chart<'a>(set: &[&'a Table], measure: Measure, suffix: &str, row_name: fn(&Table) -> String) -> Chart<'a> {
    let mut curves: IndexMap<&String, Curve> = IndexMap::new();
    for table in set {
        for row in &table.rows {
            let name = &row.summary.algorithm;
            let empty = || Curve { label: name.clone(), algorithm: Some(name.clone()), points: Vec::new() };
            let (x_text, y) = (row_name(table), row.jackknife(measure).estimate());
            curves.entry(name).or_insert_with(empty).points.push(Point {
                x_text,
                x: None,
                y,
                table,
                row,
                baseline: None,
            });
        }
    }
    Chart {
        figure: String::new(),
        title: format!("{} by tree shape", measure.title()),
        name: format!("shapes {}{suffix}", measure.title().to_lowercase()),
        short_name: format!("shapes {}", Quantity::Mean(measure).short_name()),
        quantity: Quantity::Mean(measure),
        x_label: "topology".into(),
        x_axis: AxisKind::Topology,
        y_label: measure.label().into(),
        y_is_time: measure.is_time(),
        reference: None,
        curves: curves.into_values().collect(),
    }
}
