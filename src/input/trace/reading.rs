//! From the cells of a log's row to a request.

use jiff::tz::Offset;

use super::bad_rows::{Asked, BadCell};
use super::columns::Column;
use super::dates::is_date;
use super::filter::Condition;
use super::moments::{Kind, Moment};
use crate::base::{Error, Nanos, Result, limits, quoted, time};
use crate::input::cells::{Decimals, digits_lost};
use crate::input::names::NameList;
use crate::input::rows::Rows;

#[derive(Clone, Copy)]
pub struct Row {
    pub at: i64,
    pub hold: Nanos,
    pub group: u32,
    pub process: u32,
}

/// Why a row gives no request.
pub enum Skip {
    Unwanted,
    /// With the row's time, if that can be read.
    Bad(BadCell, Option<i64>),
    /// The file cannot be read as it is, with this row or without.
    Fatal(String),
}

impl From<String> for Skip {
    fn from(cause: String) -> Self {
        Self::Fatal(cause)
    }
}

pub struct Reading<'a> {
    pub asked: Asked<'a>,
    conditions: Vec<(usize, &'a Condition)>,
    decimals: Decimals,
    /// That of the first request.
    pub kind: Option<Kind>,
    /// The offset from UTC, as long as all dates have the same.
    pub offset: Option<Offset>,
    /// Why the first row's time is too coarse to replay, as long as every row's is. Among exact
    /// times, a bare date or a short number is only a round one.
    coarse: Option<Error>,
    pub groups: NameList,
    pub processes: NameList,
}

impl<'a> Reading<'a> {
    pub fn new(asked: Asked<'a>, rows: &mut dyn Rows) -> Result<Self> {
        let conditions = asked.filter.locate(asked.head).map_err(|cause| rows.error(cause))?;
        rows.select(&Vec::from_iter(asked.columns.indexes().chain(conditions.iter().map(|it| it.0))));
        Ok(Self {
            decimals: asked.head.decimals(),
            asked,
            conditions,
            kind: None,
            offset: None,
            coarse: None,
            groups: NameList::new("groups", limits::GROUPS),
            processes: NameList::new("processes", limits::PROCESSES),
        })
    }

    pub fn row(&mut self, rows: &dyn Rows) -> Result<Row, Skip> {
        for (column, condition) in &self.conditions {
            let cell = rows.cell(*column);
            match condition.holds(cell, rows.line(), &mut self.decimals) {
                Ok(true) => {}
                Ok(false) => return Err(Skip::Unwanted),
                Err(cause) if cell.contains(|c: char| c.is_ascii_digit()) => return Err(cause.into()),
                Err(cause) => return Err(bad(rows, *column, cause)),
            }
        }
        let time = self.moment(rows, self.asked.columns.clock);
        let at = time.as_ref().ok().map(|time| time.nanos);
        if let Some((column, cause)) = rows.spreadsheet_error() {
            return Err(Skip::Bad(BadCell::new(column, rows.cell(column), cause), at));
        }
        self.request(rows, time?).map_err(|skip| match skip {
            Skip::Bad(cell, _) => Skip::Bad(cell, at),
            other => other,
        })
    }

    fn request(&mut self, rows: &dyn Rows, time: Moment) -> Result<Row, Skip> {
        let columns = &self.asked.columns;
        let (clock, length, names) = (columns.clock, columns.length, [columns.group, columns.process]);
        let hold = length.map_or(Ok(0), |column| self.hold(rows, column, time))?;
        let [group, process] = names.map(|column| column.map(|it| self.cell(rows, it.index)).transpose());
        let (group, process) = (group?, process?);
        if self.kind.is_none() || self.coarse.is_some() {
            let cause = self.coarseness(rows.cell(clock.index), time);
            self.coarse = cause.map(|cause| self.coarse.take().unwrap_or_else(|| rows.error(cause)));
        }
        if self.kind.is_none() {
            (self.kind, self.offset) = (Some(time.kind), Some(time.offset));
        }
        self.offset.take_if(|offset| *offset != time.offset);
        is_alike(self.kind, time)?;
        let number = |name: Option<&str>, names: &mut NameList| {
            name.map_or(Ok(0), |name| names.number(name, rows.line()).map(|number| number as u32))
        };
        let at = if clock.field == "end" { time.nanos.saturating_sub_unsigned(hold) } else { time.nanos };
        let (group, process) = (number(group, &mut self.groups)?, number(process, &mut self.processes)?);
        Ok(Row { at, hold, group, process })
    }

