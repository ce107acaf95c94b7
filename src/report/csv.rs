//! CSV: a row for each summary, or for each passage.

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::analysis::Analysis;
use crate::base::printable;
use crate::store::Record;

/// Keeps a spreadsheet from taking a user's text for a formula, and a terminal for a command.
pub fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}

/// The columns are the JSON keys, joined by `_` where they nest. A `mean` has its measure's name.
pub fn write_summaries(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = Vec::new();
    for summary in analysis.summaries() {
        let mut cells = IndexMap::new();
        flatten("", &serde_json::to_value(summary)?, &mut cells);
        rows.push(cells);
    }
    let columns: IndexSet<&String> = rows.iter().flat_map(IndexMap::keys).collect();
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns.iter().map(|name| as_text(name)))?;
    for row in &rows {
        writer.write_record(columns.iter().map(|name| row.get(*name).map_or("", String::as_str)))?;
    }
    writer.flush()
}

fn flatten(name: &str, value: &Value, cells: &mut IndexMap<String, String>) {
    let cell = match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                match (name, key.as_str()) {
                    ("" | "scenario", _) => flatten(key, value, cells),
                    (_, "mean") => flatten(name, value, cells),
                    _ => flatten(&format!("{name}_{key}"), value, cells),
                }
            }
            return;
        }
        Value::Array(items) => {
            let texts: Vec<&str> =
                items.iter().filter_map(|item| item.get("kind").unwrap_or(item).as_str()).collect();
            as_text(&texts.join("; "))
        }
        Value::String(text) => as_text(text),
        Value::Null => String::new(),
        plain => plain.to_string(),
    };
    cells.insert(name.into(), cell);
}

pub fn write_passages(records: &[Record], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(
        "topology algorithm trial process group request_ns enter_ns exit_ns start_ns".split(' '),
    )?;
    for Record { key, trial, names, passages, .. } in records {
        let (topology, algorithm) = (as_text(&key.scenario.topology()), as_text(&key.algorithm));
        for passage in passages {
            let (process, group) = (names.process(passage.process), names.group(passage.group));
            let times = (passage.request_ns, passage.enter_ns, passage.exit_ns, passage.start_ns);
            writer.serialize((&topology, &algorithm, trial, as_text(&process), as_text(&group), times))?;
        }
    }
    writer.flush()
}
