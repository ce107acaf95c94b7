//! Which column of a log holds what.

use std::str::FromStr;

use crate::base::{Nanos, quoted, time};
use crate::input::table::Heading;

const FIELDS: [&str; 4] = ["at", "hold", "group", "process"];
/// The first fields are times.
const TIME_FIELDS: usize = 2;

/// `--columns`: by field, the log's own heading and what one unit in that column is worth.
#[derive(Clone, Default)]
pub struct ColumnMap([Option<(String, Option<Nanos>)>; 4]);

#[derive(Clone, Copy)]
pub struct Column {
    pub index: usize,
    pub unit: Option<Nanos>,
}

pub struct Columns {
    pub at: Column,
    /// Set if `at` holds only the date.
    pub time_of_day: Option<Column>,
    pub hold: Option<Column>,
    pub group: Option<Column>,
    pub process: Option<Column>,
}

impl FromStr for ColumnMap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut map = Self::default();
        for part in text.split(',') {
            let known = |(field, heading): (&str, _)| {
                Some((FIELDS.iter().position(|known| known.eq_ignore_ascii_case(field.trim()))?, heading))
            };
            let Some((field, heading)) = part.split_once('=').and_then(known) else {
                let advice = "write at=, hold=, group= or process=, as in at=Timestamp:1s,group=Model";
                return Err(format!("{} maps no field; {advice}", quoted(part)));
            };
            let (heading, unit) = match heading.rsplit_once(':').filter(|_| field < TIME_FIELDS) {
                Some((heading, unit)) => {
                    (heading, Some(time::unit(unit.trim()).map_or_else(|| time::parse(unit), Ok)?))
                }
                None => (heading, None),
            };
            if map.0[field].replace((heading.trim().into(), unit)).is_some() {
                return Err(format!("{} is mapped twice; keep one", FIELDS[field]));
            }
        }
        Ok(map)
    }
}

impl ColumnMap {
    fn matches(&self, field: usize, cell: &str) -> bool {
        match &self.0[field] {
            Some((heading, _)) => heading.to_lowercase() == cell.to_lowercase(),
            None if field < TIME_FIELDS => Heading::new(cell).name == FIELDS[field],
            None => cell.eq_ignore_ascii_case(FIELDS[field]),
        }
    }

    pub fn is_header(&self, cells: &[&str]) -> bool {
        cells.iter().any(|cell| self.matches(0, cell)) || self.date_and_time(cells).is_some()
    }

    /// The two columns of `at=Date+Time`, unless that is the heading of one.
    fn date_and_time(&self, row: &[impl AsRef<str>]) -> Option<[Column; 2]> {
        let find = |heading: &str| {
            let index =
                row.iter().position(|cell| cell.as_ref().to_lowercase() == heading.trim().to_lowercase());
            index.map(|index| Column { index, unit: None })
        };
        let (both, _) = self.0[0].as_ref()?;
        let (date, time) = both.split_once('+').filter(|_| find(both).is_none())?;
        Some([find(date)?, find(time)?])
    }

    /// What one unit is worth in the field's column, which is headed `cell`.
    fn unit(&self, field: usize, cell: &str, row: &[impl AsRef<str>]) -> Result<Option<Nanos>, String> {
        let given = self.0[field].as_ref().and_then(|(_, unit)| *unit);
        if given.is_some() || field >= TIME_FIELDS {
            return Ok(given);
        }
        let heading = Heading::new(cell);
        let Some(suffix) = heading.short_unit else { return Ok(heading.unit) };
        // A hold has a minimum and a mean, and an arrival has neither.
        let is_likely = FIELDS[field] == "at" || cell.ends_with([')', ']']) || ["h", "d"].contains(&suffix);
        if is_likely
            && !row.iter().any(|other| other.as_ref() != cell && heading.is_varied_by(other.as_ref()))
        {
            return Ok(heading.unit);
        }
        let mapping = |unit: &str| quoted(&format!("{}={cell}:1{unit}", FIELDS[field]));
        let examples = format!("as in {} or {}", mapping(suffix), mapping("ms"));
        let advice = format!("name the column and its unit in --columns, {examples}");
        Err(format!("{suffix} in {} may be a statistic and not a unit; {advice}", quoted(cell)))
    }

    /// `row` is the header, or else the first row.
    pub fn locate(&self, row: &[impl AsRef<str>]) -> Result<Columns, String> {
        let missing = |field: usize| {
            let cells: Vec<String> = row.iter().take(12).map(|cell| quoted(cell.as_ref())).collect();
            let wanted = self.0[field].as_ref().map_or(FIELDS[field], |(heading, _)| heading);
            let advice = format!("name the log's own, as in --columns '{}=NAME'", FIELDS[field]);
            format!("there is no column {} among {}; {advice}", quoted(wanted), cells.join(", "))
        };
        let find = |field: usize| {
            let mut found =
                row.iter().map(AsRef::as_ref).enumerate().filter(|(_, cell)| self.matches(field, cell));
            match (found.next(), found.next(), &self.0[field]) {
                (Some((_, a)), Some((_, b)), _) => Err(format!(
                    "both {} and {} could be {}; rename one",
                    quoted(a),
                    quoted(b),
                    FIELDS[field]
                )),
                (Some((index, cell)), ..) => Ok(Some(Column { index, unit: self.unit(field, cell, row)? })),
                (None, _, Some(_)) => Err(missing(field)),
                (None, _, None) => Ok(None),
            }
        };
        let (at, time_of_day) = match self.date_and_time(row) {
            Some([date, time]) => (date, Some(time)),
            None => (find(0)?.ok_or_else(|| missing(0))?, None),
        };
        Ok(Columns { at, time_of_day, hold: find(1)?, group: find(2)?, process: find(3)? })
    }
}
