//! A row of results as the columns of `results.csv`.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

/// The JSON keys, joined by `_` where they nest. A `mean` has its measure's name.
pub fn columns(row: &impl Serialize) -> IndexMap<String, Value> {
    let mut cells = IndexMap::new();
    flatten("", serde_json::to_value(row).expect("results are plain data"), &mut cells);
    cells
}

fn flatten(name: &str, value: Value, cells: &mut IndexMap<String, Value>) {
    let Value::Object(fields) = value else {
        cells.insert(name.into(), value);
        return;
    };
    for (key, value) in fields {
        match (name, key.as_str()) {
            ("" | "scenario", _) => flatten(&key, value, cells),
            (_, "mean") => flatten(name, value, cells),
            _ => flatten(&format!("{name}_{key}"), value, cells),
        }
    }
}
