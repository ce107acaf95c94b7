//! What every format is read into: rows of text under a header.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::cells::Decimals;
use crate::base::{Error, Result, is_unprintable, limits, quoted};

/// What is known of a file before its rows are read.
#[derive(Clone)]
pub struct Head {
    pub path: PathBuf,
    /// Empty if the file has none.
    pub header: Vec<String>,
    /// Set if the file has no header.
    pub first_row: Vec<String>,
    /// None but for a table.
    pub separator: Option<u8>,
    /// Set if a row that is not read could be data.
    pub note: Option<String>,
}

pub trait Rows {
    fn head(&self) -> &Head;

    /// Moves to the next row of data. False at the end.
    fn advance(&mut self) -> Result<bool>;

    fn cells(&self) -> Vec<&str>;

    /// Quicker than [`Self::cells`], but not for a table that is typed by hand.
    fn cell(&self, column: usize) -> &str {
        self.cells().get(column).copied().unwrap_or_default()
    }

    /// The line on which the row ends.
    fn line(&self) -> u64;

    /// Promises that no other columns will be looked at.
    fn select(&mut self, _columns: &[usize]) {}

    /// The column of a cell such as `#N/A`, and the cause to give.
    fn spreadsheet_error(&self) -> Option<(usize, String)> {
        None
    }

    fn error(&self, cause: String) -> Error {
        Error::at_line(&self.head().path, self.line(), cause)
    }
}

impl Head {
    pub fn new(path: &Path, header: Vec<String>) -> Self {
        Self { path: path.into(), header, first_row: Vec::new(), separator: None, note: None }
    }

    /// The header, or else the first row.
    pub fn top_row(&self) -> &[String] {
        if self.header.is_empty() { &self.first_row } else { &self.header }
    }

    pub fn is_separated_by_spaces(&self) -> bool {
        self.separator == Some(b' ')
    }

    pub fn decimals(&self) -> Decimals {
        Decimals::new(self.separator == Some(b';') && self.header.len() != 1)
    }

    /// The column that a user means by a heading, or by a number from 1.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        let alike = Vec::from_iter((0..self.header.len()).filter(|it| is_same(&self.header[*it], name)));
        match alike[..] {
            [column] => Ok(column),
            [a, b, ..] => Err(format!(
                "columns {} and {} are both {}; give a number instead",
                a + 1,
                b + 1,
                quoted(name)
            )),
            [] => number(name).filter(|it| *it < self.top_row().len()).ok_or_else(|| self.missing(name)),
        }
    }

    pub fn missing(&self, name: &str) -> String {
        let cells = Vec::from_iter(self.top_row().iter().take(12).map(|cell| quoted(cell)));
        let more = if self.top_row().len() > cells.len() { " and more" } else { "" };
        format!("there is no column {} among {}{more}", quoted(name), cells.join(", "))
    }

    /// A column's heading, or else its number, for a message.
    pub fn title(&self, column: usize) -> String {
        let heading = self.header.get(column).filter(|heading| !heading.is_empty());
        heading.map_or_else(|| (column + 1).to_string(), |heading| quoted(heading))
    }

    /// What to call a column in an option.
    pub fn reference(&self, column: usize) -> String {
        let is_fit = |heading: &&String| is_fit_for_option(heading) && self.find(heading) == Ok(column);
        let heading = self
            .header
            .get(column)
            .filter(|it| !it.is_empty() && !it.contains([':', '=', '<', '>', '!']))
            .filter(is_fit);
        heading.map_or_else(|| (column + 1).to_string(), String::clone)
    }
}

pub fn is_same(heading: &str, name: &str) -> bool {
    heading.to_lowercase() == name.to_lowercase()
}

/// The index of the column that goes by this number.
pub fn number(name: &str) -> Option<usize> {
    name.parse::<usize>().ok()?.checked_sub(1)
}

/// Whether advice can show the text, and an option would read it back.
pub fn is_fit_for_option(text: &str) -> bool {
    text.len() <= 80 && !text.contains(|c| c == ',' || is_unprintable(c))
}

/// Rows that are held in memory, each with attributes of its own.
pub struct Records {
    head: Head,
    names: IndexSet<String>,
    /// Each with its line, and its cells by column.
    rows: Vec<(u64, Vec<(usize, String)>)>,
    given_out: usize,
}

impl Records {
    pub fn new(path: &Path, first_columns: &[&str]) -> Self {
        let names: IndexSet<String> = first_columns.iter().map(ToString::to_string).collect();
        Self { head: Head::new(path, names.iter().cloned().collect()), names, rows: Vec::new(), given_out: 0 }
    }

    /// Of two cells with one name, the last counts.
    pub fn push(&mut self, line: u64, cells: impl IntoIterator<Item = (String, String)>) -> Result<()> {
        let row = cells.into_iter().map(|(name, cell)| (self.names.insert_full(name).0, cell)).collect();
        self.rows.push((line, row));
        for (count, most, what) in
            [(self.names.len(), limits::COLUMNS, "attributes"), (self.rows.len(), limits::LINKS, "links")]
        {
            if count > most {
                let cause = format!("there are more {what} than the limit of {most}");
                return Err(Error::at_line(&self.head.path, line, cause));
            }
        }
        self.head.header.extend(self.names[self.head.header.len()..].iter().cloned());
        Ok(())
    }

    fn row(&self) -> Option<&(u64, Vec<(usize, String)>)> {
        self.rows.get(self.given_out.saturating_sub(1))
    }
}

impl Rows for Records {
    fn head(&self) -> &Head {
        &self.head
    }

    fn advance(&mut self) -> Result<bool> {
        self.given_out += 1;
        Ok(self.given_out <= self.rows.len())
    }

    fn cells(&self) -> Vec<&str> {
        let mut cells = vec![""; self.names.len()];
        self.row().iter().flat_map(|row| &row.1).for_each(|(column, cell)| cells[*column] = cell.trim());
        cells
    }

    fn line(&self) -> u64 {
        self.row().map_or(1, |row| row.0)
    }
}
