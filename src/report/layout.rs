//! Headings, tables and paragraphs, laid out for a terminal or as Markdown.

use std::io::{self, Write};

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, Width, presets};

use crate::base::printable;

const COLUMNS: usize = 100;
const WIDEST_UNBROKEN: usize = 24;

pub enum Block {
    Heading(String),
    Paragraph(String),
    Table(TextTable),
}

pub struct TextTable {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns after these hold numbers, and are set to the right.
    pub text_columns: usize,
}

impl TextTable {
    pub fn new(header: &[&str], text_columns: usize, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let header = header.iter().map(|name| name.to_string()).collect();
        Self { header, rows: rows.into_iter().collect(), text_columns }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Text,
    Markdown,
}

impl Markup {
    pub fn write(self, blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
        for (index, block) in blocks.iter().enumerate() {
            let runs_on = index > 0
                && matches!(
                    (&blocks[index - 1], block),
                    (Block::Heading(_) | Block::Paragraph(_), Block::Paragraph(_))
                );
            if index > 0 && !(runs_on && self == Self::Text) {
                writeln!(out)?;
            }
            match (block, self) {
                (Block::Table(grid), _) => writeln!(out, "{}", self.table(grid).trim_fmt())?,
                (Block::Heading(text), Self::Markdown) => writeln!(out, "## {}", self.escape(text))?,
                (Block::Paragraph(text), Self::Markdown) => writeln!(out, "{}", self.escape(text))?,
                (Block::Heading(text) | Block::Paragraph(text), Self::Text) => {
                    let wrapping = textwrap::Options::new(COLUMNS)
                        .subsequent_indent("  ")
                        .word_splitter(textwrap::WordSplitter::NoHyphenation);
                    writeln!(out, "{}", textwrap::fill(&self.escape(text), wrapping))?;
                }
            }
        }
        Ok(())
    }

    /// Users' text stays text: in Markdown it makes no markup, link or formula.
    fn escape(self, text: &str) -> String {
        let mut escaped = String::new();
        for c in printable(text).chars() {
            if self == Self::Markdown && "\\`*_[]<>|&#~$@".contains(c) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        if self == Self::Markdown {
            escaped.replace("://", "\\://").replace("www.", "www\\.")
        } else {
            escaped
        }
    }

    fn table(self, grid: &TextTable) -> Table {
        let escaped = |cells: &Vec<String>| cells.iter().map(|cell| self.escape(cell)).collect::<Vec<_>>();
        let mut table = Table::new();
        table.set_header(escaped(&grid.header)).add_rows(grid.rows.iter().map(escaped));
        match self {
            Self::Markdown => table.load_style(presets::ASCII_MARKDOWN),
            Self::Text => table
                .load_style(presets::NOTHING)
                .set_content_arrangement(ContentArrangement::Dynamic)
                .set_width(COLUMNS as u16),
        };
        for (index, column) in table.column_iter_mut().enumerate() {
            if index >= grid.text_columns {
                column.set_cell_alignment(CellAlignment::Right);
            }
            if self == Self::Text {
                column.set_padding((if index == 0 { 0 } else { 2 }, 0));
                // A heading or a sentence can take two lines, but not a name or a figure.
                let cells = grid.rows.iter().map(|row| textwrap::core::display_width(&row[index]));
                let widest = cells
                    .max()
                    .filter(|it| *it <= WIDEST_UNBROKEN && (index == 0 || index >= grid.text_columns));
                let least = widest.map(|widest| Width::Fixed(widest as u16 + column.padding_width()));
                least.map(|least| column.set_constraint(ColumnConstraint::LowerBoundary(least)));
            }
        }
        table
    }
}
