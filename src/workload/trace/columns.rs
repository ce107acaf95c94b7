//! Which column of a log holds what.

use std::str::FromStr;

use crate::base::error::quoted;
use crate::base::table::Heading;
use crate::base::time::{self, Nanos};

const FIELDS: [&str; 4] = ["at", "hold", "group", "process"];
/// The first fields are times.
const TIME_FIELDS: usize = 2;

/// `--columns`: by field, the log's own heading and what one unit in that column is worth.
#[derive(Default)]
pub struct ColumnMap([Option<(String, Option<Nanos>)>; 4]);

#[derive(Clone, Copy)]
pub struct Column {
    pub index: usize,
    pub unit: Option<Nanos>,
}

pub struct Columns {
    pub at: Column,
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
                return Err(format!(
                    "{} maps no field; write at=, hold=, group= or process=, as in at=Timestamp:1s,group=Model",
                    quoted(part)
                ));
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
        cells.iter().any(|cell| self.matches(0, cell))
    }

    /// `row` is the header, or else the first row.
    pub fn locate(&self, row: &[impl AsRef<str>]) -> Result<Columns, String> {
        let missing = |field: usize| {
            let cells: Vec<String> = row.iter().take(12).map(|cell| quoted(cell.as_ref())).collect();
            let wanted = self.0[field].as_ref().map_or(FIELDS[field], |(heading, _)| heading);
            format!(
                "there is no column {} among {}; name the log's own, as in --columns '{}=NAME'",
                quoted(wanted),
                cells.join(", "),
                FIELDS[field]
            )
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
                (Some((index, cell)), _, mapped) => Ok(Some(Column {
                    index,
                    unit: mapped.as_ref().and_then(|(_, unit)| *unit).or(Heading::new(cell).unit),
                })),
                (None, _, Some(_)) => Err(missing(field)),
                (None, _, None) => Ok(None),
            }
        };
        Ok(Columns {
            at: find(0)?.ok_or_else(|| missing(0))?,
            hold: find(1)?,
            group: find(2)?,
            process: find(3)?,
        })
    }
}
