//! What a reader must know before trusting any figure.

use std::collections::BTreeMap;

use super::links::Link;
use crate::analysis::{Row, Table};
use crate::base::printable;

/// The rows that have one kind of mark.
pub struct Warning {
    /// Such as "2 rows are marked “overload”".
    pub summary: String,
    pub rows: Vec<MarkedRow>,
}

pub struct MarkedRow {
    pub name: String,
    pub message: String,
    pub link: Option<Link>,
}

/// `link` gets the places of a table and of a row in it.
pub fn of(tables: &[Table], link: impl Fn(usize, usize, &Row) -> Option<Link>) -> Vec<Warning> {
    let mut kinds: BTreeMap<&str, Vec<MarkedRow>> = BTreeMap::new();
    for (scenario, table) in tables.iter().enumerate() {
        let place = if tables.len() > 1 { format!(" on {}", table.label()) } else { String::new() };
        for (index, row) in table.rows.iter().enumerate() {
            for (kind, message) in row.summary.warnings() {
                let name = printable(&format!("{}{place}", row.summary.algorithm));
                let marked =
                    MarkedRow { name, message: printable(message), link: link(scenario, index, row) };
                kinds.entry(kind).or_default().push(marked);
            }
        }
    }
    let warning = |(kind, rows): (&str, Vec<MarkedRow>)| {
        let count = if rows.len() == 1 { "One row is".into() } else { format!("{} rows are", rows.len()) };
        Warning { summary: format!("{count} marked “{kind}”"), rows }
    };
    kinds.into_iter().map(warning).collect()
}
