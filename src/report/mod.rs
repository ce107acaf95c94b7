//! Results as documents: a file for each format.

pub mod check;
mod csv;
mod hdr;
mod html;
mod journal;
mod json;
mod layout;
mod load;
mod plot;
mod save;
mod scene;
mod sweep_tables;
mod tables;

use std::io::{self, Write};

use crate::experiment::{Results, Summary};
pub use journal::Journal;
pub use layout::{Block, Grid, Style};
pub use load::{Saved, load};
pub use save::Destination;
pub use sweep_tables::claims;
pub use tables::notes;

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
    let blocks = if results.sweep.is_some() { sweep_tables::of } else { tables::of };
    match format {
        Format::Table => Style::Text.write(&blocks(results, summaries), out),
        Format::Markdown => Style::Markdown.write(&blocks(results, summaries), out),
        Format::Json => json::write_summaries(results, summaries, out),
        Format::Csv => csv::write_summaries(summaries, out),
    }
}
