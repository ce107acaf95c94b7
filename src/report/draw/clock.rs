//! An axis of dates and times of day.

use jiff::Timestamp;

use super::axis::Axis;

const SECOND: i128 = 1_000_000_000;
const MINUTE: i128 = 60 * SECOND;
const HOUR: i128 = 60 * MINUTE;
const DAY: i128 = 24 * HOUR;
const MOST_TICKS: i128 = 6;

/// Runs for `length` nanoseconds from `start`, which counts from 1970. Ticks are at round times.
pub fn clock_axis(start: i128, length: u64, zone: &str) -> Axis {
    let written = |time: i128, format: &str| {
        Timestamp::from_nanosecond(time).map(|time| time.strftime(format).to_string()).unwrap_or_default()
    };
    let formats: [(i128, &[i128], &str); 5] = [
        (SECOND / 1000, &[1, 2, 5, 10, 20, 50, 100, 200, 500], "%T%.3f"),
        (SECOND, &[1, 2, 5, 10, 15, 30], "%T"),
        (MINUTE, &[1, 2, 5, 10, 15, 30], "%H:%M"),
        (HOUR, &[1, 2, 3, 6], "%H:%M"),
        (DAY, &[1, 2, 7, 14, 28], "%m-%d"),
    ];
    let span = i128::from(length);
    let mut steps = formats
        .iter()
        .flat_map(|(unit, counts, format)| counts.iter().map(move |count| (count * unit, *format)));
    let longest = ((span / MOST_TICKS / DAY + 1) * DAY, "%F");
    let (step, format) = steps.find(|(step, _)| step * MOST_TICKS >= span).unwrap_or(longest);
    let times = (0..=MOST_TICKS).map(|tick| start + (-start).rem_euclid(step) + tick * step);
    let ticks = times.map(|time| ((time - start) as f64, written(time, format))).collect();
    let label = format!("the log's time, from {} {zone}", written(start, "%F %T"));
    Axis::marked_ruler(label.trim_end(), length as f64, ticks)
}
