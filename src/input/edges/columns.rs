//! Which column of a file of edges holds what, and what becomes of the columns that are not read.

use std::collections::BTreeSet;

use crate::base::{Law, Nanos, quoted, time};
use crate::input::table::{Decimals, Heading, TableFile};

const END_HEADINGS: [[&str; 2]; 7] = [
    ["from", "to"],
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["parent", "child"],
    ["node1", "node2"],
    ["process1", "process2"],
];
const DELAY_HEADINGS: [&str; 2] = ["delay", "latency"];
/// Without the gaps between their words.
const ROUND_TRIP_HEADINGS: [&str; 7] =
    ["rtt", "ping", "pingtime", "roundtrip", "roundtriptime", "roundtripdelay", "roundtriplatency"];
/// A heading with one of these words, and no unit of time, stands over numbers that are no delays.
#[rustfmt::skip]
const OTHER_QUANTITIES: [&str; 18] = [
    "id", "index", "port", "vlan", "year", "bandwidth", "bw", "capacity", "speed", "kbps", "mbps", "gbps", "mtu",
    "loss", "distance", "km", "miles", "price",
];

pub struct Columns {
    pub ends: [usize; 2],
    delay: Option<usize>,
    unit: Option<Nanos>,
    is_round_trip: bool,
    /// The other columns in which a digit has been seen.
    unread: BTreeSet<usize>,
}

impl Columns {
    pub fn is_header(cells: &[&str]) -> bool {
        Self::named_by(cells).is_some()
    }

    pub fn of(header: &[String]) -> Result<Self, String> {
        let Some(columns) = Self::named_by(header) else {
            let unread = BTreeSet::new();
            return Ok(Self { ends: [0, 1], delay: Some(2), unit: None, is_round_trip: false, unread });
        };
        // A link that takes minutes is far less likely than a table of minimums.
        if let Some(heading) = columns.delay.map(|column| &header[column])
            && let Some(suffix) = Heading::new(heading).short_unit
        {
            let name = columns.name();
            let advice =
                format!("rename the column to read as {name}_ms, {name}_us, {name}_minutes or the like");
            return Err(format!(
                "{suffix} in {} may be a statistic and not a unit; {advice}",
                quoted(heading)
            ));
        }
        Ok(columns)
    }

    /// None if the row is no header.
    fn named_by(cells: &[impl AsRef<str>]) -> Option<Self> {
        let headings: Vec<Heading> = cells.iter().map(|cell| Heading::new(cell.as_ref())).collect();
        let find = |name: &str| headings.iter().position(|heading| heading.name == name);
        let rank = |heading: &Heading| {
            let name = String::from_iter(heading.words());
            let rank = DELAY_HEADINGS.iter().chain(&ROUND_TRIP_HEADINGS).position(|known| *known == name)?;
            Some((heading.short_unit.is_some(), rank))
        };
        let best =
            headings.iter().zip(0..).filter_map(|(heading, column)| Some((rank(heading)?, column))).min();
        let delay = best.map(|(_, column)| column);
        let named_ends = END_HEADINGS.iter().find_map(|[a, b]| Some([find(a)?, find(b)?]));
        // Beside a column of delays, two others can only be the ends. But `ping,pong,2ms` is a link.
        let is_link = cells.get(2).is_some_and(|cell| may_be_delay(cell.as_ref()));
        let is_other = |column: &usize| Some(*column) != delay && !headings[*column].name.is_empty();
        let others: Vec<usize> = (0..cells.len()).filter(is_other).collect();
        Some(Self {
            ends: named_ends.or(delay.filter(|_| !is_link).and(others.try_into().ok()))?,
            delay,
            unit: delay.and_then(|column| headings[column].unit),
            is_round_trip: best.is_some_and(|((_, rank), _)| rank >= DELAY_HEADINGS.len()),
            unread: BTreeSet::new(),
        })
    }

