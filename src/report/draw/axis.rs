//! An axis: its range, its unit and its ticks.

use svg::node::element::Group;

use super::canvas::{
    Anchor, Canvas, FAINT, FONT, INK, INNER_WIDTH, LINE, MARGIN, WIDTH, move_to, segment, tenths,
};
use super::text::{widest, width, wrap};
use crate::measure::Estimate;

/// Values that differ by more than this factor get a logarithmic axis.
const LINEAR_SPREAD: f64 = 30.0;
const TICK: f64 = 4.0;
/// So many characters of a tick have room on an axis that the page's script may stretch.
const TICK_ROOM: usize = 5;

/// What an axis measures. Times are given in nanoseconds.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub label: &'a str,
    pub is_time: bool,
}

impl Variable<'_> {
    /// The label with its unit, and what that unit is worth.
    fn in_unit(self, highest: f64, is_log: bool) -> (String, f64) {
        let units = [("s", 1e9), ("ms", 1e6), ("µs", 1e3)];
        let unit = units.into_iter().find(|(_, worth)| highest > 2.0 * worth);
        let (name, worth) = unit.unwrap_or(("ns", 1.0));
        let (label, own_unit) = match self.label.strip_suffix(')').and_then(|label| label.rsplit_once(" (")) {
            Some((label, unit)) => (label, Some(unit)),
            None => (self.label, None),
        };
        // Spaces that do not break keep the brackets on one line.
        let notes = [own_unit, self.is_time.then_some(name), is_log.then_some("log\u{a0}scale")];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(",\u{a0}");
        let label = if notes.is_empty() { label.into() } else { format!("{label} ({notes})") };
        (label, if self.is_time { worth } else { 1.0 })
    }
}

pub struct Axis {
    label: String,
    from: f64,
    to: f64,
    is_log: bool,
    has_grid: bool,
    /// It starts at zero, and what is drawn along it may be stretched if its ticks are divided.
    may_stretch: bool,
    ticks: Vec<(f64, String)>,
}

fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::INFINITY, 0.0), |(low, high), value| (value.min(low), value.max(high)))
}

/// The interval's ends, which are the mean if there is no interval.
pub fn ends(estimate: Estimate) -> Option<(f64, f64)> {
    let (mean, half_width) = (estimate.mean?, estimate.ci95.unwrap_or(0.0));
    Some((mean - half_width, mean + half_width))
}

fn tick_text(value: f64) -> String {
    let prefixes = [("G", 1e9), ("M", 1e6), ("k", 1e3)];
    let prefix = prefixes.into_iter().find(|(_, worth)| value >= 1e4 && value >= *worth);
    let (prefix, worth) = prefix.unwrap_or(("", 1.0));
    // Six digits hide the rounding of the steps that led here.
    let rounded: f64 = format!("{:.5e}", value / worth).parse().unwrap_or(value);
    format!("{rounded}{prefix}")
}

impl Axis {
    pub fn with_ticks(label: &str, from: f64, to: f64, ticks: Vec<(f64, String)>) -> Self {
        Self { label: label.into(), from, to, is_log: false, has_grid: true, may_stretch: false, ticks }
    }

    /// From zero to the first tick at or above `highest`.
    pub fn linear(variable: Variable, highest: f64) -> Self {
        Self::between(variable, 0.0, if highest > 0.0 { highest } else { 1.0 })
    }

    /// For ratios whose small departures from 1 matter.
    pub fn around_one(label: &str, estimates: impl Iterator<Item = Estimate>) -> Self {
        let (lowest, highest) =
            range(estimates.filter_map(ends).chain([(0.95, 1.05)]).flat_map(<[f64; 2]>::from));
        Self::between(Variable { label, is_time: false }, lowest.max(0.0), highest)
    }

