//! His experiment's constants, and how its scenarios are told apart.

use crate::base::{Nanos, exact};
use crate::measure::{Measure, Quantity};
use crate::model::Choice;
use crate::papers::study::{Case, Cases, Value, mean_of};
use crate::papers::verdict::Reading;

pub const N: usize = 30;
pub const OTHERS: f64 = (N - 1) as f64;
const LONGEST_THINK: &str = "exp:9s";
/// What stands for his T0: the room used "in a mutually exclusive style".
pub const EXCLUSIVE: &str = "ricart-agrawala";

pub fn is_fixed(case: &Case) -> bool {
    case.setup.choice == Some(Choice::Fixed)
}

pub fn groups(case: &Case) -> f64 {
    case.setup.groups() as f64
}

pub fn think_ms(case: &Case) -> f64 {
    mean_of(case.setup.think) / 1e6
}

pub fn place(case: &Case) -> String {
    let choice = if is_fixed(case) { "fixed" } else { "random" };
    format!(
        "groups={}, choice={choice}, think {}",
        case.setup.groups(),
        exact(mean_of(case.setup.think) as Nanos)
    )
}

pub fn read(
    cases: &Cases,
    wanted: impl Fn(&Case) -> bool,
    value: impl Fn(&Case) -> Option<Value>,
) -> Vec<Reading> {
    cases.read(wanted, value, place)
}

/// An algorithm's mean in one scenario over that in another, which has the same seeds.
pub fn across(measure: Measure, algorithm: &str, above: &Case, below: &Case) -> Option<Value> {
    above.value(&Quantity::Mean(measure), algorithm, Some(&below.trials(algorithm)?))
}

/// For each wanted number of groups, a `value` of its scenarios at full contention and at the lowest.
pub fn ends_of_contention(
    cases: &Cases,
    wanted: impl Fn(&Case) -> bool,
    value: impl Fn(&Case, &Case) -> Option<Value>,
) -> Vec<Reading> {
    let lowest = |case: &Case| cases.beside(case, |setup| setup.think = LONGEST_THINK.parse().ok());
    read(cases, |case| wanted(case) && think_ms(case) == 0.0, |case| value(case, lowest(case)?))
}
