//! JSON: the summaries for standard output, and `results.json`, which adds the records.

use std::io::{self, Write};

use serde::Serialize;

use crate::experiment::{Record, Results, Summary};

/// The last key of `results.json`. Its value covers all the text before it.
const CHECKSUM_KEY: &str = ",\"checksum\":\"";

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    head: &'a Results,
    results: &'a [Summary],
    #[serde(skip_serializing_if = "Option::is_none")]
    records: Option<&'a [Record]>,
}

pub fn write_summaries(head: &Results, results: &[Summary], out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, &Document { head, results, records: None })?;
    writeln!(out)
}

pub fn write_all(head: &Results, results: &[Summary], out: &mut dyn Write) -> io::Result<()> {
    let mut text = serde_json::to_vec(&Document { head, results, records: Some(&head.records) })?;
    text.pop();
    out.write_all(&text)?;
    writeln!(out, "{CHECKSUM_KEY}{}\"}}", checksum(&text))
}

pub fn checksum(text: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text))
}

/// False if the text ends with a checksum as it was written, and disagrees with that. A file
/// that another program has laid out anew cannot be checked.
pub fn is_intact(text: &[u8]) -> bool {
    let parts = || {
        let (rest, sum) = text.trim_ascii_end().strip_suffix(b"\"}")?.split_last_chunk::<16>()?;
        Some((rest.strip_suffix(CHECKSUM_KEY.as_bytes())?, sum))
    };
    parts().is_none_or(|(covered, sum)| checksum(covered).as_bytes() == sum)
}
