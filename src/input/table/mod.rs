//! Reads a table as people save or type it. Files of edges and traces both come through here.

mod errors;

use std::io::{BufReader, Cursor, Read, Take};
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Terminator};

use super::rows::{Head, Rows};
use super::source::{self, FORMATS};
use crate::base::{Error, Result, limits, quoted};
use errors::{KeepErrors, is_error};

/// The separator and the header are looked for in this much of the file.
const HEAD_BYTES: u64 = 256 * 1024;
const HEAD_ROWS: usize = 100;
/// A row that is added after the file's last. If it does not come out, an open quote has swallowed it.
const END: &str = "\u{4}";

/// What a kind of table allows.
#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    /// As typed by hand: spaces may separate cells, and `#` starts a comment.
    pub typed: bool,
    /// Whether a row has headings that are known, or that the user has named.
    pub is_header: &'a dyn Fn(&[&str]) -> bool,
    /// Whether a row has data in the cell that should hold a time. None if it does not show.
    pub is_data: &'a dyn Fn(&[&str]) -> Option<bool>,
    /// The user has named columns by number, so a first row that is not data is a header.
    pub by_number: bool,
}

pub struct TableFile {
    head: Head,
    separator: u8,
    typed: bool,
    reader: csv::Reader<Take<Box<dyn Read>>>,
    record: StringRecord,
    /// The record is the first row of data, which has been looked at and not yet given out.
    is_ahead: bool,
}

/// How well a separator suits a file.
#[derive(Clone, Copy)]
struct Fit {
    separator: u8,
    /// 0 if it finds no header, 1 for one of a single cell, and otherwise 2.
    header_width: usize,
    /// How many rows it splits. Spaces count half, since they may stand beside another separator.
    split: usize,
    gives_only_data: bool,
    gives_other_rows: bool,
}

impl Fit {
    /// The last wins a tie: commas may be decimal ones, and spaces may stand within names.
    fn best(all: &[Self]) -> Self {
        let most = |a: Self, b: Self| std::cmp::max_by_key(a, b, |fit| (fit.header_width, fit.split));
        let best = all.iter().copied().reduce(most).expect("there are separators");
        // Names may hold commas, as in `Paris,+France Rome,+Italy 9`.
        let sound = all.iter().copied().filter(|fit| fit.gives_only_data).reduce(most);
        sound.filter(|_| best.header_width == 0 && best.gives_other_rows).unwrap_or(best)
    }
}

