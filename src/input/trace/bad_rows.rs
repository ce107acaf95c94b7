//! The rows of a log that give no request. They are reported together, and only if they would count.

use indexmap::{IndexMap, IndexSet};

use super::columns::{ColumnMap, Columns};
use super::filter::Filter;
use crate::base::{Error, Result};
use crate::input::rows::{Head, is_fit_for_option};

/// With more kinds of bad cell than this, the rest of the file is not worth reading.
const MOST_CAUSES: usize = 1_000;
const LINES_SHOWN: usize = 5;
const MOST_CONDITIONS: usize = 5;

#[derive(PartialEq, Eq, Hash)]
pub struct BadCell {
    pub column: usize,
    pub cause: String,
    /// What follows the column in a condition that leaves the row out, as `!=N/A` does.
    pub test: Option<String>,
}

impl BadCell {
    pub fn new(column: usize, cell: &str, cause: String) -> Self {
        Self { column, cause, test: is_fit_for_option(cell).then(|| format!("!={cell}")) }
    }
}

pub struct BadRow {
    /// None if that is what is wrong.
    pub at: Option<i64>,
    pub line: u64,
}

#[derive(Default)]
pub struct BadRows {
    /// Only the first bad cell of a row counts.
    by_cell: IndexMap<BadCell, Vec<BadRow>>,
    pub count: usize,
}

/// What advice has to be right for.
pub struct Asked<'a> {
    pub head: &'a Head,
    pub map: &'a ColumnMap,
    pub filter: &'a Filter,
    pub columns: Columns,
}

impl BadRows {
    pub fn push(&mut self, cell: BadCell, row: BadRow) -> Result<(), std::collections::TryReserveError> {
        let rows = self.by_cell.entry(cell).or_default();
        self.count += 1;
        rows.try_reserve(1).map(|()| rows.push(row))
    }

    pub fn is_full(&self) -> bool {
        self.by_cell.len() > MOST_CAUSES
    }

    /// Refuses the log, unless every bad row has a time that does not count.
    pub fn check(&self, counts: impl Fn(i64) -> bool, good_rows: usize, asked: &Asked) -> Result<()> {
        let (mut count, mut first, mut cells) = (0, Vec::new(), Vec::new());
        for (cell, rows) in &self.by_cell {
            let lines = rows.iter().filter(|row| row.at.is_none_or(&counts)).map(|row| row.line);
            first.extend(lines.clone().take(LINES_SHOWN).map(|line| (line, cell)));
            cells.extend(lines.clone().next().map(|_| cell));
            count += lines.count();
        }
        first.sort_by_key(|(line, _)| *line);
        let Some(&(line, BadCell { cause, .. })) = first.first() else { return Ok(()) };
        let lines =
            Vec::from_iter(first.iter().take(LINES_SHOWN).map(|(line, _)| line.to_string())).join(", ");
        let extent = match count {
            1 => "1 row is bad".into(),
            _ if self.is_full() => {
                format!("{count} rows are bad before reading stopped, at lines {lines} and more")
            }
            _ if count > LINES_SHOWN => format!("{count} rows are bad, at lines {lines} and more"),
            _ => format!("{count} rows are bad, at lines {lines}"),
        };
        let by_rows = asked.leaving_out_rows(&cells).filter(|_| good_rows > 0 && !self.is_full());
        let ways = Vec::from_iter(by_rows.into_iter().chain(asked.leaving_out_column(&cells)));
        let advice = match ways.is_empty() {
            true => "correct the file or --columns, or choose other rows with --where".into(),
            false => ways.join(", or "),
        };
        Err(Error::at_line(&asked.head.path, line, format!("{cause}; {extent}; {advice}")))
    }
}

impl Asked<'_> {
    fn leaving_out_rows(&self, cells: &[&BadCell]) -> Option<String> {
        let condition = |cell: &&BadCell| Some(self.head.reference(cell.column) + cell.test.as_ref()?);
        let conditions: IndexSet<String> = cells.iter().map(condition).collect::<Option<_>>()?;
        let is_in_reach = cells.iter().all(|cell| cell.column < self.head.top_row().len());
        let advice = self.filter.advice(&Vec::from_iter(conditions.iter().map(String::as_str)));
        (is_in_reach && conditions.len() <= MOST_CONDITIONS)
            .then(|| format!("leave such rows out with {advice}"))
    }

    /// For a column that was taken by its heading alone, and may mean something else in this log.
    fn leaving_out_column(&self, cells: &[&BadCell]) -> Option<String> {
        let Columns { length, group, process, .. } = self.columns;
        let is_unasked = |field| self.map.0.get(field).is_none();
        let mut unasked = [length, group, process].into_iter().flatten().filter(|it| is_unasked(it.field));
        let column = unasked.find(|column| cells.iter().all(|cell| cell.column == column.index))?;
        let is_empty = cells.iter().all(|cell| cell.test.as_deref() == Some("!="));
        is_empty.then(|| format!("leave the column out with {}", self.map.0.advice(&[(column.field, "")])))
    }
}