    fn hold(&mut self, rows: &dyn Rows, column: Column, start: Moment) -> Result<Nanos, Skip> {
        let (time, text) = (self.moment(rows, column)?, rows.cell(column.index));
        let is_end = column.field == "end";
        if is_end {
            is_alike(Some(start.kind), time)?;
        }
        let nanos = if is_end { time.nanos.saturating_sub(start.nanos) } else { time.nanos };
        time::times(nanos as f64, 1).map_err(|cause| {
            let cause =
                if is_end { format!("from the start to the end {}: {cause}", quoted(text)) } else { cause };
            let mut cell = BadCell::new(column.index, text, cause);
            // A good row may end at the same time, unless that only marks a row as unfinished.
            cell.test.take_if(|_| is_end && time.nanos > 0);
            if !is_end && text.parse::<f64>().is_ok_and(|number| number < 0.0) {
                cell.test = Some(">=0".into());
            }
            Skip::Bad(cell, None)
        })
    }

    fn cell<'r>(&self, rows: &'r dyn Rows, column: usize) -> Result<&'r str, Skip> {
        match rows.cell(column) {
            "" => {
                Err(bad(rows, column, format!("the cell under {} is empty", self.asked.head.title(column))))
            }
            text if text.contains('\n') => {
                Err(format!("{} runs over several lines; check its quotes", quoted(text)).into())
            }
            text => Ok(text),
        }
    }

    fn moment(&mut self, rows: &dyn Rows, column: Column) -> Result<Moment, Skip> {
        let (Column { field, index, unit, time_of_day }, head) = (column, self.asked.head);
        let (text, may_be_date) = (self.cell(rows, index)?, field != "hold");
        if let Some(second) = time_of_day {
            let blamed = || if Moment::date(text).is_ok() { second } else { index };
            return Moment::date_and_time(text, self.cell(rows, second)?)
                .map_err(|it| bad(rows, blamed(), it));
        }
        if may_be_date && is_date(text) {
            return Moment::date(text).map_err(|cause| bad(rows, index, cause));
        }
        match Moment::number(&self.decimals.with_points(text, rows.line())?, unit) {
            Ok(Some(moment)) => Ok(moment),
            // Digits alone, as in 20260302090000.
            Ok(None) if may_be_date && text.len() == 14 && Moment::date(text).is_ok() => {
                Ok(Moment::date(text)?)
            }
            Ok(None) => {
                let unit = Moment::unit_of_unix_time(text).filter(|_| may_be_date).unwrap_or("ms");
                let option = self.asked.map.advice_for_unit(field, index, unit, head);
                let advice =
                    format!("give it one in the header ({field}_{unit}), in the cell, or as in {option}");
                Err(format!("{text} under {} has no unit; {advice}", head.title(index)).into())
            }
            Err(cause) => {
                let dates = if may_be_date { " (a date is written as 2026-03-01 09:00:00)" } else { "" };
                Err(bad(rows, index, format!("under {}, {cause}{dates}", head.title(index))))
            }
        }
    }

    /// Refuses what only the whole file shows. The times are in order.
    pub fn finish(&mut self, times: impl Iterator<Item = Moment> + Clone) -> Result<()> {
        let path = &self.asked.head.path;
        self.decimals.finish(path)?;
        self.coarse.take().map_or(Ok(()), Err)?;
        // Some programs write 00:00:00 after a bare date.
        if times.clone().all(Moment::is_midnight) && times.clone().zip(times.skip(1)).any(|(a, b)| a == b) {
            return Err(Error::in_file(path, self.no_time_of_day()));
        }
        Ok(())
    }

    fn coarseness(&self, text: &str, at: Moment) -> Option<String> {
        if at.is_rounded(text) {
            return Some(digits_lost(text));
        }
        let has_time = self.asked.columns.clock.time_of_day.is_some() || text.contains(':');
        (at.is_midnight() && !has_time).then(|| self.no_time_of_day())
    }

    fn no_time_of_day(&self) -> String {
        let (Asked { head, map, .. }, Column { field, index, .. }) = (&self.asked, self.asked.columns.clock);
        let is_time = |it: &usize| *it != index && head.header[*it].to_lowercase().contains("time");
        let time = (0..head.header.len()).find(is_time).map_or("TIME".into(), |it| head.reference(it));
        let option = map.0.advice(&[(field, &format!("{}+{time}", head.reference(index)))]);
        let cause = format!("the dates under {} have no time of day", head.title(index));
        format!(
            "{cause}, so every request would come at midnight; join the column that has it, as in {option}"
        )
    }
}

fn bad(rows: &dyn Rows, column: usize, cause: String) -> Skip {
    Skip::Bad(BadCell::new(column, rows.cell(column), cause), None)
}

fn is_alike(kind: Option<Kind>, time: Moment) -> Result<(), String> {
    let cause =
        "times are written in more than one way; use only numbers, only dates, or only dates with a zone";
    if kind == Some(time.kind) { Ok(()) } else { Err(cause.into()) }
}
