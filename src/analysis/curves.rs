//! What is plotted along the axes of a sweep.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::points::{DataPoint, MACHINE, figures, title};
use super::row::Row;
use super::table::{Analysis, Table};
use crate::base::three_digits;
use crate::config::{CONTENTION, Figure, Place, Plotted, Spec};
use crate::measure::{Estimate, Quantity};

/// Of one measure along one axis. A grid of many axes would otherwise make thousands.
const MOST_CHARTS: usize = 24;

/// What varies along x.
#[derive(Clone, Copy, PartialEq)]
pub enum AxisKind {
    Algorithm,
    Topology,
    /// In nanoseconds.
    Time,
    Other,
}

/// One measure along one axis.
pub struct Chart<'a> {
    /// The heading under which it is grouped. The charts of one figure stand together.
    pub figure: String,
    pub title: String,
    /// Unique among the charts, but not yet safe as a file name.
    pub name: String,
    /// Likewise, in a few words, and not always unique.
    pub short_name: String,
    pub quantity: Quantity,
    pub x_label: String,
    pub x_axis: AxisKind,
    pub y_label: String,
    /// The values are nanoseconds.
    pub y_is_time: bool,
    /// A level to rule across, such as 1 for ratios, or an objective.
    pub reference: Option<f64>,
    pub curves: Vec<Curve<'a>>,
}

pub struct Curve<'a> {
    pub label: String,
    /// Set when the chart's curves differ by algorithm, or it has only one: it takes that colour.
    pub algorithm: Option<String>,
    /// In rising order of x, or in the plan's order for categories.
    pub points: Vec<Point<'a>>,
}

pub struct Point<'a> {
    pub x_text: String,
    /// None for categories. Within a chart, all points have it or none does.
    pub x: Option<f64>,
    pub y: Estimate,
    pub table: &'a Table<'a>,
    pub row: &'a Row<'a>,
    /// The row that a ratio is over.
    pub baseline: Option<&'a Row<'a>>,
}

/// Empty unless these are the results of a sweep.
pub fn charts<'a>(analysis: &'a Analysis) -> Vec<Chart<'a>> {
    let mut charts = Vec::new();
    for (figure, points) in figures(analysis) {
        let axes: Vec<&str> = match &figure.x {
            Some(x) => vec![x],
            None if figure.axes.is_empty() => vec!["algorithm"],
            None => figure.axes.iter().map(String::as_str).collect(),
        };
        for x in axes {
            let along = Along { figure, x, axis: if x == CONTENTION { "think" } else { x } };
            charts.par_extend(figure.plotted.par_iter().flat_map_iter(|what| along.charts(what, &points)));
        }
    }
    let mut names = HashSet::new();
    for (number, chart) in (1..).zip(&mut charts) {
        while !names.insert(chart.name.clone()) {
            chart.name += &format!(" {number}");
        }
    }
    charts
}

/// A figure, seen along one of its axes.
struct Along<'a> {
    figure: &'a Figure,
    x: &'a str,
    /// The option that varies along x.
    axis: &'a str,
}

/// A point's values on some of the axes.
type Settings<'a> = Vec<(&'a str, &'a str)>;

type Curves<'p, 'a> = IndexMap<Settings<'p>, Vec<&'p DataPoint<'a>>>;