    fn between(variable: Variable, lowest: f64, highest: f64) -> Self {
        let power = 10f64.powf(((highest - lowest) / 6.0).log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = steps.find(|step| (highest - lowest) / step <= 6.0).unwrap_or(10.0 * power);
        let (first, last) = ((lowest / step + 1e-9).floor(), (highest / step - 1e-9).ceil());
        let (label, unit) = variable.in_unit(highest, false);
        let values = (first as u32..=last as u32).map(|tick| f64::from(tick) * step);
        let ticks = values.map(|value| (value, tick_text(value / unit))).collect();
        Self { may_stretch: first == 0.0, ..Self::with_ticks(&label, first * step, last * step, ticks) }
    }

    fn logarithmic(variable: Variable, lowest: f64, highest: f64) -> Self {
        let (label, unit) = variable.in_unit(highest, true);
        let powers =
            (lowest.log10().floor() as i32..=highest.log10().ceil() as i32).map(|power| 10f64.powi(power));
        let tidy = powers.clone().flat_map(|power| [power, 2.0 * power, 5.0 * power]);
        let from = tidy.clone().rfind(|value| *value <= lowest).unwrap_or(lowest);
        let to = tidy.clone().find(|value| *value >= highest).unwrap_or(highest);
        let values: Vec<f64> = if to / from <= 1e3 { tidy.collect() } else { powers.collect() };
        let ticks = values.into_iter().filter(|value| (from..=to).contains(value));
        let ticks = ticks.map(|value| (value, tick_text(value / unit))).collect();
        Self { is_log: true, ..Self::with_ticks(&label, from, to, ticks) }
    }

    /// Holds all of the estimates. It starts at zero unless that would flatten the small ones.
    pub fn of_estimates(variable: Variable, estimates: impl Iterator<Item = Estimate> + Clone) -> Self {
        let (lowest, highest) = range(estimates.clone().filter_map(|estimate| estimate.mean));
        let (_, top) = range(estimates.filter_map(|estimate| Some(ends(estimate)?.1)));
        if lowest > 0.0 && highest > LINEAR_SPREAD * lowest {
            return Self::logarithmic(variable, lowest / 1.1, top);
        }
        Self::linear(variable, top)
    }

    /// As [`Self::of_estimates`], but closely around values that lie far from zero.
    pub fn fitted(variable: Variable, estimates: impl Iterator<Item = Estimate> + Clone) -> Self {
        match range(estimates.clone().filter_map(ends).flat_map(<[f64; 2]>::from)) {
            (low, high) if (0.5 * high..0.99 * high).contains(&low) => Self::between(variable, low, high),
            _ => Self::of_estimates(variable, estimates),
        }
    }

    /// For the distinct values, in ascending order, that an option was given.
    pub fn of_settings(variable: Variable, values: &[f64]) -> Self {
        let (lowest, highest) = range(values.iter().copied());
        let least_gap = |place: fn(f64) -> f64| {
            let gaps = values.windows(2).map(|pair| place(pair[1]) - place(pair[0]));
            range(gaps).0 / (place(highest) - place(lowest))
        };
        let is_log = lowest > 0.0 && highest >= 8.0 * lowest && least_gap(f64::ln) > 1.5 * least_gap(|x| x);
        let mut axis = if is_log {
            Self::logarithmic(variable, lowest, highest)
        } else {
            Self::linear(variable, highest)
        };
        axis.may_stretch = false;
        let (_, unit) = variable.in_unit(highest, is_log);
        let own_ticks: Vec<_> = values.iter().map(|value| (*value, tick_text(value / unit))).collect();
        let are_tidy = own_ticks.len() <= 12 && own_ticks.iter().all(|(_, text)| text.len() <= 5);
        if are_tidy {
            axis.ticks = own_ticks;
        }
        if lowest < highest && (is_log || are_tidy) {
            let margin = 0.04 * (axis.place(highest) - axis.place(lowest));
            (axis.from, axis.to) = match is_log {
                true => (lowest / margin.exp(), highest * margin.exp()),
                false => (lowest - margin, highest + margin),
            };
            axis.ticks.retain(|(value, _)| (axis.from..=axis.to).contains(value));
        }
        axis
    }

    /// From zero to exactly `length`, without a grid.
    pub fn ruler(variable: Variable, length: f64) -> Self {
        let Self { label, ticks, .. } = Self::linear(variable, length);
        Self::marked_ruler(&label, length, ticks)
    }

    pub fn marked_ruler(label: &str, length: f64, mut ticks: Vec<(f64, String)>) -> Self {
        ticks.retain(|(value, _)| *value <= length);
        Self { has_grid: false, ..Self::with_ticks(label, 0.0, length, ticks) }
    }

    fn place(&self, value: f64) -> f64 {
        if self.is_log { value.ln() } else { value }
    }

    pub fn holds(&self, value: f64) -> bool {
        // The last tick may lie below the highest value by a rounding error.
        (self.from..=self.to * (1.0 + 1e-6)).contains(&value)
    }

    /// From 0 at the start to 1 at the end; what lies beyond stops there.
    pub fn share(&self, value: f64) -> f64 {
        let [from, value, to] =
            [self.from, value.clamp(self.from, self.to), self.to].map(|value| self.place(value));
        (value - from) / (to - from)
    }

    /// From the start. A short one keeps more digits where the script may stretch it.
    fn distance(&self, value: f64, length: f64) -> f64 {
        let distance = self.share(value) * length;
        let decimals = if self.may_stretch { (2.0 - distance.log10().floor()).clamp(1.0, 5.0) } else { 1.0 };
        (distance * 10f64.powf(decimals)).round() / 10f64.powf(decimals)
    }

    /// The ticks whose texts keep clear of the one before, with their distances from the start.
    fn spaced_ticks(&self, length: f64, extent: impl Fn(&str) -> f64) -> Vec<(f64, &str)> {
        let mut free_from = f64::NEG_INFINITY;
        let mut ticks = Vec::new();
        for (value, text) in &self.ticks {
            let (distance, half) = (tenths(self.share(*value) * length), extent(text) / 2.0);
            if distance - half >= free_from {
                ticks.push((distance, text.as_str()));
                free_from = distance + half;
            }
        }
        ticks
    }

    /// The last tick's text reaches this far beyond the axis.
    pub fn overhang(&self) -> f64 {
        (self.ticks.last().map_or(0.0, |(_, text)| width(text, FONT)).max(self.tick_room()) / 2.0)
            .max(6.0)
            .ceil()
    }

    fn tick_room(&self) -> f64 {
        if self.may_stretch { width(&format!("{:0<TICK_ROOM$}", "0."), FONT) } else { 0.0 }
    }

    /// Of the ticks' texts. It tells the script along which coordinate it may stretch, and between what.
    fn tick_group(&self, anchor: &str, coordinate: char, zero: f64, end: f64) -> Group {
        let group = Group::new().set("text-anchor", anchor);
        if self.may_stretch {
            group.set("data-stretch", format!("{coordinate} {zero} {end} {TICK_ROOM}"))
        } else {
            group
        }
    }

    /// Draws the axis under an area, and its grid through it.
    pub fn draw_below(&self, canvas: &mut Canvas, area: Area) {
        let ticks = self.spaced_ticks(area.width(), |text| width(text, FONT) + 6.0);
        let places = || ticks.iter().map(|(x, text)| (area.left + x, text));
        if self.has_grid {
            canvas.stroke(
                places().map(|(x, _)| segment((x, area.top), (x, area.bottom))).collect(),
                FAINT,
                0.8,
            );
        }
        let marks: String = places().map(|(x, _)| format!("{}v{TICK}", move_to(x, area.bottom))).collect();
        canvas.stroke(segment((area.left, area.bottom), (area.right, area.bottom)) + &marks, INK, 0.8);
        canvas.top = area.bottom + TICK + 2.0;
        canvas.group(self.tick_group("middle", 'x', area.left, area.right), |canvas| {
            places().for_each(|(x, text)| canvas.text(x, canvas.top + LINE / 2.0, Anchor::Start, text));
        });
        canvas.top += LINE + 2.0;
        for line in wrap(&self.label, FONT, INNER_WIDTH, 2) {
            let centre = area.left.midpoint(area.right).min(WIDTH - MARGIN - width(&line, FONT) / 2.0);
            canvas.text(centre, canvas.top + LINE / 2.0, Anchor::Middle, &line);
            canvas.top += LINE;
        }
    }

    /// Draws the axis at the left edge, and returns the area beside it, through which its grid runs.
    pub fn draw_upright(&self, canvas: &mut Canvas, height: f64, right: f64) -> Area {
        let (top, bottom) = (canvas.top + 4.0, canvas.top + 4.0 + height);
        let mut left = MARGIN;
        for line in wrap(&self.label, FONT, height, 3) {
            canvas.upright_text(left + LINE / 2.0 - 2.0, top.midpoint(bottom), &line);
            left += LINE;
        }
        let ticks = self.spaced_ticks(height, |_| LINE);
        left += (widest(ticks.iter().map(|(_, text)| text), FONT).max(self.tick_room()) + 2.0 * TICK).ceil();
        let lines = |length: f64| -> String {
            ticks.iter().map(|(y, _)| format!("{}h{length}", move_to(left, bottom - y))).collect()
        };
        canvas.stroke(lines(right - left), FAINT, 0.8);
        canvas.stroke(segment((left, top), (left, bottom)) + &lines(-TICK), INK, 0.8);
        canvas.group(self.tick_group("end", 'y', bottom, top), |canvas| {
            ticks
                .iter()
                .for_each(|(y, text)| canvas.text(left - 2.0 * TICK, bottom - y, Anchor::Start, text));
        });
        Area { left, right, top, bottom }
    }
}

/// The rectangle that data are drawn in.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Area {
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn x(self, axis: &Axis, value: f64) -> f64 {
        self.left + axis.distance(value, self.width())
    }

