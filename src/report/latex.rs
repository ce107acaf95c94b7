//! Tables for a paper, in booktabs' style. Headings and paragraphs become comments.

use std::io::{self, Write};

use super::layout::{Block, TextTable};
use crate::base::printable;

pub fn write(blocks: &[Block], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r"% This needs \usepackage{{booktabs}}.")?;
    for block in blocks {
        match block {
            Block::Heading(text) | Block::Paragraph(text) => writeln!(out, "% {}", printable(text))?,
            Block::Table(table) => write_table(table, out)?,
        }
    }
    Ok(())
}

fn write_table(TextTable { header, rows, text_columns }: &TextTable, out: &mut dyn Write) -> io::Result<()> {
    let line = |cells: &[String], texts: usize| {
        let cell =
            |(column, text): (usize, &String)| if column < texts { escape(text) } else { number(text) };
        Vec::from_iter(cells.iter().enumerate().map(cell)).join(" & ")
    };
    let alignment = String::from_iter((0..header.len()).map(|at| if at < *text_columns { 'l' } else { 'r' }));
    writeln!(out, "\n\\begin{{tabular}}{{{alignment}}}\n\\toprule")?;
    writeln!(out, "{} \\\\\n\\midrule", line(header, header.len()))?;
    rows.iter().try_for_each(|row| writeln!(out, r"{} \\", line(row, *text_columns)))?;
    writeln!(out, "\\bottomrule\n\\end{{tabular}}\n")
}

/// A winner is set in bold, and a time as in print.
fn number(cell: &str) -> String {
    let is_figure = |text: &str| text.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
    if let Some(best) = cell.strip_prefix('*').filter(|rest| is_figure(rest)) {
        return format!(r"\textbf{{{}}}", number(best));
    }
    let word = |word: &str| match word.strip_suffix("us").filter(|digits| digits.parse::<f64>().is_ok()) {
        Some(digits) => format!(r"{digits}$\mu$s"),
        None => word
            .strip_prefix('-')
            .filter(|rest| is_figure(rest))
            .map_or(escape(word), |it| format!("$-${}", escape(it))),
    };
    Vec::from_iter(cell.split(' ').map(word)).join(" ")
}

/// Users' text stays text. After `\\` or a rule, a bare `[`, `(` or `*` would be taken for an option.
fn escape(text: &str) -> String {
    let spelled = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!(r"\{c}"),
        '[' | '(' | '*' | '`' => format!("{{{c}}}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '±' => r"$\pm$".into(),
        c => c.into(),
    };
    printable(text).chars().map(spelled).collect::<String>().replace("--", "-{}-{}")
}
