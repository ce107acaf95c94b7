//! The one estimator: a figure is computed from the sums over all trials, and its interval from
//! how it moves when each trial, or each part of a trace, is left out (the jackknife).
//!
//! For a plain mean over trials that is Student's interval. Unlike Student's, it also serves
//! ratios of sums, percentiles, Jain's index and ratios between algorithms.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// Differences below this share of a value come from floating point.
const ROUNDING: f64 = 1e-12;

/// A figure over all trials. What is undefined is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// The figure.
    pub mean: Option<f64>,
    /// The half-width of its 95% interval. That takes two trials, or a trace.
    pub ci95: Option<f64>,
}

impl Estimate {
    /// The ratio to a figure from other trials, with Welch's interval. Each has its count of trials.
    pub(crate) fn over_unpaired(self, other: Self, counts: [usize; 2]) -> Self {
        let mean = self.mean.zip(other.mean).and_then(|(mine, theirs)| Ratio(mine, theirs).value());
        let ci95 = || {
            let variance = |ci95: f64, count| Some((ci95 / other.mean? / student(count, 0.05)?).powi(2));
            let [a, b] = [variance(self.ci95?, counts[0])?, variance(mean? * other.ci95?, counts[1])?];
            let freedom = (a + b).powi(2) / (a * a / (counts[0] - 1) as f64 + b * b / (counts[1] - 1) as f64);
            Some((a + b).sqrt() * student(1 + freedom.max(1.0).round() as usize, 0.05)?)
        };
        Self { mean, ci95: ci95() }
    }
}

/// What an interval takes to vary independently of its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    Trial(u32),
    /// The same part of a trace, in all trials.
    Part(usize),
}

/// What a figure is computed from.
pub trait Sums: Clone {
    fn add(&mut self, other: &Self);
    fn subtract(&mut self, other: &Self);
    fn is_empty(&self) -> bool;

    fn total(all: impl Iterator<Item = Self>) -> Option<Self> {
        all.reduce(|mut total, next| {
            total.add(&next);
            total
        })
    }
}

/// A numerator and a denominator. They are summed apart, so a trial with no denominator counts too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ratio(pub f64, pub f64);

impl Ratio {
    pub fn value(&self) -> Option<f64> {
        (self.1 > 0.0).then(|| self.0 / self.1)
    }
}

impl Sums for Ratio {
    fn add(&mut self, other: &Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }

    fn subtract(&mut self, other: &Self) {
        *self = Self(self.0 - other.0, self.1 - other.1);
    }

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Something of each trial, and of each part of a trace.
pub struct Units<'a, T>(Vec<(Unit, Vec<&'a T>)>);

impl<'a, T> Units<'a, T> {
    pub fn of_trials(trials: impl IntoIterator<Item = (u32, &'a T)>) -> Self {
        Self(trials.into_iter().map(|(trial, whole)| (Unit::Trial(trial), vec![whole])).collect())
    }

    pub fn with_parts(mut self, parts: fn(&T) -> &[T]) -> Self {
        for index in 0.. {
            let of_all: Vec<&T> = self.trials().filter_map(|whole| parts(whole).get(index)).collect();
            if of_all.is_empty() {
                break;
            }
            self.0.push((Unit::Part(index), of_all));
        }
        self
    }

    pub fn trials(&self) -> impl Iterator<Item = &'a T> {
        self.0.iter().filter(|(unit, _)| matches!(unit, Unit::Trial(_))).map(|(_, whole)| whole[0])
    }

    /// Keeps the units that have such a field.
    pub fn field<U>(&self, field: impl Fn(&'a T) -> Option<&'a U>) -> Units<'a, U> {
        let of_unit = |(unit, all): &(Unit, Vec<&'a T>)| {
            Some((*unit, all.iter().map(|each| field(each)).collect::<Option<_>>()?))
        };
        Units(self.0.iter().filter_map(of_unit).collect())
    }

    pub fn ratio(&self, ratio: impl Fn(&T) -> Ratio) -> Jackknife {
        self.jackknife(ratio, Ratio::value)
    }

    pub fn jackknife<S: Sums>(
        &self,
        sums: impl Fn(&T) -> S,
        figure: impl Fn(&S) -> Option<f64>,
    ) -> Jackknife {
        let Some(total) = S::total(self.trials().map(&sums)) else { return Jackknife::default() };
        let leave_out = |(unit, all): &(Unit, Vec<&T>)| {
            let own = S::total(all.iter().map(|each| sums(each))).filter(|own| !own.is_empty())?;
            let mut rest = total.clone();
            rest.subtract(&own);
            Some((*unit, figure(&rest)))
        };
        let without = self.0.iter().filter_map(leave_out).collect();
        Jackknife { value: figure(&total), without, margin: 0.0 }
    }
}

/// A figure, and what it would be without each unit that bears on it.
#[derive(Clone, Debug, Default)]
pub struct Jackknife {
    value: Option<f64>,
    without: BTreeMap<Unit, Option<f64>>,
    /// What its interval needs beyond what leaving out shows.
    margin: f64,
}

impl Jackknife {
    pub fn without_interval(value: Option<f64>) -> Self {
        Self { value, ..Self::default() }
    }

    fn values_without(&self, trials: bool) -> Option<Vec<f64>> {
        let units = self.without.iter().filter(|(unit, _)| matches!(unit, Unit::Trial(_)) == trials);
        units.map(|(_, value)| *value).collect()
    }