impl TableFile {
    /// Opens a table, and reads past its header if it has one.
    pub fn open(path: &Path, dialect: Dialect) -> Result<Self> {
        let (mut text, mut start) = (source::open(path)?, Vec::new());
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut start).map_err(Error::reading(path))?;
        if start.contains(&0) {
            return Err(Error::in_file(path, format!("this is not a text file; {FORMATS}")));
        }
        let line_end = if start.contains(&b'\n') || !start.contains(&b'\r') { b'\n' } else { b'\r' };
        let over = |separator, rest: Box<dyn Read>| {
            let end = Cursor::new([&[line_end], END.as_bytes()].concat());
            let mut builder = ReaderBuilder::new();
            builder.has_headers(false).flexible(true);
            builder.delimiter(separator).terminator(Terminator::Any(line_end));
            builder.comment((dialect.typed && line_end == b'\n').then_some(b'#'));
            let mut text: Box<dyn Read> = Box::new(Cursor::new(start.clone()).chain(rest).chain(end));
            if dialect.typed {
                text = Box::new(KeepErrors::new(BufReader::new(text)));
            }
            let head = Head { separator: Some(separator), ..Head::new(path, Vec::new()) };
            let (reader, record) = (builder.from_reader(text.take(0)), StringRecord::new());
            Self { head, separator, typed: dialect.typed, reader, record, is_ahead: false }
        };
        let separators = &b" ,;\t"[usize::from(!dialect.typed)..];
        let fit = |separator: &u8| over(*separator, Box::new(std::io::empty())).fit(dialect);
        let Fit { separator, header_width, .. } = Fit::best(&Vec::from_iter(separators.iter().map(fit)));
        let mut table = over(if header_width == 1 { b';' } else { separator }, Box::new(text));
        if header_width > 0 {
            table.read_header(dialect)?;
        } else if table.next_row()? {
            table.look_at_first_row(dialect);
        }
        Ok(table)
    }

    fn fit(mut self, dialect: Dialect) -> Fit {
        let (mut header_width, mut split, mut verdicts) = (0, 0, Vec::new());
        while verdicts.len() < HEAD_ROWS && matches!(self.next_row(), Ok(true)) {
            let cells = self.cells();
            if (dialect.is_header)(&cells) {
                (header_width, split) = (cells.len().min(2), 0);
                break;
            }
            split += usize::from(cells.len() > 1);
            verdicts.push((dialect.is_data)(&cells));
        }
        Fit {
            separator: self.separator,
            header_width,
            split: if self.separator == b' ' { split } else { 2 * split },
            gives_only_data: split > 0 && verdicts.iter().all(|verdict| *verdict == Some(true)),
            gives_other_rows: verdicts.contains(&Some(false)),
        }
    }

    fn read_header(&mut self, dialect: Dialect) -> Result<()> {
        let mut wide_rows = 0;
        while self.next_row()? {
            let cells = self.cells();
            if (dialect.is_header)(&cells) {
                let note = format!("what stands above line {} is taken for a title", self.line());
                self.take_header((wide_rows > 0).then_some(note));
                break;
            }
            wide_rows += usize::from(cells.iter().filter(|cell| !cell.is_empty()).count() > 1);
        }
        Ok(())
    }

    fn look_at_first_row(&mut self, dialect: Dialect) {
        let cells = self.cells();
        if dialect.by_number && (dialect.is_data)(&cells) == Some(false) {
            self.take_header(Some(format!("line {} is taken for a header", self.line())));
        } else {
            (self.head.first_row, self.is_ahead) = (cells.into_iter().map(String::from).collect(), true);
        }
    }

    fn take_header(&mut self, note: Option<String>) {
        // Under a header tabs do not align, so a first column without a heading is a column.
        let corner = (self.aligns() && self.separator == b'\t' && self.cell(0).is_empty()).then_some("");
        self.head.header = corner.into_iter().chain(self.cells()).map(String::from).collect();
        self.head.note = note;
    }

    /// Moves to the next row that is neither blank nor a comment.
    fn next_row(&mut self) -> Result<bool> {
        loop {
            let start = self.reader.position().line();
            self.reader.get_mut().set_limit(limits::LINE_BYTES);
            match self.reader.read_record(&mut self.record).map_err(csv::Error::into_kind) {
                _ if self.reader.get_ref().limit() == 0 => {
                    return Err(source::too_long(&self.head.path, start));
                }
                Err(csv::ErrorKind::Io(cause)) => return Err(Error::reading(&self.head.path)(cause)),
                Err(_) => return Err(self.error(source::NOT_UTF_8.into())),
                Ok(false) => return Ok(false),
                Ok(true) if self.record.as_slice() == END => return Ok(false),
                Ok(true) if self.record.as_slice().ends_with(END) => {
                    return Err(Error::at_line(&self.head.path, start, "a quote is opened and never closed"));
                }
                // Excel's way to name the separator.
                Ok(true) if start == 1 && self.record.as_slice().starts_with("sep=") => continue,
                Ok(true) => {}
            }
            let is_comment = |first: &str| first.starts_with("# ") || self.starts_comment(first);
            if self.record.iter().map(tidy).find(|it| !it.is_empty()).is_some_and(|it| !is_comment(it)) {
                let width = self.head.header.len();
                let is_ragged = width > 0 && self.record.len() > width && self.separator != b' ';
                if is_ragged && self.cells().iter().skip(width).any(|cell| !cell.is_empty()) {
                    let cause =
                        "the row has more cells than the header; quote a cell that holds the separator";
                    return Err(self.error(cause.into()));
                }
                return Ok(true);
            }
        }
    }

    /// Whether several separators in a row count as one.
    fn aligns(&self) -> bool {
        self.separator == b' ' || (self.separator == b'\t' && self.typed && self.head.header.is_empty())
    }

    fn starts_comment(&self, cell: &str) -> bool {
        self.typed && cell.starts_with('#') && !is_error(cell)
    }
}

impl Rows for TableFile {
    fn head(&self) -> &Head {
        &self.head
    }

    fn advance(&mut self) -> Result<bool> {
        Ok(std::mem::take(&mut self.is_ahead) || self.next_row()?)
    }

    /// Up to a comment.
    fn cells(&self) -> Vec<&str> {
        let aligns = self.aligns();
        let pieces = self.record.iter().flat_map(|cell| cell.split(|c| c == '\t' && aligns));
        let cells = pieces.map(tidy).filter(|cell| !(aligns && cell.is_empty()));
        cells.take_while(|cell| !self.starts_comment(cell)).collect()
    }

    fn cell(&self, column: usize) -> &str {
        self.record.get(column).map_or("", tidy)
    }

    fn spreadsheet_error(&self) -> Option<(usize, String)> {
        // Few rows of a long log pass this test, so few are taken apart.
        let row = self.record.as_slice();
        let cells = (row.contains('#') || row.contains("Err:")).then(|| self.cells())?;
        let column = cells.iter().position(|cell| is_error(cell))?;
        Some((column, format!("{} is a spreadsheet's error", quoted(cells[column]))))
    }

    fn line(&self) -> u64 {
        match self.reader.position() {
            position if position.line() > 1 => position.line() - 1,
            // Lines that end in a carriage return alone are not counted as such.
            position => position.record(),
        }
    }
}

/// Quotes that follow a space are not the CSV reader's to remove.
fn tidy(cell: &str) -> &str {
    let trimmed = cell.trim();
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| !cell.starts_with('"')).map_or(trimmed, str::trim)
}