impl Along<'_> {
    fn charts<'a>(&self, plotted: &Plotted, points: &[DataPoint<'a>]) -> Vec<Chart<'a>> {
        let makes_curves = |axis: &str| axis == MACHINE || self.figure.curves.iter().any(|name| name == axis);
        let mut panels: IndexMap<Settings, Curves> = IndexMap::new();
        for point in points.iter().filter(|point| point.shows(plotted)) {
            let others = point.settings().filter(|(axis, _)| *axis != self.axis);
            let (curve, panel) = others.partition(|(axis, _)| makes_curves(axis));
            panels.entry(panel).or_default().entry(curve).or_default().push(point);
        }
        let chart = |(panel, curves): (&Settings, _)| {
            let mut chart = self.chart(plotted, panel, curves);
            let differing =
                panel.iter().filter(|setting| panels.keys().any(|other| !other.contains(setting)));
            chart.short_name.extend(differing.map(|(_, value)| format!(" {value}")));
            if panels.len() > MOST_CHARTS {
                chart.title += &format!(" ({MOST_CHARTS} of {} settings are drawn)", panels.len());
            }
            chart
        };
        let has_values =
            |chart: &Chart| chart.curves.iter().flat_map(|it| &it.points).any(|it| it.y.mean.is_some());
        panels.iter().take(MOST_CHARTS).map(chart).filter(has_values).collect()
    }

    fn chart<'a>(&self, plotted: &Plotted, panel: &Settings, curves: &Curves<'_, 'a>) -> Chart<'a> {
        let all: Vec<&DataPoint> = curves.values().flatten().copied().collect();
        let scale = self.scale(&all);
        let curve = |(settings, of_curve): (&Settings, &Vec<&DataPoint<'a>>)| {
            let point = |it: &&DataPoint<'a>| {
                let x = scale.as_ref().and(self.place(it)).map(|place| place.at);
                let percent = x.filter(|_| self.x == CONTENTION).map(|x| format!("{x}%"));
                let x_text = percent.unwrap_or(it.setting(self.axis).into());
                Point {
                    x_text,
                    x,
                    y: it.estimate(plotted),
                    table: it.table,
                    row: it.row,
                    baseline: it.baseline(plotted),
                }
            };
            let mut points: Vec<Point> = of_curve.iter().map(point).collect();
            points.sort_by(|a, b| a.x.unwrap_or(0.0).total_cmp(&b.x.unwrap_or(0.0)));
            let is_named = curves.len() == 1 && self.x != "algorithm"
                || settings.iter().any(|(axis, _)| *axis == "algorithm");
            let label = if settings.is_empty() { plotted.quantity.label() } else { describe(settings) };
            Curve { label, algorithm: is_named.then(|| of_curve[0].row.summary.algorithm.clone()), points }
        };
        let mut title = title(plotted, &all);
        let y_label = if plotted.is_ratio { title.to_lowercase() } else { plotted.quantity.label() };
        if !panel.is_empty() {
            title += &format!(": {}", describe(panel));
        }
        let along = if self.figure.x.is_some() { String::new() } else { format!(" by {}", self.x) };
        // A title such as "Figure 4: what it shows" gives short names.
        let figure = self.figure.title.split(": ").next().unwrap_or_default();
        let x_label = match &scale {
            Some(_) if self.x == CONTENTION => "contention in %".into(),
            Some(Place { family: Some(family), .. }) => format!("K in {family}:K"),
            _ => scale.as_ref().and_then(|_| Spec::named(self.axis)?.axis).unwrap_or(self.axis).into(),
        };
        let ratio = if plotted.is_ratio { " ratio" } else { "" };
        let axis = if self.figure.axes.len() > 1 { along.as_str() } else { "" };
        Chart {
            short_name: format!("{} {}{ratio}{axis}", last_words(figure), plotted.quantity.short_name()),
            quantity: plotted.quantity.clone(),
            figure: self.figure.title.clone(),
            name: format!("{figure} {title}{along}").replace('\'', "").to_lowercase(),
            title,
            x_label,
            x_axis: match (&scale, self.axis) {
                (Some(Place { is_time: true, .. }), _) => AxisKind::Time,
                (None, "algorithm") => AxisKind::Algorithm,
                (None, "topology") => AxisKind::Topology,
                _ => AxisKind::Other,
            },
            y_label,
            y_is_time: plotted.quantity.is_time() && !plotted.is_ratio,
            reference: plotted.is_ratio.then_some(1.0),
            curves: curves.iter().map(curve).collect(),
        }
    }

    fn place(&self, point: &DataPoint) -> Option<Place> {
        let scenario = &point.row.summary.scenario;
        if self.x == CONTENTION {
            let (hold, think) = (scenario.hold?.mean(), scenario.think?.mean());
            // Rounded, since the places also label the axis.
            return three_digits(100.0 * hold / (think + hold)).parse().ok().map(Place::number);
        }
        match (Spec::named(self.axis)?.get)(scenario) {
            Some(value) => value.place(),
            None => Place::of_name(point.setting(self.axis)),
        }
    }

    /// The first place, if every value has one of its own and all are of one kind.
    fn scale(&self, points: &[&DataPoint]) -> Option<Place> {
        let (first, mut values) = (self.place(points[0])?, HashMap::new());
        let has_own_place = |point: &&DataPoint| {
            let (value, hold) = (point.setting(self.axis).to_owned(), point.row.summary.scenario.get("hold"));
            let place =
                self.place(point).filter(|place| place.at.is_finite() && place.family == first.family);
            let key = |place: Place| (place.at.to_bits(), hold.filter(|_| self.x == CONTENTION));
            place.is_some_and(|place| *values.entry(key(place)).or_insert(value.clone()) == value)
        };
        points.iter().all(has_own_place).then_some(first)
    }
}

/// The end of a title, which is where the figures of one paper differ.
fn last_words(title: &str) -> &str {
    let ends = title.match_indices(' ').map(|(space, _)| &title[space + 1..]);
    let ends = || std::iter::once(title).chain(ends.clone());
    ends().find(|end| end.len() <= 14).or(ends().last()).unwrap_or(title)
}

fn describe(settings: &Settings) -> String {
    let word = |(axis, value): &(&str, &str)| match *axis {
        "algorithm" | "topology" | "engine" => value.to_string(),
        _ => format!("{axis}={value}"),
    };
    settings.iter().map(word).collect::<Vec<_>>().join(", ")
}
