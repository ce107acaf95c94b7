//! Reads a log of requests, and deals its rows out to processes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::columns::{Column, ColumnMap, Columns};
use super::moments::{Kind, Moment};
use super::stretch::Stretch;
use crate::base::{Error, Nanos, Result, limits, quoted, time};
use crate::input::table::{Decimals, Dialect, NameList, TableFile, digits_lost};
use crate::model::{Recorded, Trace, checkpoints};
use crate::protocol::ProcessId;

const OUT_OF_MEMORY: &str = "the system refuses the memory for so many rows; split the file";

#[derive(Clone, Copy)]
struct Row {
    at: i64,
    hold: Nanos,
    group: u32,
    process: u32,
}

pub struct Log {
    path: PathBuf,
    /// In order of time, and not empty.
    rows: Vec<Row>,
    has_holds: bool,
    /// Sorted, so that the order of the rows does not matter. Empty if the file has no such column.
    groups: Vec<String>,
    pub processes: Vec<String>,
    /// Where each process is first named.
    process_lines: HashMap<String, u64>,
    pub notes: Vec<String>,
}

struct Reading {
    columns: Columns,
    decimals: Decimals,
    kind: Option<Kind>,
    /// Why the first row's time is too coarse to replay, as long as every row's is. Among exact
    /// times, a bare date or a short number is only a round one.
    coarse: Option<Error>,
    groups: NameList,
    processes: NameList,
}

impl Reading {
    fn row(&mut self, table: &TableFile) -> Result<Row, String> {
        let cell = |column: Column| match table.cell(column.index) {
            "" => Err(format!(
                "the cell under {} is empty; fill it in, or remove the row",
                quoted(&table.header[column.index])
            )),
            text if text.contains('\n') => {
                Err(format!("{} runs over several lines; check its quotes", quoted(text)))
            }
            text => Ok(text),
        };
        let mut number = |column: Column, field: &str| {
            let heading = &table.header[column.index];
            let text = cell(column)?;
            let dates = if field == "at" { " (a date is written as 2026-03-01 09:00:00)" } else { "" };
            let moment = Moment::number(&self.decimals.with_points(text, table.line())?, column.unit);
            moment.map_err(|cause| format!("under {}, {cause}{dates}", quoted(heading)))?.ok_or_else(|| {
                format!("{text} under {} has no unit; give at and hold one in the header ({field}_ms), in the cell ({text}ms) or with --columns '{field}={heading}:1ms'", quoted(heading))
            })
        };
        let text = cell(self.columns.at)?;
        let at = match self.columns.time_of_day {
            Some(time) => Moment::date_and_time(text, cell(time)?)?,
            None if Moment::is_date(text) => Moment::date(text)?,
            None => number(self.columns.at, "at")?,
        };
        let hold =
            self.columns.hold.map(|it| time::times(number(it, "hold")?.nanos as f64, 1)).transpose()?;
        if self.kind.is_none() || self.coarse.is_some() {
            let cause = self.coarseness(table, text, at);
            self.coarse = cause.map(|cause| self.coarse.take().unwrap_or_else(|| table.error(cause)));
        }
        if *self.kind.get_or_insert(at.kind) != at.kind {
            return Err("times are written in more than one way; use only numbers, only dates, or only dates with a zone".into());
        }
        let number = |column: Option<Column>, names: &mut NameList| {
            column.map_or(Ok(0), |it| names.number(cell(it)?, table.line()).map(|number| number as u32))
        };
        let group = number(self.columns.group, &mut self.groups)?;
        let process = number(self.columns.process, &mut self.processes)?;
        Ok(Row { at: at.nanos, hold: hold.unwrap_or(0), group, process })
    }

