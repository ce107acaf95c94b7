//! What goes to standard output.

use std::io::{self, Write};

use super::layout::Markup;
use super::{csv, json, sweep_tables, tables};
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
}

pub fn write(format: Format, analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let blocks = if analysis.data.header.sweep.is_some() { sweep_tables::of } else { tables::of };
    match format {
        Format::Table => Markup::Text.write(&blocks(analysis), out),
        Format::Markdown => Markup::Markdown.write(&blocks(analysis), out),
        Format::Json => json::write_summaries(analysis, out),
        Format::Csv => csv::write_summaries(analysis, out),
    }
}
