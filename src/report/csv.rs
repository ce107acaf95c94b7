//! CSV: a row for each summary, or for each passage.

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

use crate::analysis::{Analysis, columns};
use crate::base::printable;
use crate::store::{Passages, Record};

/// Keeps a spreadsheet from taking a user's text for a formula, and a terminal for a command.
pub fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}

pub fn write_rows(rows: impl IntoIterator<Item = impl Serialize>, out: &mut dyn Write) -> io::Result<()> {
    let rows = Vec::from_iter(rows.into_iter().map(|row| columns(&row)));
    let names: IndexSet<&String> = rows.iter().flat_map(IndexMap::keys).collect();
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(names.iter().map(|name| as_text(name)))?;
    for row in &rows {
        writer.write_record(names.iter().map(|name| row.get(*name).map(cell).unwrap_or_default()))?;
    }
    writer.flush()
}

pub fn write_summaries(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    write_rows(analysis.summaries(), out)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            let texts: Vec<&str> =
                items.iter().filter_map(|item| item.get("kind").unwrap_or(item).as_str()).collect();
            as_text(&texts.join("; "))
        }
        Value::String(text) => as_text(text),
        Value::Null => String::new(),
        plain => plain.to_string(),
    }
}

pub fn write_passages(trials: &[(&Record, &Passages)], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Name<'a> {
        Own(&'a str),
        Number(usize),
    }
    fn name(names: &[String], number: usize) -> Name<'_> {
        names.get(number).map_or(Name::Number(number), |name| Name::Own(name))
    }
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(
        "topology algorithm trial process group request_ns enter_ns exit_ns start_ns".split(' '),
    )?;
    for (Record { key, trial, names, .. }, passages) in trials {
        let (topology, algorithm) = (as_text(&key.scenario.topology()), as_text(&key.algorithm));
        let [processes, groups] =
            [&names.processes, &names.groups].map(|all| Vec::from_iter(all.iter().map(|it| as_text(it))));
        passages.for_each(|it| {
            let who = (name(&processes, it.process), name(&groups, it.group as usize));
            Ok(writer.serialize((
                &topology,
                &algorithm,
                trial,
                who,
                (it.request_ns, it.enter_ns, it.exit_ns, it.start_ns),
            ))?)
        })?;
    }
    writer.flush()
}