    /// Refuses what only the whole file shows. The times are in order.
    fn finish(
        &mut self,
        path: &Path,
        table: &TableFile,
        times: impl Iterator<Item = Moment> + Clone,
    ) -> Result<()> {
        self.decimals.finish(path)?;
        self.coarse.take().map_or(Ok(()), Err)?;
        // Some programs write 00:00:00 after a bare date.
        if times.clone().all(Moment::is_midnight) && times.clone().zip(times.skip(1)).any(|(a, b)| a == b) {
            return Err(Error::in_file(path, self.no_time_of_day(table)));
        }
        Ok(())
    }

    fn coarseness(&self, table: &TableFile, text: &str, at: Moment) -> Option<String> {
        if at.is_rounded(text) {
            return Some(digits_lost(text));
        }
        let is_bare_date = at.is_midnight() && self.columns.time_of_day.is_none() && !text.contains(':');
        is_bare_date.then(|| self.no_time_of_day(table))
    }

    fn no_time_of_day(&self, table: &TableFile) -> String {
        let date = &table.header[self.columns.at.index];
        let is_time = |heading: &&String| *heading != date && heading.to_lowercase().contains("time");
        let time = table.header.iter().find(is_time).map_or("TIME", String::as_str);
        let (date, example) = (quoted(date), quoted(&format!("at={date}+{time}")));
        let advice = format!("join the column that has it in --columns, as in {example}");
        format!(
            "the dates under {date} have no time of day, so every request would come at midnight; {advice}"
        )
    }
}

impl Log {
    pub fn read(path: &Path, map: &ColumnMap, stretch: Stretch) -> Result<Self> {
        let mut table =
            TableFile::open(path, Dialect { typed: false, is_header: &|cells| map.is_header(cells) })?;
        if table.header.is_empty() && !table.advance()? {
            let cause = "the file is empty; a trace has a header such as at_ms,group,hold_ms";
            return Err(Error::in_file(path, cause));
        }
        let columns =
            if table.header.is_empty() { map.locate(&table.cells()) } else { map.locate(&table.header) };
        let mut reading = Reading {
            columns: columns.map_err(|cause| table.error(cause))?,
            decimals: table.decimals(),
            kind: None,
            coarse: None,
            groups: NameList::new("groups", limits::GROUPS),
            processes: NameList::new("processes", limits::PROCESSES),
        };
        let mut rows = Vec::new();
        while table.advance()? {
            if rows.len() == limits::TRACE_ROWS {
                let cause = format!("there are more rows than the limit of {}; split the file", rows.len());
                return Err(table.error(cause));
            }
            rows.try_reserve(1).map_err(|_| table.error(OUT_OF_MEMORY))?;
            rows.push(reading.row(&table).map_err(|cause| table.error(cause))?);
        }
        let Some(kind) = reading.kind else {
            return Err(Error::in_file(path, "there are no requests under the header"));
        };
        rows.sort_by_key(|row| row.at);
        let at = |row: &Row| Moment { kind, nanos: row.at };
        reading.finish(path, &table, rows.iter().map(at))?;
        let in_file = rows.len();
        let mut notes = Vec::from_iter(table.note);
        let kept = stretch.of(&rows, at, &mut notes).map_err(|cause| Error::in_file(path, cause))?;
        rows.truncate(kept.end);
        rows.drain(..kept.start);
        if rows[rows.len() - 1].at.abs_diff(rows[0].at) > limits::DURATION {
            let cause =
                "the requests span more than 10 years; check the unit of at, or cut with --from and --to";
            return Err(Error::in_file(path, cause));
        }
        let mut log = Self {
            path: path.to_owned(),
            has_holds: reading.columns.hold.is_some(),
            groups: renumber(&reading.groups.names, &mut rows, |row| &mut row.group),
            processes: renumber(&reading.processes.names, &mut rows, |row| &mut row.process),
            process_lines: reading.processes.names.into_iter().zip(reading.processes.lines).collect(),
            rows,
            notes,
        };
        log.notes.push(log.describe(in_file));
        Ok(log)
    }

