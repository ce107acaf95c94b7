//! HdrHistogram's own formats: the percentile table (`.hgrm`) and the interval log (`.hlog`).

use std::io::{self, Write};
use std::time::{Duration, UNIX_EPOCH};

use hdrhistogram::serialization::V2DeflateSerializer;
use hdrhistogram::serialization::interval_log::IntervalLogWriterBuilder;

use crate::base::{MILLISECOND, Nanos};
use crate::measure::{Hdr, Samples};

const UNIT: f64 = MILLISECOND as f64;
/// What three digits come to, over the whole range.
const SUB_BUCKETS: usize = 2048;

pub fn write_percentiles(histogram: &Hdr, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "#[Values in milliseconds]")?;
    writeln!(out, "{:>12} {:>14} {:>10} {:>14}\n", "Value", "Percentile", "TotalCount", "1/(1-Percentile)")?;
    if histogram.is_empty() {
        return writeln!(out, "#[No samples]");
    }
    for (value, percent, count) in percentile_rows(histogram) {
        // A tie is rounded up, as Java does.
        let level = (percent * 1e10).round() / 1e12;
        // Six decimals, where Java prints three: a delay of microseconds keeps its digits.
        write!(out, "{:12.6} {level:14.12} {count:10}", value as f64 / UNIT)?;
        if percent < 100.0 {
            write!(out, " {:14.2}", 100.0 / (100.0 - percent))?;
        }
        writeln!(out)?;
    }
    let [mean, deviation, max] =
        [histogram.mean(), histogram.stdev(), histogram.max() as f64].map(|ns| ns / UNIT);
    writeln!(out, "#[Mean    = {mean:12.6}, StdDeviation   = {deviation:12.6}]")?;
    writeln!(out, "#[Max     = {max:12.6}, Total count    = {:12}]", histogram.len())?;
    writeln!(out, "#[Buckets = {:12}, SubBuckets     = {SUB_BUCKETS:12}]", histogram.buckets())
}

/// Value, percent and count so far, at five levels for each halving of what is left above.
///
/// The crate's own iterator adds up fractions, whose rounding puts a level such as 0.85 one rank
/// too high. In percent every level is exact.
fn percentile_rows(histogram: &Hdr) -> Vec<(Nanos, f64, u64)> {
    let (mut rows, mut percent, mut count) = (Vec::new(), 0.0, 0);
    for bin in histogram.iter_recorded() {
        count += bin.count_at_value();
        while 100.0 * count as f64 / histogram.len() as f64 >= percent {
            rows.push((bin.value_iterated_to(), percent, count));
            if count == histogram.len() {
                rows.push((bin.value_iterated_to(), 100.0, count));
                break;
            }
            percent += 10.0 / (100.0 / (100.0 - percent)).log2().floor().exp2();
        }
    }
    rows
}

/// An interval for each trial, with its length, one after another from time 0.
pub fn write_log<'a>(
    trials: impl Iterator<Item = (&'a Samples, Nanos)>,
    mut out: &mut dyn Write,
) -> io::Result<()> {
    let mut serializer = V2DeflateSerializer::new();
    let mut log = IntervalLogWriterBuilder::new()
        .add_comment("[Histogram log format version 1.3]")
        .add_comment("[Values in nanoseconds; an interval for each trial]")
        .with_start_time(UNIX_EPOCH)
        .with_base_time(UNIX_EPOCH)
        .with_max_value_divisor(UNIT)
        .begin_log_with(&mut out, &mut serializer)?;
    let mut start = Duration::ZERO;
    for (samples, span) in trials {
        let span = Duration::from_nanos(span);
        log.write_histogram(&samples.histogram(), start, span, None).map_err(io::Error::other)?;
        start += span;
    }
    Ok(())
}
