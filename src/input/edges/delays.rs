//! From a cell to the law of a link.

use crate::base::{Law, Nanos, Result, quoted, time};
use crate::input::cells::Decimals;
use crate::input::rows::Rows;

pub struct Delays {
    pub unit: Option<Nanos>,
    pub is_round_trip: bool,
    pub decimals: Decimals,
}

impl Delays {
    /// The field of `--link-columns`.
    pub fn field(&self) -> &'static str {
        if self.is_round_trip { "rtt" } else { "delay" }
    }

    /// `with_unit` is the option that gives the cell's column a unit.
    pub fn parse(&mut self, cell: &str, line: u64, with_unit: impl Fn() -> String) -> Result<Law, String> {
        let text = self.decimals.with_points(cell, line)?;
        let in_cell = |cause: String| format!("the delay {}: {cause}", quoted(cell));
        let time = match (text.parse::<f64>(), self.unit) {
            (Ok(count), Some(unit)) => time::times(count, unit).map_err(in_cell)?,
            (Ok(count), None) if count > 0.0 => {
                let advice = format!("write {text}ms, or give its column one, as in {}", with_unit());
                return Err(format!("the delay {} has no unit; {advice}", quoted(cell)));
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
}

pub fn may_be_delay(cell: &str) -> bool {
    let text = cell.trim_start_matches(['<', '>', '~']).replace(',', ".");
    text.parse::<f64>().is_ok() || text.parse::<Law>().is_ok()
}

/// Whether the cell says that nothing was measured.
pub fn is_missing(cell: &str) -> bool {
    ["", "-", "–", "—", "NA", "N/A", "NaN", "None", "null"].iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Moves to the next row, unless a spreadsheet could not compute it. False at the end.
pub fn next_row(rows: &mut dyn Rows) -> Result<bool> {
    let is_row = rows.advance()?;
    match rows.spreadsheet_error().filter(|_| is_row) {
        Some((_, cause)) => Err(rows.error(format!("{cause}; put a value there, or remove the row"))),
        None => Ok(is_row),
    }
}