    pub fn span(&self) -> Nanos {
        self.since_first(&self.rows[self.rows.len() - 1])
    }

    fn since_first(&self, row: &Row) -> Nanos {
        row.at.abs_diff(self.rows[0].at)
    }

    fn describe(&self, in_file: usize) -> String {
        let kept =
            if in_file == self.rows.len() { String::new() } else { format!(" of the file's {in_file}") };
        let span = time::rounded(self.span() as f64);
        let groups = if self.groups.is_empty() {
            "; groups come from --choice".into()
        } else {
            format!(" for {} groups", self.groups.len())
        };
        let holds = if self.has_holds { "" } else { "; holds come from --hold" };
        format!("{}{kept} requests over {span}{groups}{holds}", self.rows.len())
    }

    pub fn hash_into(&self, hash: &mut Xxh3) {
        hash.update(format!("{:?}{:?}{}", self.groups, self.processes, self.has_holds).as_bytes());
        for row in &self.rows {
            let numbers =
                [self.since_first(row), row.hold, u64::from(row.group) << 32 | u64::from(row.process)];
            hash.update(numbers.map(u64::to_le_bytes).as_flattened());
        }
    }

    /// `place` finds a name among the `n` sites; `advice` says what to do if it cannot. Without
    /// names, they take the requests in turn. Arrivals come `load` times as fast as in the log.
    pub fn deal(
        &self,
        n: usize,
        load: f64,
        place: impl Fn(&str) -> Option<ProcessId>,
        advice: &str,
    ) -> Result<Trace> {
        let strangers = self.processes.iter().filter(|name| place(name).is_none());
        if let Some((line, name)) = strangers.map(|name| (self.process_lines[name], name)).min() {
            let cause = format!("the process {} is not in the topology; {advice}", quoted(name));
            return Err(Error::at_line(&self.path, line, cause));
        }
        let places: Vec<ProcessId> = self.processes.iter().filter_map(|name| place(name)).collect();
        let scaled = |at: Nanos| if load == 1.0 { at } else { (at as f64 / load) as Nanos };
        let arrival = |row| scaled(self.since_first(row));
        let mut by_stream = vec![Vec::new(); n];
        for (turn, row) in self.rows.iter().enumerate() {
            let process = places.get(row.process as usize).copied().unwrap_or(turn % n);
            by_stream[process].try_reserve(1).map_err(|_| Error::in_file(&self.path, OUT_OF_MEMORY))?;
            let at = arrival(row);
            by_stream[process].push(Recorded { at, hold: row.hold, group: row.group });
        }
        let holds = self.rows.iter().map(|row| row.hold as f64);
        let mean_hold = self.has_holds.then(|| holds.sum::<f64>() / self.rows.len() as f64);
        let checkpoints = checkpoints(self.rows.len(), |index| arrival(&self.rows[index]));
        Ok(Trace { by_stream, group_names: self.groups.clone(), mean_hold, checkpoints })
    }
}

/// Sorts the names that the rows still use, and numbers them in that order.
fn renumber(names: &[String], rows: &mut [Row], field: fn(&mut Row) -> &mut u32) -> Vec<String> {
    if names.is_empty() {
        return Vec::new();
    }
    let mut numbers: Vec<Option<u32>> = vec![None; names.len()];
    rows.iter_mut().for_each(|row| numbers[*field(row) as usize] = Some(0));
    let mut used: Vec<(String, usize)> =
        names.iter().cloned().zip(0..).filter(|(_, old)| numbers[*old].is_some()).collect();
    used.sort_by_cached_key(|(name, _)| (name.parse::<u64>().ok(), name.clone()));
    for (new, (_, old)) in (0..).zip(&used) {
        numbers[*old] = Some(new);
    }
    rows.iter_mut().map(field).for_each(|number| *number = numbers[*number as usize].unwrap_or_default());
    used.into_iter().map(|(name, _)| name).collect()
}
