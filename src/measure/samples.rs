//! Times in HDR histograms: recorded during a trial, and stored compressed.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hdrhistogram::serialization::{Deserializer, Serializer, V2DeflateSerializer};
use serde::{Deserialize, Serialize};

use super::statistics::{Ratio, Sums};
use crate::base::Nanos;

pub type Hdr = hdrhistogram::Histogram<u64>;

const HIGHEST: Nanos = i64::MAX as Nanos;

fn empty_histogram() -> Hdr {
    Hdr::new_with_bounds(1, HIGHEST, 3).expect("the bounds are valid")
}

#[derive(Default)]
pub struct Recorder {
    /// None where only the mean is wanted.
    histogram: Option<Hdr>,
    count: u64,
    // A histogram keeps only bin tops, so these two are kept exactly beside it.
    sum: u128,
    max: Nanos,
}

impl Recorder {
    pub fn with_histogram() -> Self {
        Self { histogram: Some(empty_histogram()), ..Self::default() }
    }

    #[inline]
    pub fn record(&mut self, time: Nanos) {
        if let Some(histogram) = &mut self.histogram {
            histogram.record(time).expect("the limit on a trial's age is within the histogram's range");
        }
        self.count += 1;
        self.sum += u128::from(time);
        self.max = self.max.max(time);
    }

    pub fn finish(&self) -> Samples {
        let mut bytes = Vec::new();
        if let Some(histogram) = self.histogram.as_ref().filter(|_| self.count > 0) {
            V2DeflateSerializer::new().serialize(histogram, &mut bytes).expect("memory takes any write");
        }
        Samples { count: self.count, sum: self.sum as f64, max: self.max, hdr: BASE64_STANDARD.encode(bytes) }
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
    pub fn ratio(&self) -> Ratio {
        Ratio(self.sum, self.count as f64)
    }

    pub fn histogram(&self) -> Hdr {
        match self.count {
            0 => empty_histogram(),
            _ => decode(&self.hdr).expect("it was checked when it was read"),
        }
    }

    pub fn merged<'a>(trials: impl IntoIterator<Item = &'a Self>) -> Hdr {
        Hdr::total(trials.into_iter().map(Self::histogram)).unwrap_or_else(empty_histogram)
    }
}

impl Sums for Hdr {
    fn add(&mut self, other: &Self) {
        self.add(other).expect("all histograms have the same range");
    }

    fn subtract(&mut self, other: &Self) {
        // Only an edited file has a part with samples that its trial lacks.
        let _ = self.subtract(other);
    }

    fn is_empty(&self) -> bool {
        self.is_empty()
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn samples(times: impl IntoIterator<Item = Nanos>) -> Samples {
        let mut recorder = Recorder::with_histogram();
        times.into_iter().for_each(|time| recorder.record(time));
        recorder.finish()
    }

    #[test]
    fn a_histogram_that_disagrees_with_its_count_is_refused() {
        let json = serde_json::to_string(&samples([5, 6])).unwrap();
        assert_eq!(serde_json::from_str::<Samples>(&json).unwrap(), samples([5, 6]));
        assert!(serde_json::from_str::<Samples>(&json.replace("\"count\":2", "\"count\":3")).is_err());
    }
}
