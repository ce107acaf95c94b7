//! A plot leaves the page behind when it goes into a paper, so it carries its own warnings.

use std::collections::{BTreeSet, HashMap};

use super::draw::canvas::Canvas;
use crate::experiment::{Row, Summary};

pub struct Doubts {
    /// The kinds of reason not to trust a row.
    by_row: HashMap<Row, Vec<&'static str>>,
    is_partial: bool,
}

impl Doubts {
    pub fn of(summaries: &[Summary], is_partial: bool) -> Self {
        let kinds = |summary: &Summary| {
            let failed = (summary.violations > 0).then_some("failed");
            (summary.row.clone(), summary.marks.iter().map(|mark| mark.kind).chain(failed).collect())
        };
        Self { by_row: summaries.iter().map(kinds).collect(), is_partial }
    }

    fn kinds<'a>(&self, rows: impl IntoIterator<Item = &'a Row>) -> BTreeSet<&'static str> {
        rows.into_iter().filter_map(|row| self.by_row.get(row)).flatten().copied().collect()
    }

    /// The name of what shows these rows, with a sign if any is in doubt.
    pub(super) fn label<'a>(&self, name: &str, rows: impl IntoIterator<Item = &'a Row>) -> String {
        if self.kinds(rows).is_empty() { name.into() } else { format!("{name} !") }
    }

    /// Explains the sign.
    pub(super) fn remark<'a>(&self, canvas: &mut Canvas, rows: impl IntoIterator<Item = &'a Row>) {
        let kinds = Vec::from_iter(self.kinds(rows));
        if !kinds.is_empty() {
            canvas.remark(&format!("! has values not to be trusted: {}.", kinds.join(", ")));
        }
        if self.is_partial {
            canvas.remark("Partial: not all trials were run.");
        }
    }
}
