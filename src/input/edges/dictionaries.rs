//! The edge lists of networkx, where a link's attributes follow its ends: `a b {'weight': 4}`.

use super::delays::next_row;
use crate::base::{Result, quoted};
use crate::input::rows::{Records, Rows};
use crate::input::table::TableFile;

pub fn read(mut table: TableFile) -> Result<Records> {
    let mut records = Records::new(&table.head().path, &["from", "to"]);
    let separator = table.head().separator.map(char::from).map(String::from).unwrap_or_default();
    while next_row(&mut table)? {
        let cells = table.cells();
        let text = cells.get(2..).unwrap_or_default().join(&separator);
        let refusal =
            || table.error(format!("{} is not a dictionary such as {{'weight': 4}}", quoted(&text)));
        let ends = ["from", "to"].into_iter().zip(cells).map(|(end, name)| (end.into(), name.into()));
        records.push(table.line(), entries(&text).ok_or_else(refusal)?.into_iter().chain(ends))?;
    }
    Ok(records)
}

fn entries(text: &str) -> Option<Vec<(String, String)>> {
    let inner = if text.is_empty() { text } else { text.strip_prefix('{')?.strip_suffix('}')? };
    let entry = |text: &str| match split(text, ':')?[..] {
        [key, value] => Some((plain(key), plain(value))),
        _ => None,
    };
    split(inner, ',')?.into_iter().filter(|text| !text.trim().is_empty()).map(entry).collect()
}

/// Splits outside quotes and brackets. None if those do not close.
fn split(text: &str, separator: char) -> Option<Vec<&str>> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let pieces = Vec::from_iter(text.split(|c| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '\'' | '"') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, _) => return c == separator && depth == 0,
        }
        false
    }));
    (depth == 0 && quote.is_none()).then_some(pieces)
}

/// Without its quotes, or the type that NumPy writes round a number: `np.float64(4.5)`.
fn plain(value: &str) -> String {
    let value = value.trim();
    let typed = value.strip_prefix("np.").and_then(|rest| rest.strip_suffix(')')?.split_once('('));
    typed.map_or(value, |(_, number)| number).trim_matches(['\'', '"']).into()
}
