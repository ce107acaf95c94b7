//! JSON lines: an object on each line, whose keys are the columns. A nested key is `a.b`.

use std::borrow::Cow;
use std::fmt;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use indexmap::IndexSet;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::rows::{Head, Rows, is_same};
use super::source;
use crate::base::{Error, Result, limits, quoted};

/// The columns are the keys in this much of the file, and any others that the user names.
const HEAD_BYTES: usize = 1_000_000;
const LONGEST_KEY: usize = 200;

pub struct JsonLines {
    head: Head,
    text: Box<dyn BufRead>,
    line: Vec<u8>,
    line_number: u64,
    cells: Vec<String>,
    selected: Vec<usize>,
    /// The columns that the user has named and no line has had so far.
    unseen: Vec<usize>,
}

impl JsonLines {
    pub fn open(path: &Path, named: &[&str]) -> Result<Self> {
        let (head, text) = (Head::new(path, Vec::new()), Box::new(BufReader::new(source::open(path)?)));
        let (line, cells, selected, unseen) = Default::default();
        let mut file = Self { head, text, line, line_number: 0, cells, selected, unseen };
        let (mut keys, mut start) = (IndexSet::new(), Vec::new());
        while start.len() < HEAD_BYTES && file.next_line()? {
            let mut note = |key: &str, value: &str| {
                let has_room = key.len() <= LONGEST_KEY && keys.len() < limits::COLUMNS;
                if has_room && !value.starts_with('{') && !keys.contains(key) {
                    keys.insert(key.to_owned());
                }
                has_room
            };
            walk_line(&file.line, &mut note).map_err(|cause| file.error(cause))?;
            start.extend(&file.line);
        }
        let mut header = Vec::from_iter(keys);
        for name in named.iter().filter(|_| !start.is_empty()) {
            if !header.iter().any(|key| is_same(key, name)) {
                file.unseen.push(header.len());
                header.push(name.to_string());
            }
        }
        (file.cells, file.selected) = (vec![String::new(); header.len()], (0..header.len()).collect());
        file.head.header = header;
        if start.len() < HEAD_BYTES {
            file.refuse_unseen()?;
        }
        Ok(Self { text: Box::new(Cursor::new(start).chain(file.text)), line_number: 0, ..file })
    }

    fn next_line(&mut self) -> Result<bool> {
        self.line.clear();
        self.line_number += 1;
        let mut text = self.text.by_ref().take(limits::LINE_BYTES);
        text.read_until(b'\n', &mut self.line).map_err(Error::reading(&self.head.path))?;
        if text.limit() == 0 {
            return Err(source::too_long(&self.head.path, self.line_number));
        }
        Ok(!self.line.is_empty())
    }

    fn refuse_unseen(&self) -> Result<()> {
        let Some(&column) = self.unseen.first() else { return Ok(()) };
        let seen = Head::new(&self.head.path, self.head.header[..column].to_vec());
        Err(Error::in_file(&seen.path, seen.missing(&self.head.header[column])))
    }
}

impl Rows for JsonLines {
    fn head(&self) -> &Head {
        &self.head
    }

    fn advance(&mut self) -> Result<bool> {
        while self.next_line()? {
            let Self { head, line, cells, selected, unseen, .. } = self;
            selected.iter().for_each(|column| cells[*column].clear());
            let mut take = |key: &str, value: &str| {
                let mut is_wanted_within = false;
                for &column in selected.iter() {
                    match head.header[column].strip_prefix(key) {
                        Some("") => {
                            text_of(value).trim().clone_into(&mut cells[column]);
                            unseen.retain(|other| *other != column);
                        }
                        Some(rest) => is_wanted_within |= rest.starts_with('.'),
                        None => {}
                    }
                }
                is_wanted_within
            };
            if walk_line(line, &mut take).map_err(|cause| self.error(cause))? {
                return Ok(true);
            }
        }
        self.refuse_unseen().map(|()| false)
    }

    fn cells(&self) -> Vec<&str> {
        self.cells.iter().map(String::as_str).collect()
    }

    fn cell(&self, column: usize) -> &str {
        &self.cells[column]
    }

    fn line(&self) -> u64 {
        self.line_number.max(1)
    }

    fn select(&mut self, columns: &[usize]) {
        self.selected = columns.to_vec();
        self.unseen.retain(|column| columns.contains(column));
    }
}

/// Calls `visit` with each key and its value as written, so that a number keeps all its digits.
/// That says whether to look into the value too. False for a blank line.
fn walk_line(line: &[u8], visit: &mut impl FnMut(&str, &str) -> bool) -> Result<bool, String> {
    let line = str::from_utf8(line).map_err(|_| source::NOT_UTF_8)?.trim_ascii_end();
    if line.is_empty() {
        return Ok(false);
    }
    // The parser has a limit on nesting only for values that it builds, which few lines need.
    let openings = || line.bytes().filter(|byte| byte | 0x20 == b'{').count();
    if line.len() > limits::NESTING && openings() > limits::NESTING && is_too_deep(line) {
        return Err(source::too_deep());
    }
    walk(line, "", visit).map(|()| true).map_err(|error| {
        let (start, place) = (quoted(line), error.column().max(1));
        // Python writes these.
        let is_no_number = matches!(line.as_bytes().get(place - 1), Some(b'N' | b'I')) && place > 1;
        let advice = if is_no_number { "write null for NaN or Infinity" } else { "write one on each line" };
        format!("{start} is not one whole JSON object, from character {place} on; {advice}")
    })
}

fn is_too_deep(line: &str) -> bool {
    serde_json::from_str::<Value>(line).is_err_and(|error| error.to_string().contains("recursion limit"))
}

fn walk(object: &str, prefix: &str, visit: &mut impl FnMut(&str, &str) -> bool) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_str(object);
    parser.deserialize_map(Members { prefix, visit }).and_then(|()| parser.end())
}

struct Members<'a, F> {
    prefix: &'a str,
    visit: &'a mut F,
}

impl<'de, F: FnMut(&str, &str) -> bool> Visitor<'de> for Members<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            let (key, value) = (text_of(key.get()), value.get());
            let key = if self.prefix.is_empty() { key } else { [self.prefix, &key].join(".").into() };
            if (self.visit)(&key, value) && value.starts_with('{') {
                walk(value, &key, self.visit).map_err(serde::de::Error::custom)?;
            }
        }
        Ok(())
    }
}

/// A string's content, nothing for null, and any other value as it is written.
fn text_of(value: &str) -> Cow<'_, str> {
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if text.contains('\\') => {
            serde_json::from_str::<String>(value).map_or(text.into(), Cow::from)
        }
        Some(text) => text.into(),
        None if value == "null" => "".into(),
        None => value.into(),
    }
}
