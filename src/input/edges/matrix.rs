//! A table with a row and a column for each site. A cell is the delay from its row to its column.

use std::path::Path;

use super::columns::LinkMap;
use super::delays::{self, is_missing, may_be_delay};
use super::links::Links;
use crate::base::{Result, quoted};
use crate::input::rows::{Head, Rows};
use crate::input::table::{Dialect, TableFile};

/// What a spreadsheet's last row or column may be called.
const SUMMARIES: [&str; 10] =
    ["total", "totals", "grand total", "sum", "average", "avg", "mean", "median", "min", "max"];

/// Gives its notes.
pub fn read(path: &Path, map: &LinkMap, links: &mut Links) -> Result<Vec<String>> {
    let (mut table, has_names) = open(path)?;
    let head = table.head().clone();
    let (mut delays, width) = (map.delays(&head), head.header.len());
    let with_unit = map.advice_for_unit(delays.field(), "matrix");
    links.is_directed = !delays.is_round_trip;
    let (mut row_count, mut zeros) = (0, 0);
    let mut add_row = |cells: &[&str], line: u64| {
        let (from, cells, columns) = if has_names {
            (cells[0].to_owned(), &cells[1..], column_names(&head, cells)?.to_vec())
        } else if cells.len() == width {
            (row_count.to_string(), cells, (0..width).map(|column| column.to_string()).collect())
        } else {
            return Err(format!("the row has {} cells, and the first has {width}", cells.len()));
        };
        row_count += 1;
        for (to, cell) in columns.iter().zip(cells).filter(|(_, cell)| !is_missing(cell)) {
            links.add([&from, to], line, || {
                let is_summary = |name: &&&String| SUMMARIES.iter().any(|it| it.eq_ignore_ascii_case(name));
                if let Some(name) = [&from, to].iter().find(is_summary) {
                    return Err(format!(
                        "{} may be a summary and not a site; remove or rename it",
                        quoted(name)
                    ));
                }
                let law = delays.parse(cell, line, || with_unit.clone())?;
                zeros += usize::from(law.mean() == 0.0);
                Ok(Some(law))
            })?;
        }
        Ok(())
    };
    if !has_names {
        let first = Vec::from_iter(head.header.iter().map(String::as_str));
        add_row(&first, table.line()).map_err(|cause| table.error(cause))?;
    }
    while delays::next_row(&mut table)? {
        add_row(&table.cells(), table.line()).map_err(|cause| table.error(cause))?;
    }
    if !has_names && row_count != width {
        let advice = "make it square, or if its first row holds names, start that with a word";
        return Err(table.error(format!("the matrix has {row_count} rows and {width} columns; {advice}")));
    }
    delays.decimals.finish(path)?;
    let zeros = (zeros > 0).then(|| format!("delays of 0 between sites: {zeros}; an empty cell is no link"));
    let halved = delays.is_round_trip.then(|| "a link's delay is half of its round trip".into());
    Ok(head.note.into_iter().chain(halved).chain(zeros).collect())
}

/// The table past its first row, and whether that holds names.
fn open(path: &Path) -> Result<(TableFile, bool)> {
    let is_header = |cells: &[&str]| cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
    let dialect = Dialect { typed: true, is_header: &is_header, is_data: &|_| None, by_number: false };
    let table = TableFile::open(path, dialect)?;
    let Some((corner, rest)) = table.head().header.split_first() else {
        return Err(table.error("a matrix starts with a row of names, as in from,paris,london".into()));
    };
    let is_value = |cell: &String| may_be_delay(cell) || is_missing(cell);
    if !is_value(corner) || !rest.iter().all(is_value) {
        return Ok((table, true));
    }
    // pandas and R number the sites, and leave the corner empty.
    let counts_from =
        |first: usize| rest.iter().zip(first..).all(|(cell, number)| cell.parse() == Ok(number));
    if corner.is_empty() && !counts_from(0) && !counts_from(1) {
        let advice = "write a word in its first cell if they are names, and 0 if they are delays";
        return Err(table.error(format!("the numbers of the first row may be names or delays; {advice}")));
    }
    let has_names = corner.is_empty();
    Ok((table, has_names))
}

/// The names over the delays of a row.
fn column_names<'a>(head: &'a Head, row: &[&str]) -> Result<&'a [String], String> {
    let has_corner = !head.is_separated_by_spaces() || row.len() <= head.header.len();
    let names = &head.header[usize::from(has_corner)..];
    if has_corner && head.header[0] == row[0] {
        return Err(format!("{} stands over the rows' names; start the header with from", quoted(row[0])));
    }
    // Spaces cannot show which cell is empty.
    if head.is_separated_by_spaces() && row.len() != names.len() + 1 {
        return Err(format!("the row needs {} delays; write - where there is none", names.len()));
    }
    Ok(names)
}