    /// The parts of a trace vary with the trials' own noise too, so the wider interval covers both.
    pub fn estimate(&self) -> Estimate {
        let of = |trials| half_width(&self.values_without(trials)?);
        let ci95 = [of(true), of(false)].into_iter().flatten().reduce(f64::max);
        Estimate { mean: self.value, ci95: self.value.and(ci95).map(|ci95| ci95 + self.margin) }
    }

    /// For a figure that falls from 1 with the squared differences among `count` noisy means. Noise
    /// alone lowers it, so that bias is taken away. And means that noise has brought together look
    /// surer than they are, so the interval grows by the shift and the square of one mean's.
    pub fn of_evenness(mut self, count: usize) -> Self {
        if let Some((value, others)) = self.value.zip(self.values_without(true))
            && let Some(errors) = student(others.len(), 0.05)
        {
            let bias = (others.len() - 1) as f64 * (others.mean() - value);
            let shift = (-bias).clamp(-value, (1.0 - value).max(0.0));
            self.margin = bias.abs() * (1.0 + errors * errors / (count.max(2) - 1) as f64);
            self.without.values_mut().chain([&mut self.value]).flatten().for_each(|value| *value += shift);
        }
        self
    }

    /// A unit is left out of both at once, so what they owe to their common requests cancels out.
    pub fn over(&self, other: &Self) -> Self {
        self.paired(other, |mine, theirs| (theirs > 0.0).then(|| mine / theirs))
    }

    /// Whether the interval of the paired difference lies wholly above zero.
    pub fn clearly_exceeds(&self, other: &Self) -> bool {
        let Estimate { mean, ci95 } = self.paired(other, |mine, theirs| Some(mine - theirs)).estimate();
        ci95.is_some() && mean > ci95
    }

    fn paired(&self, other: &Self, combine: impl Fn(f64, f64) -> Option<f64>) -> Self {
        let is_known = |of: &Self| of.estimate().ci95.is_some();
        let units = self.without.keys().chain(other.without.keys());
        let units: BTreeSet<&Unit> =
            if is_known(self) && is_known(other) { units.collect() } else { [].into() };
        let without = |of: &Self, unit: &Unit| *of.without.get(unit).unwrap_or(&of.value);
        let both = |mine: Option<f64>, theirs: Option<f64>| combine(mine?, theirs?);
        let pair = |unit: &Unit| (*unit, both(without(self, unit), without(other, unit)));
        let without = units.into_iter().map(pair).collect();
        Self { value: both(self.value, other.value), without, margin: 0.0 }
    }
}

/// How many standard errors, estimated from `count` values, are exceeded with this chance.
pub fn student(count: usize, chance: f64) -> Option<f64> {
    Some(StudentsT::new(0.0, 1.0, count as f64 - 1.0).ok()?.inverse_cdf(1.0 - chance / 2.0))
}

fn half_width(values_without: &[f64]) -> Option<f64> {
    let count = values_without.len() as f64;
    let (errors, deviation) = (student(values_without.len(), 0.05)?, values_without.std_dev());
    let is_rounding = deviation <= ROUNDING * values_without.abs_max();
    Some(if is_rounding { 0.0 } else { errors * deviation * (count - 1.0) / count.sqrt() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratios(trials: &[(f64, f64)]) -> Jackknife {
        Units::of_trials((0..).zip(trials)).ratio(|(above, below)| Ratio(*above, *below))
    }

    fn means(values: &[f64]) -> Jackknife {
        ratios(&values.iter().map(|value| (*value, 1.0)).collect::<Vec<_>>())
    }

    #[test]
    fn the_interval_of_a_plain_mean_is_students() {
        let estimate = means(&[1.0, 2.0, 3.0]).estimate();
        assert_eq!(estimate.mean, Some(2.0));
        assert!((estimate.ci95.unwrap() - 4.302_653 / 3f64.sqrt()).abs() < 1e-5);
        assert_eq!(means(&[1.0]).estimate(), Estimate { mean: Some(1.0), ci95: None });
        assert_eq!(means(&[0.1; 7]).estimate().ci95, Some(0.0));
        assert_eq!(means(&[]).estimate(), Estimate::default());
    }

    #[test]
    fn a_trial_with_no_denominator_counts() {
        assert_eq!(ratios(&[(10.0, 2.0), (10.0, 0.0), (10.0, 1.0)]).estimate().mean, Some(10.0));
    }

    #[test]
    fn samples_from_one_trial_alone_give_no_interval() {
        let estimate = ratios(&[(0.0, 0.0), (9.0, 3.0), (0.0, 0.0)]).estimate();
        assert_eq!(estimate, Estimate { mean: Some(3.0), ci95: None });
    }

    #[test]
    fn pairing_cancels_what_trials_have_in_common() {
        let (low, high) = (means(&[10.0, 20.0, 30.0]), means(&[11.0, 21.1, 30.9]));
        assert!(high.clearly_exceeds(&low) && !low.clearly_exceeds(&high) && !low.clearly_exceeds(&low));
        assert!(!means(&[15.0, 19.0, 33.0]).clearly_exceeds(&low) && !means(&[99.0]).clearly_exceeds(&low));
        let twice = means(&[20.0, 40.0, 60.0]).over(&low).estimate();
        assert_eq!(twice, Estimate { mean: Some(2.0), ci95: Some(0.0) });
        assert_eq!(low.over(&means(&[0.0, 0.0])).estimate(), Estimate::default());
    }
}
