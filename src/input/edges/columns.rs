//! Which column of a file of edges holds what, and what becomes of the columns that are not read.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::delays::{Delays, is_missing, may_be_delay};
use super::headings::{holds_no_delays, known_delay, known_ends, only_others, typical_beside};
use crate::base::{Law, quoted};
use crate::input::cells::Heading;
use crate::input::mapping::{Fields, Mapped, Mapping};
use crate::input::rows::{Head, is_same};
use crate::input::source::FORMATS;

const FIELDS: Fields = Fields {
    option: "link-columns",
    times: &["delay", "rtt"],
    names: &["from", "to"],
    example: "from=src,to=dst,delay=avg:1ms",
};
const MATRIX_ADVICE: &str = "for a square table, give --link-columns delay=matrix:1ms";

/// `--link-columns`.
#[derive(Clone)]
pub struct LinkMap(Mapping);

impl Default for LinkMap {
    fn default() -> Self {
        Self(FIELDS.unmapped())
    }
}

impl FromStr for LinkMap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let map = Self(FIELDS.parse(text)?);
        let has = |field| map.0.get(field).is_some();
        if has("delay") && has("rtt") {
            return Err("delay and rtt are both mapped; keep one".into());
        }
        if has("from") != has("to") || (has("from") && map.is_matrix()) {
            return Err("map both from and to, or neither; a matrix needs neither".into());
        }
        Ok(map)
    }
}

impl LinkMap {
    fn delay(&self) -> Option<&Mapped> {
        self.0.get("delay").or(self.0.get("rtt"))
    }

    pub(super) fn delay_number(&self) -> Option<usize> {
        self.0.number("delay").or(self.0.number("rtt"))
    }

    pub(super) fn is_matrix(&self) -> bool {
        self.delay().is_some_and(|mapped| mapped.column.eq_ignore_ascii_case("matrix"))
    }

    pub(super) fn headings(&self) -> Vec<&str> {
        self.0.headings().collect()
    }

    pub(super) fn delays(&self, head: &Head) -> Delays {
        let (unit, is_round_trip) = (self.delay().and_then(|it| it.unit), self.0.get("rtt").is_some());
        Delays { unit, is_round_trip, decimals: head.decimals() }
    }

    pub(super) fn advice_for_unit(&self, field: &str, column: &str) -> String {
        self.0.advice(&[(field, &format!("{column}:1ms"))])
    }

    pub(super) fn is_header(&self, cells: &[&str]) -> bool {
        let is_named = |name: &str| cells.iter().any(|cell| is_same(cell, name));
        // In `ping,pong,2ms` a name only looks like a heading.
        let is_link = cells.get(2).is_some_and(|cell| may_be_delay(cell));
        let delay = known_delay(cells).filter(|_| !is_link).map(|(column, _)| column);
        self.0.headings().any(is_named)
            || known_ends(cells).is_some()
            || (delay.is_some() && only_others(cells, delay).is_some())
    }

    /// Whether the row has a delay where a link would have it. None if it has nothing there.
    pub(super) fn is_link(&self, cells: &[&str]) -> Option<bool> {
        if cells.iter().take(2).any(|name| name.contains('{')) {
            return Some(false);
        }
        let cell = cells.get(self.delay_number().unwrap_or(2)).filter(|cell| !is_missing(cell))?;
        Some(may_be_delay(cell) || cell.starts_with('{'))
    }
}

pub struct Columns<'a> {
    head: &'a Head,
    map: &'a LinkMap,
    pub ends: [usize; 2],
    delay: Option<usize>,
    pub delays: Delays,
    /// Whether it is settled where delays come from, so that no other column is suspected of them.
    is_settled: bool,
    /// The other columns in which a digit has been seen.
    unread: BTreeSet<usize>,
}

impl<'a> Columns<'a> {
    pub fn of(head: &'a Head, map: &'a LinkMap, has_places: bool) -> Result<Self, String> {
        let (header, mut delays) = (&head.header, map.delays(head));
        let mapped_ends = match map.0.get("from").zip(map.0.get("to")) {
            Some((from, to)) => Some([head.find(&from.column)?, head.find(&to.column)?]),
            None => None,
        };
        let delay = match map.delay() {
            Some(mapped) if mapped.column.is_empty() => None,
            Some(mapped) => Some(head.find(&mapped.column)?),
            None if header.is_empty() => mapped_ends.is_none_or(|ends| !ends.contains(&2)).then_some(2),
            None => {
                known_delay(header).inspect(|(_, is)| delays.is_round_trip = *is).map(|(column, _)| column)
            }
        };
        let by_place = (header.is_empty() || map.delay_number().is_some()).then_some([0, 1]);
        let Some(ends) = mapped_ends.or(known_ends(header)).or(only_others(header, delay)).or(by_place)
        else {
            let advice = map.0.advice(&[("from", &head.reference(0)), ("to", &head.reference(1))]);
            return Err(format!("no columns are known to hold a link's ends; name them, as in {advice}"));
        };
        if let Some(column) = ends.into_iter().find(|end| ends[0] == ends[1] || Some(*end) == delay) {
            return Err(format!(
                "column {} is taken twice; map from and to to their own",
                head.title(column)
            ));
        }
        let is_settled = map.delay().is_some() || has_places || (delay.is_some() && !header.is_empty());
        let mut columns = Self { head, map, ends, delay, delays, is_settled, unread: BTreeSet::new() };
        columns.take_unit_from_heading().map(|()| columns)
    }