    /// The heading to advise.
    fn name(&self) -> &'static str {
        if self.is_round_trip { "rtt" } else { "delay" }
    }

    /// The law of the link in the table's row, if it has its own.
    pub fn law(
        &mut self,
        table: &TableFile,
        cells: &[&str],
        decimals: &mut Decimals,
    ) -> Result<Option<Law>, String> {
        let (delay, width) = match self.delay {
            // The last column may hold spaces, as in `exp:2 ms`.
            Some(column) if table.is_separated_by_spaces() && column + 1 >= table.header.len() => {
                (cells.get(column..).unwrap_or_default().join(" "), column)
            }
            column => {
                (column.and_then(|column| cells.get(column).copied()).unwrap_or_default().into(), cells.len())
            }
        };
        for (column, cell) in cells.iter().enumerate().take(width) {
            let is_read = self.ends.contains(&column) || self.delay == Some(column);
            if !is_read && cell.contains(|c: char| c.is_ascii_digit()) {
                self.check_unread(table, column, cell, &delay)?;
                self.unread.insert(column);
            }
        }
        (!delay.is_empty()).then(|| self.parse(&delay, table, decimals)).transpose()
    }

    /// Refuses a cell that may be the link's delay, unless the file says where that is.
    fn check_unread(&self, table: &TableFile, column: usize, cell: &str, delay: &str) -> Result<(), String> {
        let advice = if table.header.is_empty() {
            // A decimal comma splits `0,5ms` in two.
            if delay.ends_with(char::is_alphabetic) {
                return Ok(());
            }
            "put that in the third cell, with a decimal point, or add a header that names the columns"
        } else {
            if self.delay.is_some() || holds_no_delays(&table.header, column) {
                return Ok(());
            }
            "if so, name the column delay_ms, or rtt_ms for round trips, with its own unit for ms; if not, add an empty column named delay"
        };
        if may_be_delay(cell) {
            let (cell, title) = (quoted(cell), title(table, column));
            return Err(format!("{cell} in column {title} may be the link's delay; {advice}"));
        }
        Ok(())
    }

    fn parse(&self, cell: &str, table: &TableFile, decimals: &mut Decimals) -> Result<Law, String> {
        let text = decimals.with_points(cell, table.line())?;
        let in_cell = |cause: String| format!("the delay {}: {cause}", quoted(cell));
        let time = match (text.parse::<f64>(), self.unit) {
            (Ok(count), Some(unit)) => time::times(count, unit)?,
            (Ok(count), None) if count > 0.0 => {
                let advice = if table.header.is_empty() {
                    format!("add the header {}", table.spell(&["from", "to", "delay_ms"]))
                } else {
                    format!("name the column {}_ms", self.name())
                };
                return Err(format!("the delay {} has no unit; write {text}ms, or {advice}", quoted(cell)));
            }
            _ if !self.is_round_trip => return text.parse().map_err(in_cell),
            // A round trip is two draws, so half of its law is not the law of one way.
            _ if text.parse::<Law>().is_ok() && text.contains([':', '+']) => {
                let cause = "a round trip is one time; give the law of one way in a column named delay";
                return Err(in_cell(cause.into()));
            }
            _ => time::parse(&text).map_err(in_cell)?,
        };
        Ok(Law::constant(if self.is_round_trip { time.div_ceil(2) } else { time }))
    }

    /// Once every row is read.
    pub fn notes(&self, table: &TableFile) -> impl Iterator<Item = String> {
        let halved = self.delay.filter(|_| self.is_round_trip).map(|column| {
            format!("the column {} holds round trips, so a link's delay is half of it", title(table, column))
        });
        let titles = Vec::from_iter(self.unread.iter().map(|column| title(table, *column)));
        let unread = match &titles[..] {
            [] => None,
            [title] => Some(format!("the column {title} is not read")),
            _ => Some(format!("the columns {} are not read", titles.join(", "))),
        };
        halved.into_iter().chain(unread)
    }
}

/// A column's heading, or else its number.
fn title(table: &TableFile, column: usize) -> String {
    let heading = table.header.get(column).filter(|heading| !heading.is_empty());
    heading.map_or_else(|| (column + 1).to_string(), |heading| quoted(heading))
}

fn may_be_delay(cell: &str) -> bool {
    let text = cell.trim_start_matches(['<', '>', '~']).replace(',', ".");
    text.parse::<f64>().is_ok() || text.parse::<Law>().is_ok()
}

fn holds_no_delays(header: &[String], column: usize) -> bool {
    header.get(column).map(|text| Heading::new(text)).is_some_and(|heading| {
        // pandas and R number the rows in a first column without a heading.
        let numbers_rows = column == 0 && heading.name.is_empty();
        let is_time = heading.unit.is_some() && heading.short_unit.is_none();
        numbers_rows || (!is_time && heading.words().any(|word| OTHER_QUANTITIES.contains(&word)))
    })
}
