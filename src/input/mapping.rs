//! `--columns` and `--link-columns`: by field, a file's own column and what one unit in it is worth.

use indexmap::IndexMap;

use super::rows;
use crate::base::{Nanos, printable, quoted, shell_word, time};

/// The fields of one of the two options.
pub struct Fields {
    pub option: &'static str,
    pub times: &'static [&'static str],
    pub names: &'static [&'static str],
    pub example: &'static str,
}

#[derive(Clone)]
pub struct Mapping {
    option: &'static str,
    mapped: IndexMap<&'static str, Mapped>,
}

#[derive(Clone)]
pub struct Mapped {
    /// A heading or a number. Empty if no column is to be taken for the field.
    pub column: String,
    pub unit: Option<Nanos>,
    spelling: String,
}

impl Fields {
    pub fn unmapped(&self) -> Mapping {
        Mapping { option: self.option, mapped: IndexMap::new() }
    }

    pub fn parse(&self, text: &str) -> Result<Mapping, String> {
        let (mut mapping, fields) = (self.unmapped(), [self.times, self.names].concat());
        for part in text.split(',') {
            let known = |(field, rest): (&str, _)| {
                Some((*fields.iter().find(|known| known.eq_ignore_ascii_case(field.trim()))?, rest))
            };
            let Some((field, spelling)) = part.split_once('=').and_then(known) else {
                let (fields, example) = (fields.join("=, "), self.example);
                return Err(format!(
                    "{} maps no field; write any of {fields}=, as in {example}",
                    quoted(part)
                ));
            };
            let (column, unit) = match spelling.rsplit_once(':').filter(|_| self.times.contains(&field)) {
                Some((column, unit)) => {
                    (column, Some(time::unit(unit.trim()).map_or_else(|| time::parse(unit), Ok)?))
                }
                None => (spelling, None),
            };
            let mapped = Mapped { column: column.trim().into(), unit, spelling: spelling.trim().into() };
            if mapping.mapped.insert(field, mapped).is_some() {
                return Err(format!("{field} is mapped twice; keep one"));
            }
        }
        Ok(mapping)
    }
}

impl Mapping {
    pub fn get(&self, field: &str) -> Option<&Mapped> {
        self.mapped.get(field)
    }

    /// The columns that go by their headings.
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        let columns = self.mapped.values().map(|mapped| mapped.column.as_str());
        columns.filter(|column| !column.is_empty() && rows::number(column).is_none())
    }

    /// The index of the field's column, if it goes by its number.
    pub fn number(&self, field: &str) -> Option<usize> {
        rows::number(&self.get(field)?.column)
    }

    /// The whole option with these changes, to be pasted into a command.
    pub fn advice(&self, changes: &[(&str, &str)]) -> String {
        let given = self.mapped.iter().map(|(field, mapped)| (*field, mapped.spelling.as_str()));
        let all: IndexMap<&str, &str> = given.chain(changes.iter().copied()).collect();
        let parts = Vec::from_iter(all.iter().map(|(field, column)| format!("{field}={column}")));
        advise(self.option, &parts.join(","))
    }
}

/// An option and its value, for a shell.
pub fn advise(option: &str, value: &str) -> String {
    format!("--{option} {}", shell_word(&printable(value)))
}
