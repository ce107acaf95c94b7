//! What is plotted along the axes of a sweep.

use std::collections::HashSet;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::options::OPTIONS;
use super::record::Row;
use super::results::Results;
use super::setup::Setup;
use super::sweep::{CONTENTION, Dot, Figure, MACHINE, Plotted};
use crate::base::law::Law;
use crate::base::time::three_digits;
use crate::measure::Estimate;

/// Of one measure along one axis. A grid of many axes would otherwise make thousands.
const MOST_CHARTS: usize = 24;

/// One measure along one axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// The heading under which it is grouped. The charts of one figure stand together.
    pub figure: String,
    pub title: String,
    /// Unique among the charts, but not yet safe as a file name.
    pub name: String,
    pub x_label: String,
    /// The numbers along x are nanoseconds.
    pub x_is_time: bool,
    pub y_label: String,
    /// The values are nanoseconds.
    pub y_is_time: bool,
    /// The values are over a baseline's, so 1 means no difference.
    pub is_ratio: bool,
    pub curves: Vec<Curve>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub label: String,
    /// Set when the chart's curves differ by algorithm, or it has only one: it takes that colour.
    pub algorithm: Option<String>,
    /// In rising order of x, or in the plan's order for categories.
    pub points: Vec<Point>,
    /// The rows of results that the points come from.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub x_text: String,
    /// None for categories. Within a chart, all points have it or none does.
    pub x: Option<f64>,
    pub y: Estimate,
}

impl Results {
    /// Empty unless these are the results of a sweep.
    pub(crate) fn curves(&self) -> Vec<Chart> {
        let mut charts = Vec::new();
        for (figure, dots) in self.figures() {
            let axes: Vec<&str> = match &figure.x {
                Some(x) => vec![x],
                None if figure.axes.is_empty() => vec!["algorithm"],
                None => figure.axes.iter().map(String::as_str).collect(),
            };
            for x in axes {
                let along = Along { figure, x };
                charts.par_extend(figure.plotted.par_iter().flat_map_iter(|what| along.charts(what, &dots)));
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
}

/// A figure, seen along one of its axes.
struct Along<'a> {
    figure: &'a Figure,
    x: &'a str,
}

/// A dot's values on some of the axes.
type Settings<'a> = Vec<(&'a str, &'a str)>;

impl Along<'_> {
    fn axis(&self) -> &str {
        if self.x == CONTENTION { "think" } else { self.x }
    }

    fn charts(&self, plotted: &Plotted, dots: &[Dot]) -> Vec<Chart> {
        let makes_curves = |axis: &str| axis == MACHINE || self.figure.curves.iter().any(|name| name == axis);
        let mut panels: IndexMap<Settings, IndexMap<Settings, Vec<&Dot>>> = IndexMap::new();
        for dot in dots.iter().filter(|dot| dot.shows(plotted)) {
            let others = dot.settings().filter(|(axis, _)| *axis != self.axis());
            let (curve, panel) = others.partition(|(axis, _)| makes_curves(axis));
            panels.entry(panel).or_default().entry(curve).or_default().push(dot);
        }
        let chart = |(panel, curves): (&Settings, _)| {
            let mut chart = self.chart(plotted, panel, curves);
            if panels.len() > MOST_CHARTS {
                chart.title += &format!(" ({MOST_CHARTS} of {} settings are drawn)", panels.len());
            }
            chart
        };
        let has_values =
            |chart: &Chart| chart.curves.iter().flat_map(|it| &it.points).any(|it| it.y.mean.is_some());
        panels.iter().take(MOST_CHARTS).map(chart).filter(has_values).collect()
    }

    fn chart(&self, plotted: &Plotted, panel: &Settings, curves: &IndexMap<Settings, Vec<&Dot>>) -> Chart {
        let dots: Vec<&Dot> = curves.values().flatten().copied().collect();
        let scale = Scale::of(self, &dots);
        let curve = |(settings, dots): (&Settings, &Vec<&Dot>)| {
            let point = |dot: &&Dot| {
                let x = scale.place(self, dot);
                let x_text = match (scale, x) {
                    (Scale::Contention, Some(percent)) => format!("{percent}%"),
                    _ => dot.setting(self.axis()).into(),
                };
                Point { x_text, x, y: dot.estimate(plotted) }
            };
            let mut points: Vec<Point> = dots.iter().map(point).collect();
            points.sort_by(|a, b| a.x.unwrap_or(0.0).total_cmp(&b.x.unwrap_or(0.0)));
            let is_alone = curves.len() == 1 && self.x != "algorithm";
            let is_named = is_alone || settings.iter().any(|(axis, _)| *axis == "algorithm");
            let algorithm = is_named.then(|| dots[0].row.algorithm.clone());
            let label = if settings.is_empty() { plotted.quantity.label() } else { describe(settings) };
            Curve { label, algorithm, points, rows: dots.iter().map(|dot| dot.row.clone()).collect() }
        };
        let mut title = plotted.title(&dots);
        let y_label = if plotted.is_ratio { title.to_lowercase() } else { plotted.quantity.label() };
        if !panel.is_empty() {
            title += &format!(": {}", describe(panel));
        }
        let along = if self.figure.x.is_some() { String::new() } else { format!(" by {}", self.x) };
        // A title such as "Figure 4: what it shows" gives short names.
        let figure = self.figure.title.split(": ").next().unwrap_or_default();
        Chart {
            figure: self.figure.title.clone(),
            name: format!("{figure} {title}{along}").replace('\'', "").to_lowercase(),
            title,
            x_label: scale.label(self, dots[0]),
            x_is_time: scale == Scale::Time,
            y_label,
            y_is_time: plotted.quantity.is_time() && !plotted.is_ratio,
            is_ratio: plotted.is_ratio,
            curves: curves.iter().map(curve).collect(),
        }
    }
}

fn describe(settings: &Settings) -> String {
    let word = |(axis, value): &(&str, &str)| match *axis {
        "algorithm" | "topology" | "engine" => value.to_string(),
        _ => format!("{axis}={value}"),
    };
    settings.iter().map(word).collect::<Vec<_>>().join(", ")
}

/// How the values of an axis become places along x.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Contention,
    /// A time, or the mean of a law.
    Time,
    Number,
    /// The K of values that are all `NAME:K`, such as `ra2:3` or `zipf:0.8`.
    Parameter,
    Categories,
}

