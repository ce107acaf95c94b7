//! A bound on one column of the results, as in `start_ns_p99<30s`.

use std::fmt;
use std::str::FromStr;

use super::columns::columns;
use super::row::Row;
use crate::base::{choose_from, quoted, shown, time};
use crate::measure::{Estimate, Quantity};
use crate::store::tallies;

#[derive(Clone, Debug, PartialEq)]
pub struct Objective {
    pub column: String,
    pub limit: f64,
    /// `<`, `<=`, `>` or `>=`.
    relation: &'static str,
}

impl FromStr for Objective {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = |relation: &'static str| Some((relation, text.split_once(relation)?));
        let (relation, (column, limit)) = ["<=", ">=", "<", ">"]
            .into_iter()
            .find_map(split)
            .ok_or("give a column of results.csv and its limit, in quotes, as in 'start_ns_p99<30s'")?;
        let mut objective = Self { column: column.trim().into(), limit: 0.0, relation };
        let number = limit.trim().parse().ok().filter(|number: &f64| number.is_finite());
        objective.limit = match objective.is_time() {
            true => time::parse(limit.trim())? as f64,
            false => number.ok_or_else(|| match objective.quantity() {
                Ok(_) => format!("{} is no time; give a plain number", objective.column),
                Err(cause) => cause,
            })?,
        };
        Ok(objective)
    }
}

impl Objective {
    pub fn is_time(&self) -> bool {
        self.column.contains("_ns") && !self.column.ends_with("_count")
    }

    pub fn quantity(&self) -> Result<Quantity, String> {
        Quantity::try_from(self.column.clone())
    }

    pub fn show(&self) -> fn(f64) -> String {
        shown(self.is_time())
    }

    /// An error says that the row has no such column.
    pub fn measure(&self, row: &Row) -> Result<Estimate, String> {
        if let Ok(quantity) = self.quantity() {
            return Ok(quantity.estimate(&tallies(row.records), None));
        }
        let cells = columns(&row.summary);
        let Some(cell) = cells.get(&self.column).filter(|cell| cell.is_number() || cell.is_null()) else {
            let numbers = cells.iter().filter(|(_, cell)| cell.is_number()).map(|(name, _)| name.as_str());
            let way_out = choose_from(&self.column, numbers);
            return Err(format!("results.csv has no column of numbers {}; {way_out}", quoted(&self.column)));
        };
        let ci95 = cells.get(&format!("{}_ci95", self.column)).and_then(|cell| cell.as_f64());
        Ok(Estimate { mean: cell.as_f64(), ci95 })
    }

    /// Whether it is kept even if the figure is worse by so many half-widths of its interval.
    pub fn is_kept(&self, Estimate { mean, ci95 }: Estimate, half_widths: f64) -> bool {
        let sign = if self.relation.starts_with('<') { 1.0 } else { -1.0 };
        let room = mean.map(|mean| sign * (self.limit - mean) - half_widths * ci95.unwrap_or(0.0));
        room.is_some_and(|room| room > 0.0 || room == 0.0 && self.relation.ends_with('='))
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = if self.is_time() { time::exact(self.limit as u64) } else { self.limit.to_string() };
        write!(f, "{}{}{limit}", self.column, self.relation)
    }
}
