//! What a table's cells mean: headings with units, and numbers with either decimal mark.

use std::borrow::Cow;

use crate::base::error::quoted;
use crate::base::time::{self, Nanos};

/// A heading such as `hold_ms` or `Hold (ms)`, taken apart.
pub struct Heading {
    /// In lower case.
    pub name: String,
    pub unit: Option<Nanos>,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        let is_gap = |c: char| " _-/([".contains(c);
        let split = text.trim_end_matches([')', ']']).rsplit_once(is_gap);
        match split.and_then(|(name, unit)| Some((name, time::unit(unit)?))) {
            Some((name, unit)) => {
                Self { name: name.trim_end_matches(is_gap).to_lowercase(), unit: Some(unit) }
            }
            None => Self { name: text.to_lowercase(), unit: None },
        }
    }
}

/// Turns decimal commas into points, and refuses what could be a thousands separator.
pub struct Decimals {
    /// Spreadsheets separate cells by semicolons where the comma is the decimal mark.
    beside_semicolons: bool,
    comma_seen: bool,
    point_seen: bool,
    /// The first number seen that would have a thousands separator if the other mark were in use.
    doubtful: Option<String>,
}

impl Decimals {
    pub(super) fn new(beside_semicolons: bool) -> Self {
        Self { beside_semicolons, comma_seen: false, point_seen: false, doubtful: None }
    }

    pub fn with_points<'a>(&mut self, cell: &'a str) -> Result<Cow<'a, str>, String> {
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
                self.doubtful = Some(cell.into());
            }
            self.comma_seen |= *mark == b',';
            self.point_seen |= *mark == b'.';
            let doubtful = match &self.doubtful {
                Some(_) if may_group && *mark == b',' && !self.beside_semicolons => cell,
                Some(doubtful) if self.comma_seen && self.point_seen => doubtful,
                _ => continue,
            };
            return Err(format!(
                "{} may have a thousands separator; write numbers without those, and with decimal points",
                quoted(doubtful)
            ));
        }
        Ok(if cell.contains(',') { cell.replace(',', ".").into() } else { cell.into() })
    }
}
