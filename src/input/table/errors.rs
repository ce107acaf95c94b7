//! What a spreadsheet writes in a cell that it could not compute. It starts with `#`, as a comment does.

use std::io::{self, BufRead, Cursor, Read};

use crate::base::limits;

/// `#N/A` in several languages, and what else ends in neither `!` nor `?`.
const PLAIN_ERRORS: [&str; 8] = ["N/A", "NA", "NV", "N/D", "N/B", "Н/Д", "SAKNAS", "GETTING_DATA"];

/// Whether the cell starts with a word such as `#N/A`, `#DIV/0!`, `#NAME?`, `#WERT!` or `Err:502`.
pub fn is_error(cell: &str) -> bool {
    let Some(rest) = cell.strip_prefix('#') else {
        return cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
    };
    let word = rest.split([' ', '\t', '\r', '\n', ',', ';']).next().unwrap_or_default();
    let is_in_capitals = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    PLAIN_ERRORS.contains(&word) || (is_in_capitals && word.ends_with(['!', '?']))
}

/// Puts a space before a line that starts with an error, which the CSV reader would drop as a comment.
pub struct KeepErrors<R> {
    text: R,
    line: Cursor<Vec<u8>>,
}

impl<R> KeepErrors<R> {
    pub fn new(text: R) -> Self {
        Self { text, line: Cursor::default() }
    }
}

impl<R: BufRead> Read for KeepErrors<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            self.line.set_position(0);
            let line = self.line.get_mut();
            line.clear();
            self.text.by_ref().take(limits::LINE_BYTES).read_until(b'\n', line)?;
            if line.starts_with(b"#") && is_error(&String::from_utf8_lossy(line)) {
                line.insert(0, b' ');
            }
        }
        self.line.read(buffer)
    }
}
