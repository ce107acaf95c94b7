//! A measure along an axis: of a sweep, or of a comparison's tree shapes.

use indexmap::{IndexMap, IndexSet};

use super::draw::axis::{Axis, Quantity};
use super::draw::bars::{Dots, draw_dots};
use super::draw::canvas::Canvas;
use super::draw::lines::{Line, Lines};
use super::draw::style::Style;
use super::scenario::MEASURES;
use super::{Cell, Data, Palette, Plot};
use crate::experiment::{Chart, Curve, Point};
use crate::measure::{Estimate, Measure};
use crate::report::scene::Scene;

const MOST_CATEGORIES: usize = 24;
const MOST_CURVES: usize = 40;
/// Only the first so many settings of the other options get plots of tree shapes.
const MOST_SHAPE_SETS: usize = 3;

pub fn of_chart(chart: &Chart, palette: &Palette) -> Plot {
    plot(chart, "", palette)
}

fn plot(chart: &Chart, subtitle: &str, palette: &Palette) -> Plot {
    let mut canvas = Canvas::new(&chart.title, subtitle);
    let curves = &chart.curves[..chart.curves.len().min(MOST_CURVES)];
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let reference = chart.is_ratio.then_some(1.0);
    let estimates = points().map(|point| point.y).chain([Estimate { mean: reference, ci95: None }]);
    let y = Axis::of_estimates(Quantity { label: &chart.y_label, is_time: chart.y_is_time }, estimates);
    let styled = curves.iter().zip(styles(curves, palette));
    if let Some(mut settings) = points().map(|point| point.x).collect::<Option<Vec<f64>>>() {
        settings.sort_by(f64::total_cmp);
        settings.dedup();
        let x = Axis::of_settings(Quantity { label: &chart.x_label, is_time: chart.x_is_time }, &settings);
        let lines = styled.map(|(curve, style)| line(curve, style)).collect();
        Lines { x, y, lines, reference }.draw(&mut canvas);
    } else {
        let categories: IndexSet<&str> = points().map(|point| point.x_text.as_str()).collect();
        let shown: Vec<&str> = categories.iter().copied().take(MOST_CATEGORIES).collect();
        let dots: Vec<_> = styled.map(|(curve, style)| dots(curve, style, &shown)).collect();
        canvas.remark(&chart.x_label);
        draw_dots(&mut canvas, &y, &shown, &dots, reference);
        if shown.len() < categories.len() {
            canvas.remark(&format!(
                "The first {} of {} rows; the CSV has all.",
                shown.len(),
                categories.len()
            ));
        }
    }
    if curves.len() < chart.curves.len() {
        canvas.remark(&format!("The first {MOST_CURVES} of {} curves; the CSV has all.", chart.curves.len()));
    }
    if points().all(|point| point.y.mean.is_none()) {
        canvas.remark("No samples.");
    }
    Plot { name: chart.name.clone(), svg: canvas.finish(), data: data(chart) }
}

fn styles(curves: &[Curve], palette: &Palette) -> Vec<Style> {
    let style = |(index, curve): (usize, &Curve)| {
        let earlier = curves[..index].iter().filter(|other| other.algorithm == curve.algorithm).count();
        curve.algorithm.as_ref().map_or(Style::shaded(earlier), |name| palette.style(name).variant(earlier))
    };
    curves.iter().enumerate().map(style).collect()
}

fn line(curve: &Curve, style: Style) -> Line<'_> {
    let mut points: Vec<_> = curve.points.iter().filter_map(|point| Some((point.x?, point.y))).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    Line { label: &curve.label, style, points }
}

fn dots<'a>(curve: &'a Curve, style: Style, categories: &[&str]) -> Dots<'a> {
    let value =
        |category: &&str| curve.points.iter().find(|point| point.x_text == *category).map(|point| point.y);
    Dots {
        label: &curve.label,
        style,
        values: categories.iter().map(|name| value(name).unwrap_or_default()).collect(),
    }
}

fn data(chart: &Chart) -> Data {
    let x = if chart.x_is_time { "x_ns" } else { "x" };
    let [mean, ci95] = if chart.y_is_time { ["mean_ns", "ci95_ns"] } else { ["mean", "ci95"] };
    let mut data = Data::with_columns(&["curve", &chart.x_label, x, mean, ci95]);
    for curve in &chart.curves {
        for Point { x_text, x, y } in &curve.points {
            let [x, mean, ci95] = [*x, y.mean, y.ci95].map(Cell::Number);
            data.add(&[Cell::Text(&curve.label), Cell::Text(x_text), x, mean, ci95]);
        }
    }
    data
}

/// Algorithms against tree shapes, for scenarios that differ in nothing else. The count is of
/// the sets of such scenarios that are left out.
pub fn of_shapes(scenes: &[Scene], palette: &Palette) -> (Vec<Plot>, usize) {
    let are_shapes = |set: &[&Scene]| {
        set.len() > 1
            && set.iter().map(|scene| &scene.summaries[0].topology).collect::<IndexSet<_>>().len()
                == set.len()
    };
    let mut sets: IndexMap<_, Vec<&Scene>> = IndexMap::new();
    scenes.iter().for_each(|scene| sets.entry(&scene.differences).or_default().push(scene));
    let all: Vec<&Scene> = scenes.iter().collect();
    // Files of edges bring their own sizes and delays, which the rows' names then tell.
    if sets.len() > 1 && are_shapes(&all) {
        let chart = |measure| shapes_chart(&all, measure, "", |scene| scene.label());
        return (MEASURES.map(|measure| plot(&chart(measure), "", palette)).into(), 0);
    }
    sets.retain(|_, set| are_shapes(set));
    let plots = sets.values().take(MOST_SHAPE_SETS).flat_map(|set| {
        let chart = |measure| {
            shapes_chart(set, measure, &set[0].suffix(), |scene| scene.summaries[0].topology.clone())
        };
        MEASURES.map(|measure| plot(&chart(measure), &set[0].setting(), palette))
    });
    (plots.collect(), sets.len().saturating_sub(MOST_SHAPE_SETS))
}

fn shapes_chart(set: &[&Scene], measure: Measure, suffix: &str, row_name: fn(&Scene) -> String) -> Chart {
    let mut curves: IndexMap<&String, Vec<Point>> = IndexMap::new();
    for scene in set {
        for summary in scene.summaries {
            let point = Point { x_text: row_name(scene), x: None, y: summary.estimate(measure) };
            curves.entry(&summary.algorithm).or_default().push(point);
        }
    }
    let curve =
        |(name, points): (&String, _)| Curve { label: name.clone(), algorithm: Some(name.clone()), points };
    Chart {
        figure: String::new(),
        title: format!("{} by tree shape", measure.title()),
        name: format!("shapes {}{suffix}", measure.title().to_lowercase()),
        x_label: "topology".into(),
        x_is_time: false,
        y_label: measure.label().into(),
        y_is_time: measure.is_time(),
        is_ratio: false,
        curves: curves.into_iter().map(curve).collect(),
    }
}