    fn take_unit_from_heading(&mut self) -> Result<(), String> {
        let header = &self.head.header;
        let Some(column) = self.delay.filter(|it| *it < header.len() && self.delays.unit.is_none()) else {
            return Ok(());
        };
        let heading = Heading::new(&header[column]);
        self.delays.unit = heading.unit;
        // A link that takes minutes is far less likely than a table of minimums.
        let Some(suffix) = heading.short_unit else { return Ok(()) };
        let advice = self.advice_for_unit(typical_beside(&heading, header).unwrap_or(column));
        let cause = format!("{suffix} in {} may be a statistic and not a unit", quoted(&header[column]));
        Err(format!("{cause}; name the column to read and its unit, as in {advice}"))
    }

    fn advice_for_unit(&self, column: usize) -> String {
        self.map.advice_for_unit(self.delays.field(), &self.head.reference(column))
    }

    /// The law of the row's link, if it has its own.
    pub fn law(&mut self, cells: &[&str], line: u64) -> Result<Option<Law>, String> {
        let may_hold_spaces = self.head.is_separated_by_spaces() && self.map.delay().is_none();
        let (delay, width) = match self.delay {
            // The last column may hold spaces, as in `exp:2 ms`.
            Some(column) if may_hold_spaces && column + 1 >= self.head.header.len() => {
                (cells.get(column..).unwrap_or_default().join(" "), column)
            }
            column => {
                (column.and_then(|column| cells.get(column).copied()).unwrap_or_default().into(), cells.len())
            }
        };
        for (column, cell) in cells.iter().enumerate().take(width) {
            let is_read = self.ends.contains(&column) || self.delay == Some(column);
            if !is_read && cell.contains(|c: char| c.is_ascii_digit()) {
                self.check_unread(column, cell, &delay)?;
                self.unread.insert(column);
            }
        }
        let Some(column) = self.delay.filter(|_| !delay.is_empty()) else { return Ok(None) };
        let (head, map, field) = (self.head, self.map, self.delays.field());
        let law = self.delays.parse(&delay, line, || map.advice_for_unit(field, &head.reference(column)));
        law.map(Some).map_err(|cause| {
            match self.is_settled || may_be_delay(&delay) || *cells != *head.first_row {
                true => cause,
                false => format!("{cause}; {}", self.other_readings(cells)),
            }
        })
    }

    /// What a file without a known header may be, if its first row is no link.
    fn other_readings(&self, row: &[&str]) -> String {
        let as_header = Head::new(&self.head.path, self.head.first_row.clone());
        let [from, to, delay] = [0, 1, 2].map(|column| as_header.reference(column));
        let columns = self.map.0.advice(&[("from", &from), ("to", &to), ("delay", &(delay + ":1ms"))]);
        let advice = match row.len() {
            _ if may_be_delay(row[2]) => {
                format!("to read that column alone, give {}; {MATRIX_ADVICE}", self.advice_for_unit(2))
            }
            3 => format!("if this is a header, name its columns, as in {columns}"),
            _ => format!("{MATRIX_ADVICE}; under a header of your own, map from=, to= and delay= there"),
        };
        format!("{advice}; {FORMATS}")
    }

    /// Refuses a cell that may be the link's delay, unless the file says where that is.
    fn check_unread(&self, column: usize, cell: &str, delay: &str) -> Result<(), String> {
        let header = &self.head.header;
        // Without a header a decimal comma may have split `0,5ms` in two.
        let has_whole_delay =
            header.is_empty() && delay.ends_with(char::is_alphabetic) && may_be_delay(delay);
        if self.is_settled || has_whole_delay || holds_no_delays(header, column) || !may_be_delay(cell) {
            return Ok(());
        }
        let (cell, title) = (quoted(cell), self.head.title(column));
        let commas = if header.is_empty() { "; write delays with a decimal point" } else { "" };
        let is_wide = self.head.separator.is_some() && self.head.top_row().len() > 3;
        let matrix =
            if is_wide && known_ends(header).is_none() { format!("; {MATRIX_ADVICE}") } else { "".into() };
        let (if_so, other) = (self.advice_for_unit(column), self.delay.filter(|_| !delay.is_empty()));
        let if_not = other.map_or_else(|| self.map.0.advice(&[("delay", "")]), |it| self.advice_for_unit(it));
        let advice =
            format!("if so, give {if_so} with its own unit, or rtt= for round trips; if not, give {if_not}");
        Err(format!("{cell} in column {title} may be the link's delay; {advice}{commas}{matrix}"))
    }

    /// Once every row is read.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let halved = self.delay.filter(|_| self.delays.is_round_trip).map(|column| {
            format!(
                "the column {} holds round trips, so a link's delay is half of it",
                self.head.title(column)
            )
        });
        let titles = Vec::from_iter(self.unread.iter().map(|column| self.head.title(*column)));
        let unread = match &titles[..] {
            [] => None,
            [title] => Some(format!("the column {title} is not read")),
            _ => Some(format!("the columns {} are not read", titles.join(", "))),
        };
        halved.into_iter().chain(unread)
    }
}
