//! A measure along an axis: of a sweep, or of a comparison's tree shapes.

use indexmap::IndexSet;

use super::data::{Data, Plot, estimate_columns};
use super::draw::axis::{Axis, Variable};
use super::draw::bars::{Bar, Dots, draw_bars, draw_dots};
use super::draw::canvas::Canvas;
use super::draw::lines::{Line, Lines};
use super::draw::style::Style;
use super::palette::Palette;
use super::warnings;
use crate::analysis::{AxisKind, Chart, Curve, Point, shared_settings};
use crate::measure::Estimate;

const MOST_CATEGORIES: usize = 24;
const MOST_CURVES: usize = 40;

/// What all points share, as far as a reader needs it to place the plot.
fn conditions(chart: &Chart) -> String {
    let word = |(name, value): (&str, String)| match (name, value.as_str()) {
        ("seed" | "duration" | "warmup" | "requests" | "columns", _) | ("switch-cost", "0") => None,
        ("topology", _) => Some(value),
        _ => Some(format!("{name}={value}")),
    };
    let points = chart.curves.iter().flat_map(|curve| &curve.points);
    let shared = shared_settings(points.map(|point| &point.table.settings));
    shared.into_iter().filter_map(word).collect::<Vec<_>>().join(", ")
}

pub fn of_chart(chart: &Chart, palette: &Palette, is_partial: bool) -> Plot {
    let mut canvas = Canvas::new(&chart.title, &conditions(chart));
    let curves = &chart.curves[..chart.curves.len().min(MOST_CURVES)];
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let reference = chart.reference;
    let estimates = points().map(|point| point.y).chain([Estimate { mean: reference, ci95: None }]);
    let variable = Variable { label: &chart.y_label, is_time: chart.y_is_time };
    let y = Axis::fitted(variable, estimates);
    let label = |curve: &Curve| warnings::label(&curve.label, curve.points.iter().map(|point| point.row));
    let labels: Vec<String> = curves.iter().map(label).collect();
    let styled = curves.iter().zip(&labels).zip(styles(curves, palette));
    if let Some(mut settings) = points().map(|point| point.x).collect::<Option<Vec<f64>>>() {
        settings.sort_by(f64::total_cmp);
        settings.dedup();
        let is_time = chart.x_axis == AxisKind::Time;
        let x = Axis::of_settings(Variable { label: &chart.x_label, is_time }, &settings);
        let lines = styled.map(|((curve, label), style)| line(curve, label, style)).collect();
        Lines { x, y, lines, reference }.draw(&mut canvas);
    } else if let ([curve], AxisKind::Algorithm) = (curves, chart.x_axis) {
        draw_bars(&mut canvas, variable, &bars(curve, palette));
    } else {
        let all: IndexSet<&str> = points().map(|point| point.x_text.as_str()).collect();
        let shown: Vec<&str> = all.iter().copied().take(MOST_CATEGORIES).collect();
        let dots: Vec<_> = styled.map(|((curve, label), style)| dots(curve, label, style, &shown)).collect();
        canvas.remark(&chart.x_label);
        draw_dots(&mut canvas, &y, &shown, &dots, reference);
        if shown.len() < all.len() {
            canvas.remark(&format!("The first {} of {} rows; the CSV has all.", shown.len(), all.len()));
        }
    }
    if curves.len() < chart.curves.len() {
        canvas.remark(&format!("The first {MOST_CURVES} of {} curves; the CSV has all.", chart.curves.len()));
    }
    if points().all(|point| point.y.mean.is_none()) {
        canvas.remark("No samples.");
    }
    warnings::remark(&mut canvas, is_partial, points().map(|point| point.row));
    Plot { name: chart.name.clone(), svg: canvas.finish(), data: data(chart) }
}

fn styles(curves: &[Curve], palette: &Palette) -> Vec<Style> {
    let style = |(index, curve): (usize, &Curve)| {
        let earlier = curves[..index].iter().filter(|other| other.algorithm == curve.algorithm).count();
        let own = curve.algorithm.as_ref().map(|name| palette.style(name).variant(earlier));
        own.unwrap_or(Style::shaded(index, curves.len()))
    };
    curves.iter().enumerate().map(style).collect()
}

fn line<'a>(curve: &Curve, label: &'a str, style: Style) -> Line<'a> {
    let mut points: Vec<_> = curve.points.iter().filter_map(|point| Some((point.x?, point.y))).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    Line { label, style, points }
}

/// Of a curve whose points are algorithms.
fn bars(curve: &Curve, palette: &Palette) -> Vec<Bar> {
    let bar = |point: &Point| {
        let label = warnings::label(&point.x_text, [point.row]);
        Bar { label, style: palette.style(&point.x_text), value: point.y }
    };
    curve.points.iter().map(bar).collect()
}

fn dots<'a>(curve: &Curve, label: &'a str, style: Style, categories: &[&str]) -> Dots<'a> {
    let value =
        |category: &&str| curve.points.iter().find(|point| point.x_text == *category).map(|point| point.y);
    Dots { label, style, values: categories.iter().map(|name| value(name).unwrap_or_default()).collect() }
}

fn data(chart: &Chart) -> Data {
    let x = if chart.x_axis == AxisKind::Time { "x_ns" } else { "x" };
    let [mean, ci95] = estimate_columns(chart.y_is_time);
    let mut data = Data::with_columns(&["curve", &chart.x_label, x, mean, ci95]);
    for curve in &chart.curves {
        for Point { x_text, x, y, .. } in &curve.points {
            data.add(&[&curve.label, x_text], &[*x, y.mean, y.ci95]);
        }
    }
    data
}
