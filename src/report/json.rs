//! JSON: the summaries for standard output, and `results.json`, which adds the records.

use std::io::{self, Write};

use serde::Serialize;

use crate::experiment::{Record, Results, Summary};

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
    serde_json::to_writer(&mut *out, &Document { head, results, records: Some(&head.records) })?;
    writeln!(out)
}
