//! A time over all trials: its mean and its percentiles, with their intervals.

use serde::Serialize;

use super::samples::{Hdr, Samples};
use super::statistics::{Estimate, Jackknife, Ratio, Units};

/// A time over all trials, in nanoseconds. What is undefined is `None`, also a percentile with
/// too few samples to have one above it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// The number of samples.
    pub count: u64,
    /// The exact mean of all samples.
    pub mean: Option<f64>,
    /// The half-width of the mean's 95% interval.
    pub ci95: Option<f64>,
    /// The median, to three digits like the other percentiles.
    pub p50: Option<u64>,
    /// The 90th percentile.
    pub p90: Option<u64>,
    /// The 99th percentile.
    pub p99: Option<u64>,
    /// The half-width of its 95% interval. That takes 368 samples.
    pub p99_ci95: Option<f64>,
    /// The 99.9th percentile.
    pub p999: Option<u64>,
    /// The exact maximum.
    pub max: Option<u64>,
}

impl Distribution {
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate { mean: self.mean, ci95: self.ci95 }
    }

    pub(crate) fn p99_estimate(&self) -> Estimate {
        Estimate { mean: self.p99.map(|time| time as f64), ci95: self.p99_ci95 }
    }

    pub(crate) fn of(units: &Units<Samples>) -> Self {
        let Some(merged) = Merged::of(units) else { return Self::default() };
        let Estimate { mean, ci95 } = units.ratio(Samples::ratio).estimate();
        Self {
            count: merged.histogram.len(),
            mean,
            ci95,
            p50: merged.percentile(0.5),
            p90: merged.percentile(0.9),
            p99: merged.percentile(0.99),
            p99_ci95: merged.estimate(0.99).ci95,
            p999: merged.percentile(0.999),
            max: Some(merged.max),
        }
    }
}

/// The samples of all trials, of which there is at least one.
pub struct Merged<'a> {
    units: &'a Units<'a, Samples>,
    histogram: Hdr,
    max: u64,
}

impl<'a> Merged<'a> {
    pub fn of(units: &'a Units<Samples>) -> Option<Self> {
        let max = units.trials().filter(|samples| samples.count > 0).map(|samples| samples.max).max()?;
        Some(Self { units, histogram: Samples::merged(units.trials()), max })
    }

    /// The quantile 1 is the maximum.
    pub fn percentile(&self, quantile: f64) -> Option<u64> {
        let has_one_above = (self.histogram.len() as f64 * (1.0 - quantile) + 1e-9) >= 1.0;
        (has_one_above || quantile == 1.0).then(|| self.histogram.value_at_quantile(quantile).min(self.max))
    }

    /// For ratios. It has no interval where the percentile itself has none.
    pub fn jackknife(&self, quantile: f64) -> Jackknife {
        let figure = |histogram: &Hdr| {
            (!histogram.is_empty()).then(|| histogram.value_at_quantile(quantile).min(self.max) as f64)
        };
        match self.has_upper_bound(quantile) {
            true => self.units.jackknife(Samples::histogram, figure),
            false => Jackknife::without_interval(self.percentile(quantile).map(|time| time as f64)),
        }
    }

    /// Whether even the longest sample is surely above the true percentile.
    fn has_upper_bound(&self, quantile: f64) -> bool {
        quantile.powf(self.histogram.len() as f64) <= 0.025
    }

    pub fn estimate(&self, quantile: f64) -> Estimate {
        let value = self.percentile(quantile);
        let ci95 =
            value.filter(|_| self.has_upper_bound(quantile)).and_then(|it| self.half_width(quantile, it));
        Estimate { mean: value.map(|time| time as f64), ci95 }
    }

    /// Woodruff's interval: that of the share of the samples above the percentile, turned into
    /// times. It is never narrower than for independent samples, and reaches its farther end.
    fn half_width(&self, quantile: f64, value: u64) -> Option<f64> {
        let above = |samples: &Samples| {
            Ratio((samples.count - samples.histogram().count_between(0, value)) as f64, samples.count as f64)
        };
        let count = self.histogram.len() as f64;
        let independent = 1.96 * (quantile * (1.0 - quantile) / count).sqrt();
        let reach = self.units.ratio(above).estimate().ci95?.max(independent);
        let at = |quantile: f64| self.histogram.value_at_quantile(quantile.clamp(0.0, 1.0));
        let (low, high) = (at(quantile - reach).min(value), at(quantile + reach).min(self.max));
        Some((high - value).max(value - low) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::samples::tests::samples;

    fn of(trials: &[Samples]) -> Distribution {
        Distribution::of(&Units::of_trials((0..).zip(trials)))
    }

    #[test]
    fn trials_are_merged_by_their_samples_not_by_their_means() {
        let merged = of(&[samples(1..=900), samples([]), samples(901..=1_000)]);
        assert_eq!((merged.count, merged.mean, merged.max), (1_000, Some(500.5), Some(1_000)));
        assert_eq!([merged.p50, merged.p90, merged.p99, merged.p999], [500, 900, 990, 999].map(Some));
    }

    #[test]
    fn what_too_few_samples_leave_undefined_is_none() {
        let few = of(&[samples([0; 99])]);
        assert_eq!((few.mean, few.ci95, few.p90, few.p99), (Some(0.0), None, Some(0), None));
        assert_eq!(of(&[samples([])]).mean, None);
        assert_eq!(of(&[samples(1..=184), samples(1..=183)]).p99_ci95, None);
        assert!(of(&[samples(1..=184), samples(1..=184)]).p99_ci95.is_some());
    }

    #[test]
    fn equal_trials_leave_p99_the_interval_of_independent_samples() {
        // Of 1,000 samples, ranks 984 and 997 bound it: here 492 and 499, around 495.
        let merged = of(&[samples(1..=500), samples(1..=500)]);
        assert_eq!((merged.p99, merged.p99_ci95), (Some(495), Some(4.0)));
    }
}
