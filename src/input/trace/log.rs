//! Reads a log of requests, and deals its rows out to processes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::bad_rows::{Asked, BadRow, BadRows};
use super::columns::ColumnMap;
use super::filter::Filter;
use super::moments::Moment;
use super::reading::{Reading, Row, Skip};
use super::stretch::Stretch;
use crate::base::{Error, Nanos, Result, limits, quoted, time};
use crate::input::json_lines::JsonLines;
use crate::input::rows::Rows;
use crate::input::source::{FORMATS, Format};
use crate::input::table::{Dialect, TableFile};
use crate::model::{LogClock, Recorded, Trace, checkpoints};
use crate::protocol::ProcessId;

const OUT_OF_MEMORY: &str = "the system refuses the memory for so many rows; split the file";

pub struct Log {
    path: PathBuf,
    /// In order of time, and not empty.
    rows: Vec<Row>,
    has_holds: bool,
    clock: Option<LogClock>,
    /// Sorted, so that the order of the rows does not matter. Empty if the file has no such column.
    groups: Vec<String>,
    pub processes: Vec<String>,
    /// Where each process is first named.
    process_lines: HashMap<String, u64>,
    pub notes: Vec<String>,
}

fn open(path: &Path, map: &ColumnMap, filter: &Filter) -> Result<Box<dyn Rows>> {
    let clock = map.clock_number();
    let dialect = Dialect {
        typed: false,
        is_header: &|cells| map.is_header(cells),
        is_data: &|cells| {
            let has_number = cells.iter().any(|cell| cell.parse::<f64>().is_ok());
            Some(!cells.get(clock?)?.starts_with(char::is_alphabetic) || has_number)
        },
        by_number: clock.is_some(),
    };
    Ok(match Format::of(path)? {
        Format::Table => Box::new(TableFile::open(path, dialect)?),
        Format::JsonLines => {
            Box::new(JsonLines::open(path, &Vec::from_iter(map.headings().chain(filter.headings())))?)
        }
        Format::Gml | Format::GraphMl => {
            return Err(Error::in_file(path, format!("a graph is no log; {FORMATS}")));
        }
    })
}

/// The requests, the bad rows, and the number of rows that `--where` leaves out.
fn read_rows(file: &mut dyn Rows, reading: &mut Reading) -> Result<(Vec<Row>, BadRows, usize)> {
    let (mut rows, mut bad, mut unwanted) = (Vec::new(), BadRows::default(), 0);
    while !bad.is_full() && file.advance()? {
        let stored = match reading.row(file) {
            Err(Skip::Fatal(cause)) => return Err(file.error(cause)),
            Err(Skip::Unwanted) => {
                unwanted += 1;
                continue;
            }
            Err(Skip::Bad(cell, at)) => bad.push(cell, BadRow { at, line: file.line() }),
            Ok(row) => rows.try_reserve(1).map(|()| rows.push(row)),
        };
        stored.map_err(|_| file.error(OUT_OF_MEMORY.into()))?;
        if rows.len() + bad.count > limits::TRACE_ROWS {
            let most = limits::TRACE_ROWS;
            return Err(file.error(format!("there are more rows than the limit of {most}; split the file")));
        }
    }
    Ok((rows, bad, unwanted))
}

impl Log {
    pub fn read(path: &Path, map: &ColumnMap, filter: &Filter, stretch: Stretch) -> Result<Self> {
        let mut file = open(path, map, filter)?;
        let head = &file.head().clone();
        if head.top_row().is_empty() {
            let cause = "the file is empty; a trace has a header such as at_ms,group,hold_ms";
            return Err(Error::in_file(path, cause));
        }
        let columns = map.locate(head).map_err(|cause| file.error(cause))?;
        let mut reading = Reading::new(Asked { head, map, filter, columns }, &mut *file)?;
        let (mut rows, bad, unwanted) = read_rows(&mut *file, &mut reading)?;
        if rows.is_empty() || bad.is_full() {
            bad.check(|_| true, rows.len(), &reading.asked)?;
        }
        let Some(kind) = reading.kind else {
            let cause = match unwanted {
                0 => "there are no requests under the header".into(),
                _ => format!("--where leaves out all {unwanted} rows; a row must meet every condition"),
            };
            return Err(Error::in_file(path, cause));
        };
        rows.sort_by_key(|row| row.at);
        let at = |row: &Row| Moment::new(kind, row.at);
        reading.finish(rows.iter().map(at))?;
        let in_file = rows.len() + bad.count + unwanted;
        let mut notes = Vec::from_iter(head.note.iter().map(|note| format!("{}: {note}", path.display())));
        notes.extend((unwanted > 0).then(|| format!("--where leaves out {unwanted} of {in_file} rows")));
        let kept =
            stretch.of(&rows, at, reading.offset, &mut notes).map_err(|it| Error::in_file(path, it))?;
        bad.check(|at| kept.times.contains(&at), rows.len(), &reading.asked)?;
        rows.truncate(kept.rows.end);
        rows.drain(..kept.rows.start);
        if rows[rows.len() - 1].at.abs_diff(rows[0].at) > limits::DURATION {
            let cause =
                "the requests span more than 10 years; check the unit of at, or cut with --from and --to";
            return Err(Error::in_file(path, cause));
        }
        let mut log = Self {
            clock: at(&rows[0]).clock(reading.offset),
            path: path.to_owned(),
            has_holds: reading.asked.columns.length.is_some(),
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
        let clock = self.clock.clone().filter(|_| load == 1.0);
        Ok(Trace { by_stream, group_names: self.groups.clone(), mean_hold, checkpoints, clock })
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