    pub fn y(self, axis: &Axis, value: f64) -> f64 {
        self.bottom - axis.distance(value, self.bottom - self.top)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: Variable = Variable { label: "wait", is_time: true };

    fn of_means(means: &[f64]) -> Axis {
        Axis::of_estimates(TIME, means.iter().map(|mean| Estimate { mean: Some(*mean), ci95: None }))
    }

    fn texts(axis: &Axis) -> Vec<&str> {
        axis.ticks.iter().map(|(_, text)| text.as_str()).collect()
    }

    #[test]
    fn ticks_are_in_the_unit_that_the_label_names() {
        let axis = of_means(&[3e6, 14e6]);
        assert_eq!((axis.label.as_str(), texts(&axis)), ("wait (ms)", vec!["0", "5", "10", "15"]));
        assert_eq!(axis.share(7.5e6), 0.5);
    }

    #[test]
    fn a_wide_spread_is_logarithmic_unless_it_holds_zero() {
        let axis = of_means(&[1.2e5, 1e9]);
        assert_eq!(axis.label.replace('\u{a0}', " "), "wait (ms, log scale)");
        assert_eq!(texts(&axis), ["0.1", "1", "10", "100", "1000"]);
        assert!((axis.share(1e7) - 0.5).abs() < 1e-9);
        assert!(!of_means(&[0.0, 1.0, 1e9]).is_log);
    }

    #[test]
    fn values_far_from_zero_fill_a_fitted_axis() {
        let estimate = |mean| Estimate { mean: Some(mean), ci95: Some(1.0) };
        assert_eq!(
            texts(&Axis::fitted(TIME, [59.0, 65.0].map(estimate).into_iter())),
            ["58", "60", "62", "64", "66"]
        );
    }

    #[test]
    fn nothing_and_zeros_still_make_an_axis() {
        for axis in [of_means(&[]), of_means(&[0.0, 0.0]), Axis::of_settings(TIME, &[0.0])] {
            assert_eq!(axis.share(0.0), 0.0);
        }
    }

    #[test]
    fn settings_are_logarithmic_where_that_spreads_them() {
        assert!(Axis::of_settings(TIME, &[2.0, 5.0, 10.0, 25.0, 100.0]).is_log);
        assert!(!Axis::of_settings(TIME, &[5.0, 15.0, 25.0, 35.0, 45.0]).is_log);
    }
}
