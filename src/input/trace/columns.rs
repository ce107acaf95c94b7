//! Which column of a log holds what.

use std::str::FromStr;

use super::dates::is_date;
use crate::base::{Nanos, quoted};
use crate::input::cells::Heading;
use crate::input::mapping::{Fields, Mapping};
use crate::input::rows::{Head, is_same, number};

const FIELDS: Fields = Fields {
    option: "columns",
    times: &["at", "hold", "end"],
    names: &["group", "process"],
    example: "at=Timestamp:1s,group=Model",
};

/// `--columns`.
#[derive(Clone)]
pub struct ColumnMap(pub(super) Mapping);

#[derive(Clone, Copy)]
pub struct Column {
    pub field: &'static str,
    pub index: usize,
    pub unit: Option<Nanos>,
    /// The second column, if the first holds only the date.
    pub time_of_day: Option<usize>,
}

pub struct Columns {
    /// `at`, or if there is none, `end`.
    pub clock: Column,
    /// `hold`, or the `end` that goes with `at`.
    pub length: Option<Column>,
    pub group: Option<Column>,
    pub process: Option<Column>,
}

impl Columns {
    pub fn indexes(&self) -> impl Iterator<Item = usize> {
        let all = [Some(self.clock), self.length, self.group, self.process].into_iter().flatten();
        all.flat_map(|column| column.time_of_day.into_iter().chain([column.index]))
    }
}

impl Default for ColumnMap {
    fn default() -> Self {
        Self(FIELDS.unmapped())
    }
}

impl FromStr for ColumnMap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        FIELDS.parse(text).map(Self)
    }
}

/// Whether a heading is that of a field that is not mapped.
fn is_named(field: &str, heading: &str) -> bool {
    match field {
        "at" | "hold" => Heading::new(heading).name == field,
        // Only on request, since it stands in for one of those two.
        "end" => false,
        _ => heading.eq_ignore_ascii_case(field),
    }
}

impl ColumnMap {
    /// The field by which a row has its time.
    fn clock(&self) -> &'static str {
        let is_given = |field| self.0.get(field).is_some_and(|mapped| !mapped.column.is_empty());
        if is_given("end") && !is_given("at") { "end" } else { "at" }
    }

    /// The index of that field's column, if it goes by its number.
    pub(super) fn clock_number(&self) -> Option<usize> {
        number(self.0.get(self.clock())?.column.split('+').next()?.trim())
    }

    /// The headings that are asked for, with those of `Date+Time` apart.
    pub(super) fn headings(&self) -> impl Iterator<Item = &str> {
        self.0.headings().flat_map(|both| both.split('+')).map(str::trim).filter(|it| number(it).is_none())
    }

    pub(super) fn is_header(&self, cells: &[&str]) -> bool {
        let has = |name: &str| cells.iter().any(|cell| is_same(cell, name.trim()));
        match self.0.get(self.clock()).map(|mapped| &mapped.column) {
            None => cells.iter().any(|cell| is_named("at", cell)),
            Some(_) if self.clock_number().is_some() => self.headings().any(has),
            Some(name) => !name.is_empty() && (has(name) || name.split('+').all(has)),
        }
    }

    /// What one unit is worth in the field's column.
    fn unit(&self, field: &str, column: usize, head: &Head) -> Result<Option<Nanos>, String> {
        let given = self.0.get(field).and_then(|mapped| mapped.unit);
        let Some(cell) = head.header.get(column).filter(|_| given.is_none() && FIELDS.times.contains(&field))
        else {
            return Ok(given);
        };
        let heading = Heading::new(cell);
        let Some(suffix) = heading.short_unit else { return Ok(heading.unit) };
        // A hold has a minimum and a mean, and an arrival has neither.
        let is_likely = field != "hold" || cell.ends_with([')', ']']) || ["h", "d"].contains(&suffix);
        if is_likely && !head.header.iter().any(|other| other != cell && heading.is_varied_by(other)) {
            return Ok(heading.unit);
        }
        let [long, short] = [suffix, "ms"].map(|unit| self.advice_for_unit(field, column, unit, head));
        let advice = format!("name the column and its unit, as in {long} or {short}");
        Err(format!("{suffix} in {} may be a statistic and not a unit; {advice}", quoted(cell)))
    }

    pub(super) fn advice_for_unit(&self, field: &str, column: usize, unit: &str, head: &Head) -> String {
        self.0.advice(&[(field, &format!("{}:1{unit}", head.reference(column)))])
    }

    fn find(&self, field: &'static str, head: &Head) -> Result<Option<Column>, String> {
        let column =
            |index| Ok(Column { field, index, unit: self.unit(field, index, head)?, time_of_day: None });
        let Some(name) = self.0.get(field).map(|mapped| mapped.column.as_str()) else {
            let found =
                Vec::from_iter((0..head.header.len()).filter(|it| is_named(field, &head.header[*it])));
            if let [a, b, ..] = found[..] {
                let advice = self.0.advice(&[(field, &head.reference(a))]);
                let [a, b] = [a, b].map(|column| head.title(column));
                return Err(format!("both {a} and {b} could be {field}; choose one, as in {advice}"));
            }
            return found.first().copied().map(column).transpose();
        };
        match (head.find(name), name.split_once('+').filter(|_| ["at", "end"].contains(&field))) {
            _ if name.is_empty() => Ok(None),
            (Err(_), Some((date, time))) => {
                let (index, time_of_day) = (head.find(date.trim())?, Some(head.find(time.trim())?));
                Ok(Some(Column { field, index, unit: None, time_of_day }))
            }
            (found, _) => column(found?).map(Some),
        }
    }

    pub(super) fn locate(&self, head: &Head) -> Result<Columns, String> {
        if head.first_row.first().is_some_and(|cell| cell.starts_with("{\"")) {
            return Err("for JSON lines, end the file's name in .jsonl, or give --trace -.jsonl".into());
        }
        // Without its header, a log seems to lack every column, and that of its times is the cause.
        self.find(self.clock(), head)?;
        let [at, hold, end] = ["at", "hold", "end"].map(|field| self.find(field, head));
        let (clock, length) = match (at?, hold?, end?) {
            (Some(at), length, None) | (Some(at), None, length) => (at, length),
            (None, Some(hold), Some(end)) => (end, Some(hold)),
            (Some(_), Some(_), Some(_)) => {
                let advice = self.0.advice(&[("hold", "")]);
                return Err(format!("two of at, hold and end give the third; leave one out, as in {advice}"));
            }
            (None, None, Some(_)) => return Err("end alone gives no start; map at or hold too".into()),
            (None, _, None) => {
                let advice =
                    match head.first_row.iter().position(|cell| cell.parse::<f64>().is_ok() || is_date(cell))
                    {
                        Some(column) => {
                            format!(
                                "without a header, count them, as in {}",
                                self.0.advice(&[("at", &head.reference(column))])
                            )
                        }
                        None => format!("name the log's own, as in {}", self.0.advice(&[("at", "NAME")])),
                    };
                return Err(format!("{}; {advice}", head.missing("at")));
            }
        };
        Ok(Columns { clock, length, group: self.find("group", head)?, process: self.find("process", head)? })
    }
}
