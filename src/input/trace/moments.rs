//! The times in a log: dates, or numbers on a clock of its own.

use std::str::FromStr;

use jiff::tz::Offset;

use super::dates;
use crate::base::{Nanos, limits, quoted, time};
use crate::model::LogClock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Date,
    /// With an offset from UTC.
    ZonedDate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub kind: Kind,
    /// For a date, since 1970.
    pub nanos: i64,
    /// As it was written. `nanos` has it taken away.
    pub offset: Offset,
}

impl Moment {
    pub fn new(kind: Kind, nanos: i64) -> Self {
        Self { kind, nanos, offset: Offset::UTC }
    }

    pub fn date(text: &str) -> Result<Self, String> {
        let read = || {
            let (local, offset) = dates::parse(text)?;
            let (kind, offset) = offset.map_or((Kind::Date, Offset::UTC), |it| (Kind::ZonedDate, it));
            Some(Self {
                kind,
                nanos: offset.to_timestamp(local).ok()?.as_nanosecond().try_into().ok()?,
                offset,
            })
        };
        let advice = "write one as 2026-03-01 09:00:00.250, and any zone as +01:00";
        read().ok_or_else(|| format!("{} is not a date and time; {advice}", quoted(text)))
    }

    /// A date and a time of day from two cells.
    pub fn date_and_time(date: &str, time: &str) -> Result<Self, String> {
        // Alone, `10` would pass for an hour.
        if !time.contains(':') {
            return Err(format!("{} is not a time of day; write one as 09:00:00.250", quoted(time)));
        }
        let date = date.strip_suffix("00:00:00").map_or(date, |date| date.trim_end_matches([' ', 'T']));
        Self::date(&format!("{date} {time}"))
    }

    /// A number too large for a length of time is a Unix time, and so stands for a date.
    pub fn is_dated(self) -> bool {
        self.kind != Kind::Number || self.nanos > limits::DURATION as i64
    }

    /// The clock of a log that starts now, given the offset that all its dates have.
    pub fn clock(self, offset: Option<Offset>) -> Option<LogClock> {
        let (offset, zone) = match offset.filter(|offset| *offset != Offset::UTC) {
            Some(offset) => (i64::from(offset.seconds()), offset.to_string()),
            None => (0, if self.kind == Kind::Date { "" } else { "UTC" }.into()),
        };
        let first_ns = self.nanos.saturating_add(offset * time::SECOND as i64);
        self.is_dated().then_some(LogClock { first_ns, zone })
    }

    pub fn is_midnight(self) -> bool {
        self.kind != Kind::Number && self.nanos % (24 * 3600 * time::SECOND as i64) == 0
    }

    /// Whether this is a Unix time that `text`, such as `1.77244e+09`, does not give to the minute.
    pub fn is_rounded(self, text: &str) -> bool {
        let Some((digits, _)) = time::split_unit(text).0.split_once(['e', 'E']) else { return false };
        let steps = digits.replace(['.', ','], "").parse::<f64>();
        self.is_dated() && steps.is_ok_and(|steps| self.nanos as f64 / steps > 60e9)
    }

    /// The unit in which the number is a Unix time of this century, if there is one.
    pub fn unit_of_unix_time(text: &str) -> Option<&'static str> {
        let count: f64 = text.parse().ok()?;
        let is_recent = |unit| (0.9e18..4.1e18).contains(&(count * unit as f64));
        ["s", "ms", "us", "ns"].into_iter().find(|name| time::unit(name).is_some_and(is_recent))
    }

    /// A number with a unit of its own, or else in its column's. None if neither has one.
    pub fn number(text: &str, column_unit: Option<Nanos>) -> Result<Option<Self>, String> {
        let (number, unit_name) = time::split_unit(text);
        let own_unit = if unit_name.is_empty() { None } else { time::unit(unit_name) };
        let nanos = match (number.parse::<f64>(), own_unit.or(column_unit)) {
            (Ok(0.0), None) if unit_name.is_empty() => 0,
            (Ok(_), None) if unit_name.is_empty() => return Ok(None),
            (Ok(count), Some(unit)) if unit_name.is_empty() || own_unit.is_some() => {
                exact_product(number, count, unit)
                    .ok_or_else(|| format!("{} is too large for a time; check its unit", quoted(text)))?
            }
            _ => time::parse(text)? as i64,
        };
        Ok(Some(Self::new(Kind::Number, nanos)))
    }
}

