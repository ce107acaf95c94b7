//! Algorithms against tree shapes.

use indexmap::{IndexMap, IndexSet};

use super::scenario::MEASURES;
use crate::experiment::{Chart, Curve, Point};
use crate::measure::{Estimate, Measure};
use crate::report::scene::Scene;

/// Only the first so many settings of the other options are drawn.
const MOST_SETS: usize = 2;

fn are_shapes(set: &[&Scene]) -> bool {
    let topologies: IndexSet<&String> = set.iter().map(|scene| &scene.summaries[0].topology).collect();
    set.len() > 1 && topologies.len() == set.len()
}

/// The charts of scenarios that differ in their topology, and how many such sets are left out.
pub fn shape_charts(scenes: &[Scene]) -> (Vec<Chart>, usize) {
    let mut sets: IndexMap<_, Vec<&Scene>> = IndexMap::new();
    scenes.iter().for_each(|scene| sets.entry(&scene.differences).or_default().push(scene));
    let all: Vec<&Scene> = scenes.iter().collect();
    // Files of edges bring their own sizes and delays, which the rows' names then tell.
    if are_shapes(&all) {
        return (MEASURES.map(|measure| chart(&all, measure, "", |scene| scene.label())).into(), 0);
    }
    sets.retain(|_, set| are_shapes(set));
    let topology = |scene: &Scene| scene.summaries[0].topology.clone();
    let charts = |set: &Vec<&Scene>| MEASURES.map(|measure| chart(set, measure, &set[0].suffix(), topology));
    (sets.values().take(MOST_SETS).flat_map(charts).collect(), sets.len().saturating_sub(MOST_SETS))
}

fn chart(set: &[&Scene], measure: Measure, suffix: &str, row_name: fn(&Scene) -> String) -> Chart {
    let mut curves: IndexMap<&String, Curve> = IndexMap::new();
    for scene in set {
        for summary in scene.summaries {
            let curve = curves.entry(&summary.algorithm).or_insert_with_key(|name| Curve {
                label: name.to_string(),
                algorithm: Some(name.to_string()),
                points: Vec::new(),
                rows: Vec::new(),
            });
            // The trials that a faulty algorithm survived would flatter it.
            let y = if summary.violations == 0 { summary.estimate(measure) } else { Estimate::default() };
            curve.points.push(Point { x_text: row_name(scene), x: None, y });
            curve.rows.push(summary.row.clone());
        }
    }
    Chart {
        figure: String::new(),
        title: format!("{} by tree shape", measure.title()),
        name: format!("shapes {}{suffix}", measure.title().to_lowercase()),
        x_label: "topology".into(),
        x_is_time: false,
        y_label: measure.label().into(),
        y_is_time: measure.is_time(),
        is_ratio: false,
        curves: curves.into_values().collect(),
    }
}
