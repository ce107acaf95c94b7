//! The stretch of a log that `--from` and `--to` keep.

use std::ops::Range;

use jiff::Timestamp;
use jiff::tz::Offset;

use super::moments::{Kind, Moment};
use crate::base::SECOND;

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
    /// The offset from UTC, if all dates have the same.
    offset: Option<Offset>,
}

pub(super) struct Kept {
    pub rows: Range<usize>,
    pub times: Range<i64>,
}

impl Stretch {
    /// The rows to keep. They are in order of time, and there is at least one.
    pub(super) fn of<Row>(
        self,
        rows: &[Row],
        at: impl Fn(&Row) -> Moment,
        offset: Option<Offset>,
        notes: &mut Vec<String>,
    ) -> Result<Kept, String> {
        let span = Span { first: at(&rows[0]), last: at(&rows[rows.len() - 1]), offset };
        let mut cut = |option: &str, bound: Option<Moment>, uncut: (usize, i64)| {
            let Some(bound) = bound else { return Ok(uncut) };
            let time = span.place(bound).map_err(|cause| format!("{option} {cause}"))?;
            let index = rows.partition_point(|row| at(row).nanos < time);
            if let (Kind::Date, Kind::ZonedDate, Some(offset)) = (bound.kind, span.first.kind, offset) {
                notes.push(format!("{option} has no zone, and takes the log's, {offset}"));
            } else if bound.is_dated() && (bound.kind == Kind::Date) != (span.first.kind == Kind::Date) {
                notes.push(format!("{option} compares a Unix time with a date, which is taken as UTC"));
            }
            if index == uncut.0 && bound.nanos != 0 {
                notes.push(format!("{option} cuts nothing; {span}"));
            }
            Ok::<_, String>((index, time))
        };
        let (from, to) =
            (cut("--from", self.from, (0, i64::MIN))?, cut("--to", self.to, (rows.len(), i64::MAX))?);
        if from.0 >= to.0 {
            return Err(format!("no request lies between --from and --to; {span}"));
        }
        Ok(Kept { rows: from.0..to.0, times: from.1..to.1 })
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
            (Kind::Date, Kind::ZonedDate) => match self.offset {
                Some(offset) => Ok(bound.nanos.saturating_sub(i64::from(offset.seconds()) * SECOND as i64)),
                None => {
                    Err("needs a zone, as in 2026-03-01T00:00+01:00, since the log's dates have several"
                        .into())
                }
            },
            (Kind::ZonedDate, Kind::Date) => {
                Err("has a zone, and the log's dates have none; leave it out".into())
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
