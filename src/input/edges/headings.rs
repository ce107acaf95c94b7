//! The headings in a file of edges that need no `--link-columns`.

use crate::input::cells::Heading;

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
const TYPICAL: [&str; 4] = ["avg", "average", "mean", "median"];
/// A heading with one of these words, and no unit of time, stands over numbers that are no delays.
#[rustfmt::skip]
const OTHER_QUANTITIES: [&str; 22] = [
    "id", "index", "port", "vlan", "year", "bandwidth", "bw", "capacity", "speed", "kbps", "mbps", "gbps", "mtu",
    "loss", "distance", "km", "miles", "price", "key", "linkspeed", "linkspeedraw", "linklabel",
];

pub fn known_ends(row: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let find = |name: &str| row.iter().position(|cell| Heading::new(cell.as_ref()).name == name);
    END_HEADINGS.iter().find_map(|[a, b]| Some([find(a)?, find(b)?]))
}

/// The likeliest column of delays, and whether they are round trips.
pub fn known_delay(row: &[impl AsRef<str>]) -> Option<(usize, bool)> {
    let rank = |heading: Heading| {
        let name = String::from_iter(heading.words());
        let rank = DELAY_HEADINGS.iter().chain(&ROUND_TRIP_HEADINGS).position(|known| *known == name)?;
        Some((heading.short_unit.is_some(), rank))
    };
    let ranked = row.iter().zip(0..).filter_map(|(cell, it)| Some((rank(Heading::new(cell.as_ref()))?, it)));
    ranked.min().map(|((_, rank), column)| (column, rank >= DELAY_HEADINGS.len()))
}

/// Beside a column of delays, two others can only be the ends.
pub fn only_others(row: &[impl AsRef<str>], delay: Option<usize>) -> Option<[usize; 2]> {
    let is_other = |column: &usize| Some(*column) != delay && !row[*column].as_ref().is_empty();
    Vec::from_iter((0..row.len()).filter(is_other).take(3)).try_into().ok()
}

/// The column of means or medians beside one of another statistic.
pub fn typical_beside(heading: &Heading, header: &[String]) -> Option<usize> {
    let is_typical = |other: &str| Heading::new(other).words().any(|word| TYPICAL.contains(&word));
    header.iter().position(|other| heading.is_varied_by(other) && is_typical(other))
}

pub fn holds_no_delays(header: &[String], column: usize) -> bool {
    header.get(column).map(|text| Heading::new(text)).is_some_and(|heading| {
        // pandas and R number the rows in a first column without a heading.
        let numbers_rows = column == 0 && heading.name.is_empty();
        let is_time = heading.unit.is_some() && heading.short_unit.is_none();
        numbers_rows || (!is_time && heading.words().any(|word| OTHER_QUANTITIES.contains(&word)))
    })
}
