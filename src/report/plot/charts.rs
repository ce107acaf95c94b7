//! A measure along an axis: of a sweep, or of a comparison's tree shapes.

use indexmap::IndexSet;

use super::data::{Data, Plot, estimate_columns};
use super::palette::Palette;
use super::warnings;
use crate::analysis::{AxisKind, Chart, Curve, Point, Row, shared_settings};
use crate::measure::Estimate;
use crate::report::draw::axis::{Axis, Variable};
use crate::report::draw::bars::{Bar, Dots, draw_bars, draw_dots};
use crate::report::draw::canvas::Canvas;
use crate::report::draw::lines::{Line, Lines};
use crate::report::draw::style::Style;
use crate::report::draw::value::Value;

const MOST_CATEGORIES: usize = 24;
const MOST_CURVES: usize = 40;

/// What all points share, as far as a reader needs it to place the plot.
fn conditions(chart: &Chart) -> String {
    let word = |(name, value): (&str, String)| match (name, value.as_str()) {
        ("seed" | "duration" | "warmup" | "requests" | "columns" | "link-columns", _)
        | ("switch-cost", "0") => None,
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
    let (data, values) = data(chart);
    let styled = curves.iter().zip(&values).zip(styles(curves, palette));
    let mut doubtful = warnings::RINGS;
    if let Some(mut settings) = points().map(|point| point.x).collect::<Option<Vec<f64>>>() {
        settings.sort_by(f64::total_cmp);
        settings.dedup();
        let is_time = chart.x_axis == AxisKind::Time;
        let x = Axis::of_settings(Variable { label: &chart.x_label, is_time }, &settings);
        let lines = styled.map(|((curve, values), style)| line(curve, values, style)).collect();
        Lines { x, y, lines, reference, bands: Vec::new() }.draw(&mut canvas);
    } else if let ([curve], AxisKind::Algorithm) = (curves, chart.x_axis) {
        draw_bars(&mut canvas, variable, &bars(curve, &values[0], palette));
        doubtful = warnings::SIGN;
    } else {
        let all: IndexSet<&str> = points().map(|point| point.x_text.as_str()).collect();
        let shown: Vec<&str> = all.iter().copied().take(MOST_CATEGORIES).collect();
        let dots: Vec<_> =
            styled.map(|((curve, values), style)| dots(curve, values, style, &shown)).collect();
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
    let owned = curves.iter().flat_map(|curve| {
        curve.points.iter().flat_map(|point| rows(point).map(|row| (point_owner(chart, curve, point), row)))
    });
    warnings::remark(&mut canvas, doubtful, is_partial, owned);
    Plot::new(chart.name.clone(), chart.short_name.clone(), canvas, data)
}

/// Those that a point's value rests on.
fn rows<'a>(point: &Point<'a>) -> impl Iterator<Item = &'a Row<'a>> + use<'a> {
    std::iter::once(point.row).chain(point.baseline)
}

/// The algorithm of all its points.
fn owner<'a>(curve: &'a Curve) -> Option<&'a str> {
    let mut names = curve.points.iter().map(|point| point.row.summary.algorithm.as_str());
    names.next().filter(|first| names.all(|name| name == *first))
}

/// A bar is hidden by itself, and any other point with its curve.
fn point_owner<'a>(chart: &Chart, curve: &'a Curve, point: &'a Point) -> Option<&'a str> {
    let is_bar = chart.curves.len() == 1 && chart.x_axis == AxisKind::Algorithm;
    if is_bar { Some(&point.row.summary.algorithm) } else { owner(curve) }
}

fn styles(curves: &[Curve], palette: &Palette) -> Vec<Style> {
    let style = |(index, curve): (usize, &Curve)| {
        let earlier = curves[..index].iter().filter(|other| other.algorithm == curve.algorithm).count();
        let own = curve.algorithm.as_ref().map(|name| palette.style(name).variant(earlier));
        own.unwrap_or(Style::shaded(index, curves.len()))
    };
    curves.iter().enumerate().map(style).collect()
}

fn line<'a>(curve: &'a Curve, values: &[Value], style: Style) -> Line<'a> {
    let points = curve.points.iter().zip(values).filter_map(|(point, value)| Some((point.x?, *value)));
    let mut points: Vec<_> = points.collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    Line { label: &curve.label, owner: owner(curve), style, points }
}

/// Of a curve whose points are algorithms.
fn bars<'a>(curve: &'a Curve, values: &[Value], palette: &Palette) -> Vec<Bar<'a>> {
    let bar = |(point, value): (&'a Point, &Value)| {
        let (label, owner) = (warnings::label(&point.x_text, rows(point)), &point.row.summary.algorithm);
        Bar { label, owner, style: palette.style(owner), value: *value }
    };
    curve.points.iter().zip(values).map(bar).collect()
}

fn dots<'a>(curve: &'a Curve, values: &[Value], style: Style, categories: &[&str]) -> Dots<'a> {
    let value = |category: &&str| Some(values[curve.points.iter().position(|it| it.x_text == *category)?]);
    Dots { label: &curve.label, owner: owner(curve), style, values: categories.iter().map(value).collect() }
}

/// A row for each point, curve by curve; and the same as values to draw.
fn data(chart: &Chart) -> (Data, Vec<Vec<Value>>) {
    let x = if chart.x_axis == AxisKind::Time { "x_ns" } else { "x" };
    let [mean, ci95] = estimate_columns(chart.y_is_time);
    let mut data = Data::with_columns(&["curve", &chart.x_label, x, mean, ci95, "marks"]);
    let mut add = |curve: &Curve, point: &Point| {
        let owner = point_owner(chart, curve, point);
        let marks = warnings::kinds(rows(point));
        let value = data.add_value(owner, &[&curve.label, &point.x_text], &[point.x], point.y, &marks);
        Value { is_ringed: !marks.is_empty(), ..value }
    };
    let of = |curve: &Curve| curve.points.iter().map(|point| add(curve, point)).collect();
    let values = chart.curves.iter().map(of).collect();
    (data, values)
}
