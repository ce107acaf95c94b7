//! The spellings of a date that starts with the year, and so leaves no doubt about its order.

use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const GAPS: [char; 6] = ['-', '/', '.', '年', '月', '日'];

/// Whether the text starts as a date does, and no number: `2026-3-`, `2026.Mar.` or `20260302T`.
pub fn is_date(text: &str) -> bool {
    let (digits, rest) = split_digits(text.strip_prefix('[').unwrap_or(text));
    match (digits.len(), rest.strip_prefix(GAPS)) {
        (4, Some(rest)) => {
            let after_month = rest.trim_start().trim_start_matches(|c: char| c.is_ascii_alphanumeric());
            // Not `1234.5e-3`.
            after_month.starts_with(GAPS) && !rest.contains("e-") && !rest.contains("E-")
        }
        (8, _) => rest.strip_prefix(['T', ' ', '-', '_']).is_some_and(|time| split_digits(time).0.len() > 1),
        _ => false,
    }
}

/// The date and time as written, and the offset from UTC if there is one.
pub fn parse(text: &str) -> Option<(DateTime, Option<Offset>)> {
    let read = |text: &str| {
        let pieces = Pieces::parse(text).ok()?;
        Some((pieces.date().to_datetime(pieces.time().unwrap_or_default()), pieces.to_numeric_offset()))
    };
    read(text).or_else(|| read(&in_iso_form(text)?))
}

fn in_iso_form(text: &str) -> Option<String> {
    let mut rest = Rest(text.trim_start_matches('[').trim_end_matches(']'));
    let year = rest.digits(4).filter(|year| year.len() == 4)?;
    let month = rest.skip(&GAPS).digits(2).map(String::from).or_else(|| rest.month())?;
    let date = format!("{year}-{month:0>2}-{:0>2}", rest.skip(&GAPS).digits(2)?);
    if rest.skip(&GAPS).skip(&['T', '_', ',', ':']).0.is_empty() {
        return Some(date);
    }
    let hour: u8 = rest.digits(2)?.parse().ok()?;
    let minute = rest.part_of_time()?;
    let second = rest.part_of_time();
    // After a colon, only three digits are surely thousandths.
    let has_fraction =
        rest.0.starts_with(['.', ',']) || rest.0.starts_with(':') && split_digits(&rest.0[1..]).0.len() == 3;
    let fraction =
        if has_fraction && second.is_some() { rest.skip(&['.', ',', ':']).digits(9)? } else { "0" };
    let second = second.unwrap_or("0");
    let zone = rest.0.trim().to_uppercase();
    let (hour, zone) = match zone.split_at_checked(2) {
        Some(("AM", zone)) if hour <= 12 => (hour % 12, zone),
        Some(("PM", zone)) if hour <= 12 => (hour % 12 + 12, zone),
        _ => (hour, &*zone),
    };
    Some(format!("{date}T{hour:02}:{minute:0>2}:{second:0>2}.{fraction}{}", offset(zone.trim())?))
}

/// A name such as `CST` alone is refused, since it stands for several offsets.
fn offset(zone: &str) -> Option<String> {
    let numeric = ["UTC", "GMT", "Z"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone).trim();
    // Go writes the zone's name after its offset.
    match numeric.split(' ').next()? {
        "" => Some(if zone.is_empty() { "" } else { "Z" }.into()),
        offset if !offset.starts_with(['+', '-']) => None,
        offset if split_digits(&offset[1..]).0.len() == 1 => {
            Some(format!("{}0{}", &offset[..1], &offset[1..]))
        }
        offset => Some(offset.into()),
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// What is still to be read.
struct Rest<'a>(&'a str);

impl<'a> Rest<'a> {
    /// Also skips spaces.
    fn skip(&mut self, marks: &[char]) -> &mut Self {
        self.0 = self.0.trim_start_matches(|c: char| c.is_whitespace() || marks.contains(&c));
        self
    }

    fn digits(&mut self, most: usize) -> Option<&'a str> {
        let (digits, rest) = self.0.split_at(split_digits(self.0).0.len().min(most));
        self.0 = rest;
        Some(digits).filter(|digits| !digits.is_empty())
    }

    fn month(&mut self) -> Option<String> {
        let (name, rest) = self.0.split_at_checked(3)?;
        self.0 = rest;
        MONTHS.iter().position(|month| month.eq_ignore_ascii_case(name)).map(|index| (index + 1).to_string())
    }

    /// Minutes or seconds, after a mark or none. A point is followed by two digits, or by a fraction.
    fn part_of_time(&mut self) -> Option<&'a str> {
        let rest = self.0.strip_prefix([':', '.']).unwrap_or(self.0);
        let mut ahead = Self(rest);
        let digits =
            ahead.digits(2).filter(|_| !self.0.starts_with('.') || split_digits(rest).0.len() == 2)?;
        self.0 = ahead.0;
        Some(digits)
    }
}
