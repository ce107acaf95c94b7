//! JSON: the summaries for standard output, and `results.json`, which adds the records.

use std::io::{self, Write};

use serde::Serialize;

use crate::analysis::{Analysis, Summary};
use crate::base::is_unprintable;
use crate::store::{Header, Record, write_sealed};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    header: &'a Header,
    results: Vec<&'a Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<&'a [Record]>,
}

fn document<'a>(analysis: &'a Analysis, records: Option<&'a [Record]>) -> Document<'a> {
    Document { header: &analysis.data.header, results: analysis.summaries().collect(), records }
}

/// JSON itself escapes only what would steer a terminal in ASCII.
pub fn write_pretty(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    for c in serde_json::to_string_pretty(value)?.chars() {
        if c != '\n' && is_unprintable(c) { write!(out, "\\u{:04x}", c as u32) } else { write!(out, "{c}") }?;
    }
    writeln!(out)
}

pub fn summaries<'a>(analysis: &'a Analysis) -> impl Serialize + 'a {
    document(analysis, None)
}

pub fn write_all(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    write_sealed(&document(analysis, Some(&analysis.data.records)), out)
}