impl Scale {
    /// The first that gives every value a place of its own.
    fn of(along: &Along, dots: &[&Dot]) -> Self {
        let takes_times =
            OPTIONS.iter().any(|spec| spec.name == along.x && ["LAW", "TIME"].contains(&spec.value));
        let value = |dot: &&Dot| dot.setting(along.axis()).to_owned();
        let family = |dot: &&Dot| dot.setting(along.axis()).split_once(':').map(|(name, _)| name.to_owned());
        let scale = match family(&dots[0]) {
            _ if along.x == CONTENTION => Self::Contention,
            _ if takes_times => Self::Time,
            _ if along.x == "seed" => Self::Categories,
            Some(name) if dots.iter().all(|dot| family(dot).as_ref() == Some(&name)) => Self::Parameter,
            _ => Self::Number,
        };
        let mut places = IndexMap::new();
        let has_own_place = |dot: &&Dot| {
            let place = scale.place(along, dot).filter(|place| place.is_finite());
            let rival = |place: f64| {
                (place.to_bits(), dot.row.scenario.hold.clone().filter(|_| scale == Self::Contention))
            };
            place.is_some_and(|place| *places.entry(rival(place)).or_insert(value(dot)) == value(dot))
        };
        if dots.iter().all(has_own_place) { scale } else { Self::Categories }
    }

    fn place(self, along: &Along, dot: &Dot) -> Option<f64> {
        let (value, Setup { hold, .. }) = (dot.setting(along.axis()), &dot.row.scenario);
        let mean = |law: &str| law.parse().ok().map(|law: Law| law.mean());
        match self {
            Self::Contention => {
                let (hold, think) = (mean(hold.as_ref()?)?, mean(value)?);
                // Rounded, since the places also label the axis.
                three_digits(100.0 * hold / (think + hold)).parse().ok()
            }
            Self::Time => mean(value),
            Self::Number => value.trim().parse().ok(),
            Self::Parameter => value.split_once(':')?.1.parse().ok(),
            Self::Categories => None,
        }
    }

    fn label(self, along: &Along, dot: &Dot) -> String {
        match (self, along.axis()) {
            (Self::Contention, _) => "contention in %".into(),
            (Self::Time, law @ ("think" | "hold")) => format!("mean {law} time"),
            (Self::Time, "delay") => "mean link delay".into(),
            (Self::Parameter, axis) => {
                format!("K in {}:K", dot.setting(axis).split(':').next().unwrap_or_default())
            }
            (_, "n") => "processes".into(),
            (_, "rate") => "arrivals per second".into(),
            (_, axis) => axis.into(),
        }
    }
}
