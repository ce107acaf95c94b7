//! The times in a log: dates, or numbers on a clock of its own.

use std::str::FromStr;

use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::base::{Nanos, limits, quoted, time};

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
}

impl Moment {
    pub fn is_date(text: &str) -> bool {
        matches!(
            text.as_bytes(),
            [b'0'..=b'9', _, _, b'0'..=b'9', b'-' | b'/', b'0'..=b'9', _, b'-' | b'/', ..]
        )
    }

    pub fn date(text: &str) -> Result<Self, String> {
        let refusal =
            || format!("{} is not a date and time; write one as 2026-03-01 09:00:00.250", quoted(text));
        let text = text.replacen('/', "-", 2).replace(" UTC", "Z");
        let pieces = Pieces::parse(&text).map_err(|_| refusal())?;
        let offset = pieces.to_numeric_offset();
        let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let instant = offset.unwrap_or(Offset::UTC).to_timestamp(local);
        let nanos =
            instant.ok().and_then(|instant| instant.as_nanosecond().try_into().ok()).ok_or_else(refusal)?;
        Ok(Self { kind: if offset.is_some() { Kind::ZonedDate } else { Kind::Date }, nanos })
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

    pub fn is_midnight(self) -> bool {
        self.kind != Kind::Number && self.nanos % (24 * 3600 * time::SECOND as i64) == 0
    }

    /// Whether this is a Unix time that `text`, such as `1.77244e+09`, does not give to the minute.
    pub fn is_rounded(self, text: &str) -> bool {
        let Some((digits, _)) = time::split_unit(text).0.split_once(['e', 'E']) else { return false };
        let steps = digits.replace(['.', ','], "").parse::<f64>();
        self.is_dated() && steps.is_ok_and(|steps| self.nanos as f64 / steps > 60e9)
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
        Ok(Some(Self { kind: Kind::Number, nanos }))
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
        if Self::is_date(text) {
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
    fn a_date_whose_order_is_unclear_is_refused() {
        assert!("01/02/2024 09:00".parse::<Moment>().is_err());
    }
}
