//! Means, intervals and paired comparisons over trials.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// A mean over trials. What is undefined is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: Option<f64>,
    /// The half-width of its 95% Student interval. One trial has none.
    pub ci95: Option<f64>,
}

/// One trial's value, and how much it counts toward the mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weighted {
    value: f64,
    weight: f64,
}

impl Weighted {
    /// A quotient that counts as much as any other trial's.
    pub fn quotient(numerator: f64, denominator: f64) -> Option<Self> {
        (denominator > 0.0).then(|| Self { value: numerator / denominator, weight: 1.0 })
    }

    /// A mean that counts by its number of samples.
    pub fn mean_of(sum: f64, count: u64) -> Option<Self> {
        (count > 0).then(|| Self { value: sum / count as f64, weight: count as f64 })
    }
}

/// A measure's value in each trial that defines it, by trial number.
#[derive(Clone, Debug)]
pub struct Series(BTreeMap<u32, Weighted>);

impl FromIterator<(u32, Option<Weighted>)> for Series {
    fn from_iter<I: IntoIterator<Item = (u32, Option<Weighted>)>>(trials: I) -> Self {
        Self(trials.into_iter().filter_map(|(trial, value)| Some((trial, value?))).collect())
    }
}

impl Series {
    pub fn estimate(&self) -> Estimate {
        Estimate {
            mean: weighted_mean(self.0.values()),
            ci95: half_width(self.0.values().map(|trial| trial.value)),
        }
    }

    fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Weighted, &'a Weighted)> {
        self.0.iter().filter_map(|(trial, mine)| Some((mine, other.0.get(trial)?)))
    }

    /// The ratio of the means over the trials that both have. Its interval is the delta method's,
    /// on pairs: what both trials of a pair owe to their common requests cancels out.
    pub fn over(&self, other: &Self) -> Estimate {
        let above = weighted_mean(self.pairs(other).map(|(mine, _)| mine));
        let below = weighted_mean(self.pairs(other).map(|(_, theirs)| theirs)).filter(|mean| *mean > 0.0);
        let Some((above, below)) = above.zip(below) else { return Estimate::default() };
        let ratio = above / below;
        let residuals = self.pairs(other).map(|(mine, theirs)| (mine.value - ratio * theirs.value) / below);
        Estimate { mean: Some(ratio), ci95: half_width(residuals) }
    }

    /// Whether the interval of the paired differences lies wholly above zero.
    pub fn clearly_exceeds(&self, other: &Self) -> bool {
        let differences = || self.pairs(other).map(|(mine, theirs)| mine.value - theirs.value);
        half_width(differences()).is_some_and(|half_width| differences().mean() > half_width)
    }
}

fn weighted_mean<'a>(trials: impl Iterator<Item = &'a Weighted>) -> Option<f64> {
    let (sum, weight) = trials
        .fold((0.0, 0.0), |(sum, weight), trial| (sum + trial.value * trial.weight, weight + trial.weight));
    (weight > 0.0).then(|| sum / weight)
}

fn half_width(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.collect();
    let count = values.len() as f64;
    let student = StudentsT::new(0.0, 1.0, count - 1.0).ok()?;
    // Rounding would otherwise give equal values a tiny deviation.
    if values.iter().all(|value| *value == values[0]) {
        return Some(0.0);
    }
    Some(student.inverse_cdf(0.975) * values.std_dev() / count.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(values: &[f64]) -> Series {
        (0..).zip(values.iter().map(|value| Weighted::quotient(*value, 1.0))).collect()
    }

    #[test]
    fn the_interval_is_students() {
        let estimate = series(&[1.0, 2.0, 3.0]).estimate();
        assert_eq!(estimate.mean, Some(2.0));
        assert!((estimate.ci95.unwrap() - 4.302_653 / 3f64.sqrt()).abs() < 1e-5);
        assert_eq!(series(&[1.0]).estimate(), Estimate { mean: Some(1.0), ci95: None });
        assert_eq!(series(&[]).estimate(), Estimate::default());
    }

    #[test]
    fn pairing_cancels_what_trials_have_in_common() {
        let (low, high) = (series(&[10.0, 20.0, 30.0]), series(&[11.0, 21.1, 30.9]));
        assert!(high.clearly_exceeds(&low) && !low.clearly_exceeds(&high) && !low.clearly_exceeds(&low));
        assert!(!series(&[15.0, 19.0, 33.0]).clearly_exceeds(&low));
        assert_eq!(
            series(&[20.0, 40.0, 60.0, 999.0]).over(&low),
            Estimate { mean: Some(2.0), ci95: Some(0.0) }
        );
        assert_eq!(low.over(&series(&[0.0, 0.0])), Estimate::default());
    }
}
