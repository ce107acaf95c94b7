//! Reads a table as people save or type it. Files of edges and traces both come through here.

mod cells;
mod errors;
mod names;

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::base::{Error, Result, quoted};
pub use cells::{Decimals, Heading, digits_lost};
use errors::{KeepErrors, is_error};
pub use names::NameList;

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
    pub is_header: &'a dyn Fn(&[&str]) -> bool,
}

pub struct TableFile {
    path: PathBuf,
    separator: u8,
    typed: bool,
    reader: csv::Reader<Box<dyn Read>>,
    record: StringRecord,
    /// Empty if the file has none.
    pub header: Vec<String>,
    /// Set if what stands above the header could be data.
    pub note: Option<String>,
}

impl TableFile {
    /// Opens a table, and reads past its header if it has one.
    pub fn open(path: &Path, dialect: Dialect) -> Result<Self> {
        let file = File::open(path).map_err(Error::reading(path))?;
        let mut text = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(file);
        let mut head = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(Error::reading(path))?;
        if head.contains(&0) {
            return Err(Error::in_file(path, "this is not a text file; save it as CSV"));
        }
        let line_end = if head.contains(&b'\n') || !head.contains(&b'\r') { b'\n' } else { b'\r' };
        let over = |separator, rest: Box<dyn Read>| {
            let end = Cursor::new([&[line_end], END.as_bytes()].concat());
            let mut builder = ReaderBuilder::new();
            builder.has_headers(false).flexible(true);
            builder.delimiter(separator).terminator(Terminator::Any(line_end));
            builder.comment((dialect.typed && line_end == b'\n').then_some(b'#'));
            let mut text: Box<dyn Read> = Box::new(Cursor::new(head.clone()).chain(rest).chain(end));
            if dialect.typed {
                text = Box::new(KeepErrors::new(BufReader::new(text)));
            }
            let (reader, (record, header, note)) = (builder.from_reader(text), Default::default());
            Self { path: path.to_owned(), separator, typed: dialect.typed, reader, record, header, note }
        };
        // The last wins a tie: commas may be decimal ones, and spaces may stand within names.
        let separators = &b" ,;\t"[usize::from(!dialect.typed)..];
        let fit = |separator| over(separator, Box::new(std::io::empty())).fit(dialect);
        let fits = separators.iter().map(|separator| (fit(*separator), *separator));
        let ((header_width, _), separator) = fits.max_by_key(|(fit, _)| *fit).expect("there are separators");
        let mut table = over(if header_width == 1 { b';' } else { separator }, Box::new(text));
        if header_width > 0 {
            table.read_header(dialect)?;
        }
        Ok(table)
    }

    /// How well the separator suits: whether it finds a header (1) of several cells (2), or else
    /// how many rows it splits. Spaces count half, since they may stand beside another separator.
    fn fit(mut self, dialect: Dialect) -> (usize, usize) {
        let mut split = 0;
        for _ in 0..HEAD_ROWS {
            let Ok(true) = self.next_row() else { break };
            let cells = self.cells();
            if (dialect.is_header)(&cells) {
                return (cells.len().min(2), 0);
            }
            split += usize::from(cells.len() > 1);
        }
        (0, if self.is_separated_by_spaces() { split } else { 2 * split })
    }

    fn read_header(&mut self, dialect: Dialect) -> Result<()> {
        let mut wide_rows = 0;
        while self.next_row()? {
            let cells = self.cells();
            if (dialect.is_header)(&cells) {
                self.header = cells.into_iter().map(String::from).collect();
                let note = format!("what stands above line {} is taken for a title", self.line());
                self.note = (wide_rows > 0).then(|| format!("{}: {note}", self.path.display()));
                break;
            }
            wide_rows += usize::from(cells.iter().filter(|cell| !cell.is_empty()).count() > 1);
        }
        Ok(())
    }

    /// Moves to the next row of data. False at the end.
    pub fn advance(&mut self) -> Result<bool> {
        if !self.next_row()? {
            return Ok(false);
        }
        // Few rows of a long log pass this test, so few are taken apart.
        let row = self.record.as_slice();
        if (row.contains('#') || row.contains("Err:"))
            && let Some(cell) = self.cells().into_iter().find(|cell| is_error(cell))
        {
            let cause =
                format!("{} is a spreadsheet's error; put a value there, or remove the row", quoted(cell));
            return Err(self.error(cause));
        }
        Ok(true)
    }

    /// Moves to the next row that is neither blank nor a comment.
    fn next_row(&mut self) -> Result<bool> {
        loop {
            let start = self.reader.position().line();
            match self.reader.read_record(&mut self.record).map_err(csv::Error::into_kind) {
                Err(csv::ErrorKind::Io(cause)) => return Err(Error::reading(&self.path)(cause)),
                Err(_) => return Err(self.error("the text is not UTF-8; save the file as CSV UTF-8")),
                Ok(false) => return Ok(false),
                Ok(true) if self.record.as_slice() == END => return Ok(false),
                Ok(true) if self.record.as_slice().ends_with(END) => {
                    return Err(Error::at_line(&self.path, start, "a quote is opened and never closed"));
                }
                // Excel's way to name the separator.
                Ok(true) if start == 1 && self.record.as_slice().starts_with("sep=") => continue,
                Ok(true) => {}
            }
            let is_comment = |first: &str| first.starts_with("# ") || self.starts_comment(first);
            if self.record.iter().map(tidy).find(|it| !it.is_empty()).is_some_and(|it| !is_comment(it)) {
                let width = self.header.len();
                let is_ragged = width > 0 && self.record.len() > width && !self.is_separated_by_spaces();
                if is_ragged && self.cells().iter().skip(width).any(|cell| !cell.is_empty()) {
                    let cause =
                        "the row has more cells than the header; quote a cell that holds the separator";
                    return Err(self.error(cause));
                }
                return Ok(true);
            }
        }
    }

    /// The row's cells, up to a comment.
    pub fn cells(&self) -> Vec<&str> {
        let aligns =
            self.separator == b' ' || (self.separator == b'\t' && self.typed && self.header.is_empty());
        let pieces = self.record.iter().flat_map(|cell| cell.split(|c| c == '\t' && aligns));
        let cells = pieces.map(tidy).filter(|cell| !(aligns && cell.is_empty()));
        cells.take_while(|cell| !self.starts_comment(cell)).collect()
    }

    fn starts_comment(&self, cell: &str) -> bool {
        self.typed && cell.starts_with('#') && !is_error(cell)
    }

    /// Quicker than [`Self::cells`], for a table that is not typed.
    pub fn cell(&self, column: usize) -> &str {
        self.record.get(column).map_or("", tidy)
    }

    pub fn is_separated_by_spaces(&self) -> bool {
        self.separator == b' '
    }

    /// A row as this file would have it, for advice.
    pub fn spell(&self, cells: &[&str]) -> String {
        cells.join(char::from(self.separator).encode_utf8(&mut [0]))
    }

    pub fn decimals(&self) -> Decimals {
        Decimals::new(self.separator == b';' && self.header.len() != 1)
    }

    /// The line on which the row ends.
    pub fn line(&self) -> u64 {
        match self.reader.position() {
            position if position.line() > 1 => position.line() - 1,
            // Lines that end in a carriage return alone are not counted as such.
            position => position.record(),
        }
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at_line(&self.path, self.line(), cause)
    }
}

/// Quotes that follow a space are not the CSV reader's to remove.
fn tidy(cell: &str) -> &str {
    let trimmed = cell.trim();
    let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| !cell.starts_with('"')).map_or(trimmed, str::trim)
}
