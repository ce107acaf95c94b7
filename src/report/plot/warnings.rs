//! A plot leaves the page behind when it goes into a paper, so it carries its own warnings.

use std::collections::BTreeSet;

use crate::analysis::Row;
use crate::report::draw::canvas::{Canvas, series};

/// The kinds of reason not to trust these rows.
pub fn kinds<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Vec<&'static str> {
    let of = |row: &'a Row| row.summary.warnings().map(|(kind, _)| kind);
    BTreeSet::from_iter(rows.into_iter().flat_map(of)).into_iter().collect()
}

/// The name of what shows these rows, with a sign if any is in doubt.
pub fn label<'a>(name: &str, rows: impl IntoIterator<Item = &'a Row<'a>>) -> String {
    if kinds(rows).is_empty() { name.into() } else { format!("{name} !") }
}

pub const SIGN: &str = "! has values";
pub const RINGS: &str = "Ringed points are";

/// Explains the sign, or the rings. Each row comes with the owner of the series that shows it.
pub fn remark<'a>(
    canvas: &mut Canvas,
    what: &str,
    is_partial: bool,
    rows: impl Iterator<Item = (Option<&'a str>, &'a Row<'a>)>,
) {
    let (owners, rows): (BTreeSet<_>, Vec<_>) = rows.filter(|(_, row)| !kinds([*row]).is_empty()).unzip();
    if !rows.is_empty() {
        let owners = owners.into_iter().collect::<Option<Vec<_>>>().map(|owners| owners.join(","));
        let text = format!("{what} not to be trusted: {}.", kinds(rows).join(", "));
        canvas.group(series(owners.as_deref(), &[]).set("class", "remark"), |canvas| canvas.remark(&text));
    }
    if is_partial {
        canvas.remark("Partial: not all trials were run.");
    }
}
