//! Times in nanoseconds, as users write them and read them.

use super::limits;
use super::text::quoted;

pub type Nanos = u64;

pub const MICROSECOND: Nanos = 1_000;
pub const MILLISECOND: Nanos = 1_000_000;
pub const SECOND: Nanos = 1_000_000_000;
pub const NEVER: Nanos = Nanos::MAX;

const UNITS: [(&str, Nanos); 4] = [("s", SECOND), ("ms", MILLISECOND), ("us", MICROSECOND), ("ns", 1)];

/// Reads `0`, `2ms`, `0.04 s` or `1h 30min`.
pub fn parse(text: &str) -> Result<Nanos, String> {
    let text = text.trim();
    let (number, rest) = split_unit(text);
    match (number.parse::<f64>(), unit(rest)) {
        (Ok(count), Some(unit)) => times(count, unit),
        (Ok(count), None) if rest.is_empty() => match times(count, 1)? {
            _ if count == 0.0 => Ok(0),
            _ => {
                Err(format!("{} has no unit; write it as {text}ms, or use ns, us, s, min or h", quoted(text)))
            }
        },
        _ => match humantime::parse_duration(text) {
            Ok(duration) if !text.contains('M') => times(duration.as_nanos() as f64, 1),
            _ => Err(format!("{} is not a time; write one such as 200us, 2ms or 1.5s", quoted(text))),
        },
    }
}

/// What stands before the final letters, and those letters.
pub fn split_unit(text: &str) -> (&str, &str) {
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    (number.trim_end(), unit)
}

/// What one `ms`, `seconds` or the like is worth. `M` would be months, which nobody means.
pub fn unit(name: &str) -> Option<Nanos> {
    if let Some((_, unit)) = UNITS.iter().find(|(short, _)| *short == name) {
        return Some(*unit);
    }
    if name == "M" || !name.chars().all(char::is_alphabetic) {
        return None;
    }
    let name = name.to_lowercase().replace("microseconds", "us").replace("milliseconds", "ms");
    let worth = humantime::parse_duration(&format!("1{}", name.replace('μ', "u"))).ok()?;
    worth.as_nanos().try_into().ok()
}

/// `count` units, if that is a time within the limit.
pub fn times(count: f64, unit: Nanos) -> Result<Nanos, String> {
    let nanos = count * unit as f64;
    if nanos < 0.0 {
        Err("a time cannot be negative; give 0 or more, such as 2ms".into())
    } else if nanos <= limits::DURATION as f64 {
        Ok(nanos.round() as Nanos)
    } else {
        Err("a time must be a number of at most 10 years".into())
    }
}

/// Every digit of a time, in a form that [`parse`] reads back.
pub fn exact(time: Nanos) -> String {
    let Some((name, unit)) = UNITS.into_iter().find(|(_, unit)| time >= *unit) else {
        return "0".into();
    };
    let decimal = format!("{}.{:0width$}", time / unit, time % unit, width = unit.ilog10() as usize);
    format!("{}{name}", decimal.trim_end_matches('0').trim_end_matches('.'))
}

/// A time to three digits, for people.
pub fn rounded(nanos: f64) -> String {
    match UNITS.into_iter().find(|(_, unit)| nanos >= 0.9995 * *unit as f64) {
        Some((name, 1)) => format!("{nanos:.0}{name}"),
        Some((name, unit)) => format!("{}{name}", three_digits(nanos / unit as f64)),
        None => "0".into(),
    }
}

/// A number to three significant digits, or to the unit if it has more.
pub fn three_digits(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let magnitude = (value.abs() / 0.9995).log10().floor();
    format!("{value:.*}", (2.0 - magnitude).clamp(0.0, 9.0) as usize)
}

/// How a figure is written for people. A time is in nanoseconds.
pub fn shown(is_time: bool) -> fn(f64) -> String {
    if is_time { rounded } else { three_digits }
}

/// The next time at or above this one that starts with 1, 2 or 5.
pub fn tidy_above(nanos: f64) -> Nanos {
    let power = 10f64.powf(nanos.max(1.0).log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= nanos).unwrap_or(10.0);
    ((step * power) as Nanos).min(limits::DURATION)
}

pub fn seconds(time: Nanos) -> f64 {
    time as f64 / SECOND as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_times_as_people_write_them() {
        for (text, nanos) in [
            ("0", 0),
            ("60 ms", 60_000_000),
            ("0.04s", 40_000_000),
            ("200µs", 200_000),
            ("1e3ns", 1_000),
            ("2MS", 2_000_000),
            ("5 seconds", 5 * SECOND),
            ("2m", 120 * SECOND),
            ("1h 30min", 5_400 * SECOND),
        ] {
            assert_eq!(parse(text), Ok(nanos), "{text}");
        }
    }

    #[test]
    fn names_what_is_wrong_with_a_time() {
        for (text, cause) in [
            ("5", "no unit"),
            ("-1ms", "negative"),
            ("-1", "negative"),
            ("1M", "not a time"),
            ("", "not a time"),
            ("1e30s", "at most"),
        ] {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn writes_times() {
        assert_eq!(
            [0, 10, 1_500, 120_500_000, 60 * SECOND].map(exact),
            ["0", "10ns", "1.5us", "120.5ms", "60s"]
        );
        assert_eq!([0.0, 12.0, 999_900.0, 12_340_000.0].map(rounded), ["0", "12ns", "1.00ms", "12.3ms"]);
        assert_eq!([1.0, 130.0, 600.0].map(tidy_above), [1, 200, 1_000]);
    }
}
