//! Times in HDR histograms: recorded during a trial, stored compressed, merged over trials.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hdrhistogram::serialization::{Deserializer, Serializer, V2DeflateSerializer};
use serde::{Deserialize, Serialize};

use super::statistics::{Estimate, Series, Weighted};
use crate::base::time::Nanos;

pub type Hdr = hdrhistogram::Histogram<u64>;

const HIGHEST: Nanos = i64::MAX as Nanos;

fn empty_histogram() -> Hdr {
    Hdr::new_with_bounds(1, HIGHEST, 3).expect("the bounds are valid")
}

pub struct Recorder {
    histogram: Hdr,
    // A histogram keeps only bin tops, so these two are kept exactly beside it.
    sum: u128,
    max: Nanos,
}

impl Recorder {
    pub fn new() -> Self {
        Self { histogram: empty_histogram(), sum: 0, max: 0 }
    }

    #[inline]
    pub fn record(&mut self, time: Nanos) {
        self.histogram.record(time).expect("the limit on a trial's age is within the histogram's range");
        self.sum += u128::from(time);
        self.max = self.max.max(time);
    }

    pub fn finish(&self) -> Samples {
        let mut bytes = Vec::new();
        if !self.histogram.is_empty() {
            V2DeflateSerializer::new()
                .serialize(&self.histogram, &mut bytes)
                .expect("memory takes any write");
        }
        Samples {
            count: self.histogram.len(),
            sum: self.sum as f64,
            max: self.max,
            hdr: BASE64_STANDARD.encode(bytes),
        }
    }
}

/// One trial's samples of a time, in nanoseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Samples {
    pub count: u64,
    pub sum: f64,
    pub max: Nanos,
    /// HdrHistogram's compressed V2 encoding, in base 64. Empty without samples.
    hdr: String,
}

#[derive(Deserialize)]
struct Unchecked {
    count: u64,
    sum: f64,
    max: Nanos,
    hdr: String,
}

impl TryFrom<Unchecked> for Samples {
    type Error = &'static str;

    fn try_from(Unchecked { count, sum, max, hdr }: Unchecked) -> Result<Self, Self::Error> {
        let whole = if count == 0 {
            hdr.is_empty()
        } else {
            decode(&hdr).is_some_and(|histogram| histogram.len() == count)
        };
        whole.then_some(Self { count, sum, max, hdr }).ok_or("a histogram is damaged")
    }
}

fn decode(hdr: &str) -> Option<Hdr> {
    let histogram: Hdr =
        Deserializer::new().deserialize(&mut BASE64_STANDARD.decode(hdr).ok()?.as_slice()).ok()?;
    (histogram.high() == HIGHEST).then_some(histogram)
}

impl Samples {
    pub fn mean(&self) -> Option<Weighted> {
        Weighted::mean_of(self.sum, self.count)
    }

    pub fn histogram(&self) -> Hdr {
        match self.count {
            0 => empty_histogram(),
            _ => decode(&self.hdr).expect("it was checked when it was read"),
        }
    }

    pub fn merged<'a>(trials: impl IntoIterator<Item = &'a Self>) -> Hdr {
        let mut merged = empty_histogram();
        for samples in trials.into_iter().filter(|samples| samples.count > 0) {
            merged.add(samples.histogram()).expect("all histograms have the same range");
        }
        merged
    }
}

/// A time over all trials, in nanoseconds. What is undefined is `None`, also a percentile with
/// too few samples to have one above it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// The number of samples.
    pub count: u64,
    /// The exact mean of all samples.
    pub mean: Option<f64>,
    /// The half-width of the 95% Student interval of the trials' means.
    pub ci95: Option<f64>,
    /// The median, to three digits like the other percentiles.
    pub p50: Option<u64>,
    /// The 90th percentile.
    pub p90: Option<u64>,
    /// The 99th percentile.
    pub p99: Option<u64>,
    /// The 99.9th percentile.
    pub p999: Option<u64>,
    /// The exact maximum.
    pub max: Option<u64>,
}

impl Distribution {
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate { mean: self.mean, ci95: self.ci95 }
    }

    pub(crate) fn of<'a>(trials: impl Iterator<Item = &'a Samples> + Clone) -> Self {
        let Some(max) = trials.clone().filter(|samples| samples.count > 0).map(|samples| samples.max).max()
        else {
            return Self::default();
        };
        let estimate = Series::from_iter((0..).zip(trials.clone().map(Samples::mean))).estimate();
        let merged = Samples::merged(trials);
        let count = merged.len();
        let percentile =
            |quantile, fewest| (count >= fewest).then(|| merged.value_at_quantile(quantile).min(max));
        Self {
            count,
            mean: estimate.mean,
            ci95: estimate.ci95,
            p50: percentile(0.5, 2),
            p90: percentile(0.9, 10),
            p99: percentile(0.99, 100),
            p999: percentile(0.999, 1_000),
            max: Some(max),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(times: impl IntoIterator<Item = Nanos>) -> Samples {
        let mut recorder = Recorder::new();
        times.into_iter().for_each(|time| recorder.record(time));
        recorder.finish()
    }

    #[test]
    fn trials_are_merged_by_their_samples_not_by_their_means() {
        let merged = Distribution::of([samples(1..=900), samples([]), samples(901..=1_000)].iter());
        assert_eq!((merged.count, merged.mean, merged.max), (1_000, Some(500.5), Some(1_000)));
        assert_eq!([merged.p50, merged.p90, merged.p99, merged.p999], [500, 900, 990, 999].map(Some));
    }

    #[test]
    fn what_too_few_samples_leave_undefined_is_none() {
        let few = Distribution::of([samples([0; 99])].iter());
        assert_eq!((few.mean, few.ci95, few.p90, few.p99), (Some(0.0), None, Some(0), None));
        assert_eq!(Distribution::of([samples([])].iter()).mean, None);
    }

    #[test]
    fn a_histogram_that_disagrees_with_its_count_is_refused() {
        let json = serde_json::to_string(&samples([5, 6])).unwrap();
        assert_eq!(serde_json::from_str::<Samples>(&json).unwrap(), samples([5, 6]));
        assert!(serde_json::from_str::<Samples>(&json.replace("\"count\":2", "\"count\":3")).is_err());
    }
}
