//! `--where`: the rows of a log to keep.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::str::FromStr;

use crate::base::quoted;
use crate::input::cells::Decimals;
use crate::input::mapping::advise;
use crate::input::rows::{self, Head};

/// Each with the results of comparing a cell to the value that keep a row. The longer come first.
const OPERATORS: [(&str, &[Ordering]); 7] = [
    ("!=", &[Less, Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];
/// From here on a float takes different whole numbers, such as ids, for the same.
const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A row must meet every condition.
#[derive(Clone, Default)]
pub struct Filter(Vec<Condition>);

#[derive(Clone)]
pub struct Condition {
    column: String,
    operator: &'static str,
    keeps: &'static [Ordering],
    value: String,
    number: Option<f64>,
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (column, rest) = text.split_at(text.find(['!', '=', '<', '>']).unwrap_or(0));
        let found =
            OPERATORS.iter().find_map(|(it, keeps)| Some((*it, *keeps, rest.strip_prefix(it)?.trim())));
        let Some((operator, keeps, value)) = found.filter(|_| !column.trim().is_empty()) else {
            return Err(format!("{} is no condition; write them as in status=200,tokens!=0", quoted(text)));
        };
        let condition = Self {
            column: column.trim().into(),
            operator,
            keeps,
            value: value.into(),
            number: number(value),
        };
        if condition.is_bound() && condition.number.is_none() {
            return Err(format!("{operator} takes a plain number; for times there are --from and --to"));
        }
        Ok(condition)
    }
}

impl Condition {
    fn is_bound(&self) -> bool {
        self.operator.starts_with(['<', '>'])
    }

    /// Spelling does not count, so `0.0` is `0`, and `ok` is `OK`. An empty cell is within no bound.
    pub fn holds(&self, cell: &str, line: u64, decimals: &mut Decimals) -> Result<bool, String> {
        let is_number = || number(cell).is_some() || number(&cell.replace(',', ".")).is_some();
        let order = match self.number.filter(|value| self.is_bound() || value.abs() < EXACT_BELOW) {
            _ if cell.eq_ignore_ascii_case(&self.value) => Some(Equal),
            Some(value) if is_number() => {
                number(&decimals.with_points(cell, line)?).and_then(|cell| cell.partial_cmp(&value))
            }
            _ if !self.is_bound() => Some(cell.cmp(&self.value)),
            _ if cell.is_empty() => None,
            _ => {
                return Err(format!(
                    "{} is no number, which {} in --where needs",
                    quoted(cell),
                    self.operator
                ));
            }
        };
        Ok(order.is_some_and(|order| self.keeps.contains(&order)))
    }
}

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl Filter {
    pub(super) fn headings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| it.column.as_str()).filter(|column| rows::number(column).is_none())
    }

    /// Each condition with its column.
    pub(super) fn locate(&self, head: &Head) -> Result<Vec<(usize, &Condition)>, String> {
        let find =
            |condition: &Condition| head.find(&condition.column).map_err(|it| format!("for --where, {it}"));
        self.0.iter().map(|condition| Ok((find(condition)?, condition))).collect()
    }

    /// The whole option with more conditions, to be pasted into a command. Bounds come last, so
    /// that they do not meet the cells that others leave out.
    pub(super) fn advice(&self, more: &[&str]) -> String {
        let given = self.0.iter().map(|it| format!("{}{}{}", it.column, it.operator, it.value));
        let mut all = Vec::from_iter(given.chain(more.iter().map(ToString::to_string)));
        all.sort_by_key(|text| text.parse().is_ok_and(|condition: Condition| condition.is_bound()));
        advise("where", &all.join(","))
    }
}
