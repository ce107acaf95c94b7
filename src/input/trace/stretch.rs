//! The stretch of a log that `--from` and `--to` keep.

use std::ops::Range;

use jiff::Timestamp;

use super::moments::{Kind, Moment};

/// `--from` and `--to`. A plain time counts on the log's own clock, or from its first date.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub from: Option<Moment>,
    pub to: Option<Moment>,
}

/// The times of a log's first and last requests.
struct Span {
    first: Moment,
    last: Moment,
}

impl Stretch {
    /// The rows to keep. They are in order of time, and there is at least one.
    pub(super) fn of<Row>(
        self,
        rows: &[Row],
        at: impl Fn(&Row) -> Moment,
        notes: &mut Vec<String>,
    ) -> Result<Range<usize>, String> {
        let span = Span { first: at(&rows[0]), last: at(&rows[rows.len() - 1]) };
        let mut index = |option: &str, bound: Option<Moment>, uncut: usize| {
            let Some(bound) = bound else { return Ok(uncut) };
            let time = span.place(bound).map_err(|cause| format!("{option} {cause}"))?;
            let index = rows.partition_point(|row| at(row).nanos < time);
            if bound.is_dated() && (bound.kind == Kind::Date) != (span.first.kind == Kind::Date) {
                notes.push(format!("{option} compares a Unix time with a date, which is taken as UTC"));
            }
            if index == uncut && bound.nanos != 0 {
                notes.push(format!("{option} cuts nothing; {span}"));
            }
            Ok::<_, String>(index)
        };
        let kept = index("--from", self.from, 0)?..index("--to", self.to, rows.len())?;
        if kept.is_empty() {
            return Err(format!("no request lies between --from and --to; {span}"));
        }
        Ok(kept)
    }
}

impl Span {
    /// Where the bound lies on the log's clock.
    fn place(&self, bound: Moment) -> Result<i64, String> {
        match (bound.kind, self.first.kind) {
            _ if !bound.is_dated() => Ok(self.origin().saturating_add(bound.nanos)),
            _ if !self.last.is_dated() => {
                Err(format!("is a date or a Unix time, and the log has neither; give a plain time: {self}"))
            }
            (Kind::Date, Kind::ZonedDate) | (Kind::ZonedDate, Kind::Date) => {
                Err("needs a zone if the log's dates have one, and otherwise must have none".into())
            }
            _ => Ok(bound.nanos),
        }
    }

    /// What a plain time counts from.
    fn origin(&self) -> i64 {
        if self.first.is_dated() { self.first.nanos } else { 0 }
    }
}

impl std::fmt::Display for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [first, last] = [self.first, self.last]
            .map(|time| (i128::from(time.nanos) - i128::from(self.origin())) as f64 / 1e9);
        write!(f, "the log runs from {first}s to {last}s")?;
        match Timestamp::from_nanosecond(self.first.nanos.into()) {
            Ok(start) if self.first.is_dated() => {
                let zone = if self.first.kind == Kind::Date { "" } else { " UTC" };
                write!(f, ", counted from {}{zone}", start.strftime("%F %T%.f"))
            }
            _ => Ok(()),
        }
    }
}