/// A Unix time has more digits than a float holds, so the whole part is multiplied as an integer.
fn exact_product(digits: &str, count: f64, unit: Nanos) -> Option<i64> {
    let rounded = |count: f64| {
        Some((count * unit as f64).round()).filter(|nanos| nanos.abs() < 9e18).map(|nanos| nanos as i64)
    };
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    match whole.parse::<i64>() {
        Ok(whole) if whole > 0 && !fraction.contains(['e', 'E']) => {
            whole.checked_mul(unit as i64)?.checked_add(rounded(fraction.parse().unwrap_or(0.0))?)
        }
        _ => rounded(count),
    }
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if dates::is_date(text) {
            return Self::date(text);
        }
        Self::number(text, None)?
            .ok_or_else(|| format!("it has no unit; write it as {text}s, or give a date"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_unix_times_keep_every_digit() {
        for text in [
            "1700000000.123456789s",
            "1700000000123456789 ns",
            "2023-11-14 22:13:20.123456789",
            "2023/11/14 22:13:20.123456789 UTC",
            "2023-11-14T23:13:20.123456789+01:00",
        ] {
            assert_eq!(text.parse::<Moment>().unwrap().nanos, 1_700_000_000_123_456_789, "{text}");
        }
    }

    #[test]
    fn a_date_that_starts_with_the_year_is_read_in_any_common_spelling() {
        for (text, plain) in [
            ("2026/3/2 9:00", "2026-03-02T09:00"),
            ("2026.03.02 09:00:05,25", "2026-03-02T09:00:05.25"),
            ("2026. 3. 2. 9:00", "2026-03-02T09:00"),
            ("2026年3月2日 9:00", "2026-03-02T09:00"),
            ("2026-Mar-02 09:00:05:250", "2026-03-02T09:00:05.25"),
            ("2026/03/02 - 09:00:05", "2026-03-02T09:00:05"),
            ("2026-03-02-09.00.05.250000", "2026-03-02T09:00:05.25"),
            ("[2026-03-02_09:00:05]", "2026-03-02T09:00:05"),
            ("20260302T090005Z", "2026-03-02T09:00:05Z"),
            ("20260302-09:00:05.250", "2026-03-02T09:00:05.25"),
            ("20260302_090005", "2026-03-02T09:00:05"),
            ("2026/3/2 12:05 AM", "2026-03-02T00:05"),
            ("2026/3/2 1:05:00\u{202f}pm GMT", "2026-03-02T13:05Z"),
            ("2026-03-02 09:00:00 +0100", "2026-03-02T09:00+01:00"),
            ("2026-03-02 09:00:00.5 -0700 MST m=+0.1", "2026-03-02T09:00:00.5-07:00"),
            ("2026-03-02 09:00 UTC+1", "2026-03-02T09:00+01:00"),
        ] {
            assert_eq!(text.parse::<Moment>(), Ok(plain.parse().unwrap()), "{text}");
        }
        for text in [
            "2026-03-02 09:00 CST",
            "2026/13/2 9:00",
            "2026/3/2 13:00 PM",
            "2026/3/2 9:00:05:25",
            "2026/3/2 9:00.5",
        ] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
        assert_eq!(
            ["1234.5s", "1234.5e-3s"].map(|it| it.parse::<Moment>().unwrap().nanos),
            [1_234_500_000_000, 1_234_500_000]
        );
    }

    #[test]
    fn a_log_has_the_clock_that_its_times_are_written_in() {
        let clock = |text: &str| {
            let first: Moment = text.parse().unwrap();
            first.clock(Some(first.offset)).map(|it| format!("{} {}", it.first_ns / 1_000_000_000, it.zone))
        };
        let clocks = ["2023-11-14 22:13:20", "2023-11-14 22:13:20+01:00", "1700000000s", "5s"].map(clock);
        let expected = [Some("1700000000 "), Some("1700000000 +01"), Some("1700000000 UTC"), None];
        assert_eq!(clocks.each_ref().map(Option::as_deref), expected);
    }

    #[test]
    fn a_date_whose_order_is_unclear_is_refused() {
        assert!("01/02/2024 09:00".parse::<Moment>().is_err());
    }
}
