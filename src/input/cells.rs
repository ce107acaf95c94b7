//! What cells mean: headings with units, and numbers with either decimal mark.

use std::borrow::Cow;
use std::path::Path;

use crate::base::{Error, Nanos, Result, quoted, time};

/// These may also mean a minimum, mean, high, deviation or write, or the second of two merged tables.
const SHORT_UNITS: [&str; 6] = ["min", "m", "h", "d", "w", "y"];
const STATISTICS: [&str; 10] =
    ["min", "max", "avg", "average", "mean", "median", "med", "std", "stddev", "sd"];

/// A heading such as `hold_ms` or `Hold (ms)`, taken apart.
pub struct Heading {
    /// In lower case.
    pub name: String,
    pub unit: Option<Nanos>,
    /// The unit's spelling, if that has other meanings too.
    pub short_unit: Option<&'static str>,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        let is_gap = |c: char| " _-/([".contains(c);
        let split = text.trim_end_matches([')', ']']).rsplit_once(is_gap);
        match split.and_then(|(name, suffix)| Some((name, suffix, time::unit(suffix)?))) {
            Some((name, suffix, unit)) => Self {
                name: name.trim_end_matches(is_gap).to_lowercase(),
                unit: Some(unit),
                short_unit: SHORT_UNITS.into_iter().find(|short| short.eq_ignore_ascii_case(suffix)),
            },
            None => Self { name: text.to_lowercase(), unit: None, short_unit: None },
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
    }

    /// Whether `other` is this name with a statistic or a letter, as `hold_max`, `hold_p99` and `hold_x` are.
    pub fn is_varied_by(&self, other: &str) -> bool {
        other.to_lowercase().strip_prefix(&self.name).is_some_and(|rest| {
            let word = rest.trim_matches(|c: char| !c.is_alphabetic());
            !rest.starts_with(char::is_alphabetic) && (word.len() == 1 || STATISTICS.contains(&word))
        })
    }
}

/// Turns decimal commas into points, and refuses what a spreadsheet may have changed: a number that
/// could have a thousands separator, or that has lost digits.
pub struct Decimals {
    /// Spreadsheets separate cells by semicolons where the comma is the decimal mark.
    beside_semicolons: bool,
    comma_seen: bool,
    point_seen: bool,
    /// Whether some mark stands where no thousands separator could.
    fraction_seen: bool,
    /// The first number seen that would have a thousands separator if the other mark were in use,
    /// and its line.
    doubtful: Option<(String, u64)>,
}

impl Decimals {
    pub fn new(beside_semicolons: bool) -> Self {
        Self { beside_semicolons, comma_seen: false, point_seen: false, fraction_seen: false, doubtful: None }
    }

    pub fn with_points<'a>(&mut self, cell: &'a str, line: u64) -> Result<Cow<'a, str>, String> {
        // From 12 digits on, a spreadsheet shows 6 at most, and saves what it shows.
        if let Some((digits, exponent)) = cell.split_once('E')
            && digits.len() <= "1.23456".len()
            && exponent.starts_with('+')
            && exponent.parse::<u8>().is_ok_and(|exponent| exponent >= 11)
        {
            return Err(digits_lost(cell));
        }
        let bytes = cell.as_bytes();
        let digits =
            |bytes: &mut dyn Iterator<Item = &u8>| bytes.take_while(|byte| byte.is_ascii_digit()).count();
        for (index, mark) in bytes.iter().enumerate().filter(|(_, byte)| b",.".contains(byte)) {
            let (before, after) =
                (digits(&mut bytes[..index].iter().rev()), digits(&mut bytes[index + 1..].iter()));
            if before == 0 || after == 0 {
                continue;
            }
            let may_group = before <= 3 && after == 3 && bytes[index - before] != b'0';
            if may_group && self.doubtful.is_none() {
                self.doubtful = Some((cell.into(), line));
            }
            self.fraction_seen |= !may_group;
            self.comma_seen |= *mark == b',';
            self.point_seen |= *mark == b'.';
            let doubtful = match &self.doubtful {
                Some(_) if may_group && *mark == b',' && !self.beside_semicolons => cell,
                Some((doubtful, _)) if self.comma_seen && self.point_seen => doubtful,
                _ => continue,
            };
            let advice = "write numbers without those, and with decimal points";
            return Err(format!("{} may have a thousands separator; {advice}", quoted(doubtful)));
        }
        Ok(if cell.contains(',') { cell.replace(',', ".").into() } else { cell.into() })
    }

    /// Refuses `1.250` beside semicolons, unless some number has shown that the point is decimal.
    pub fn finish(&self, path: &Path) -> Result<()> {
        match &self.doubtful {
            Some((cell, line)) if self.beside_semicolons && self.point_seen && !self.fraction_seen => {
                let (whole, fraction) = (cell.replace('.', ""), cell.replace('.', ","));
                let [cell, whole, fraction] = [cell, &whole, &fraction].map(|text| quoted(text));
                let cause = format!(
                    "{cell} may have a thousands separator, since semicolons go with decimal commas; write such numbers as {whole} or as {fraction}"
                );
                Err(Error::at_line(path, *line, cause))
            }
            _ => Ok(()),
        }
    }
}

pub fn digits_lost(cell: &str) -> String {
    let advice = "export the original again, with the column formatted as a plain number";
    format!("{} is rounded, and its other digits are lost; {advice}", quoted(cell))
}
