//! Results as documents: a file for each format.

pub mod check;
mod csv;
mod hdr;
mod html;
mod json;
mod layout;
mod plot;
mod save;
mod scene;
mod tables;

use std::io::{self, Write};

use crate::experiment::{Results, Summary};
pub use layout::{Block, Grid, Style};
pub use save::Destination;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    Json,
    Csv,
    Markdown,
}

pub fn write(
    format: Format,
    results: &Results,
    summaries: &[Summary],
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Table => Style::Text.write(&tables::of(results, summaries), out),
        Format::Markdown => Style::Markdown.write(&tables::of(results, summaries), out),
        Format::Json => json::write_summaries(results, summaries, out),
        Format::Csv => csv::write_summaries(summaries, out),
    }
}
