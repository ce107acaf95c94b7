//! What goes to standard output.

use std::io::{self, Write};

use serde::Serialize;

use super::layout::{Block, Markup};
use super::{csv, json, latex, sweep_tables, tables};
use crate::analysis::Analysis;

/// The values of `--format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Format {
    Table,
    Json,
    Csv,
    Markdown,
    Latex,
}

pub fn write(format: Format, analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let blocks = if analysis.data.header.sweep.is_some() { sweep_tables::of } else { tables::of };
    write_document(format, || blocks(analysis), &json::summaries(analysis), analysis.summaries(), out)
}

/// Any command's results: blocks for a reader, a JSON document, or rows of CSV.
pub fn write_document(
    format: Format,
    blocks: impl FnOnce() -> Vec<Block>,
    document: &impl Serialize,
    rows: impl IntoIterator<Item = impl Serialize>,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Table => Markup::Text.write(&blocks(), out),
        Format::Markdown => Markup::Markdown.write(&blocks(), out),
        Format::Latex => latex::write(&blocks(), out),
        Format::Json => json::write_pretty(document, out),
        Format::Csv => csv::write_rows(rows, out),
    }
}
