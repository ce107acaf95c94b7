//! A plot leaves the page behind when it goes into a paper, so it carries its own warnings.

use std::collections::BTreeSet;

use super::draw::canvas::Canvas;
use crate::analysis::Row;

/// The kinds of reason not to trust these rows.
fn kinds<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> BTreeSet<&'static str> {
    let of = |row: &'a Row| {
        row.summary.marks.iter().map(|mark| mark.kind).chain((row.summary.violations > 0).then_some("failed"))
    };
    rows.into_iter().flat_map(of).collect()
}

/// The name of what shows these rows, with a sign if any is in doubt.
pub fn label<'a>(name: &str, rows: impl IntoIterator<Item = &'a Row<'a>>) -> String {
    if kinds(rows).is_empty() { name.into() } else { format!("{name} !") }
}

/// Explains the sign.
pub fn remark<'a>(canvas: &mut Canvas, is_partial: bool, rows: impl IntoIterator<Item = &'a Row<'a>>) {
    let kinds = Vec::from_iter(kinds(rows));
    if !kinds.is_empty() {
        canvas.remark(&format!("! has values not to be trusted: {}.", kinds.join(", ")));
    }
    if is_partial {
        canvas.remark("Partial: not all trials were run.");
    }
}
