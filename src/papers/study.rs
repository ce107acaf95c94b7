//! What a paper's claims are written with.

use super::verdict::{Judgement, Reading, Source, Test};
use crate::analysis::Table;
use crate::base::Law;
use crate::config::{Options, Setup};
use crate::measure::{Estimate, Measure, Quantity, Tally, Units};
use crate::store::tallies;

/// How a paper is judged.
pub struct Study {
    pub authors: &'static str,
    /// Whether a scenario keeps to the parameters that the paper gives.
    pub admits: fn(&Setup) -> bool,
    /// What each process makes in the paper.
    pub requests: usize,
    /// What a reader must know to weigh the verdicts: the matter, what the paper has, and what we do.
    pub caveats: &'static [[&'static str; 3]],
    pub claims: fn(&Cases) -> Vec<Judged>,
}

/// A claim, the paper's figure, and what was found if the run bears on it.
pub type Judged = (String, String, Option<Judgement>);

/// Judges a claim about every scenario.
pub fn judge(claim: impl Into<String>, test: Test, readings: Vec<Reading>) -> Judged {
    (claim.into(), test.words(), test.everywhere(readings))
}

/// The scenarios that bear on a paper.
pub struct Cases<'a>(pub Vec<Case<'a>>);

/// The algorithms that ran side by side on one scenario.
pub struct Case<'a> {
    pub setup: &'a Setup,
    pub table: &'a Table<'a>,
}

/// An estimate, and the measurement that it chiefly rests on.
pub struct Value {
    estimate: Estimate,
    source: Source,
}

impl Value {
    pub fn less(self, amount: f64) -> Self {
        Self {
            estimate: Estimate { mean: self.estimate.mean.map(|mean| mean - amount), ..self.estimate },
            ..self
        }
    }

    pub fn over(self, unit: f64) -> Self {
        let [mean, ci95] = [self.estimate.mean, self.estimate.ci95].map(|it| Some(it? / unit));
        Self { estimate: Estimate { mean, ci95 }, ..self }
    }
}

impl Cases<'_> {
    /// A reading from each scenario that is `wanted` and gives one.
    pub fn read(
        &self,
        wanted: impl Fn(&Case) -> bool,
        value: impl Fn(&Case) -> Option<Value>,
        place: fn(&Case) -> String,
    ) -> Vec<Reading> {
        let reading = |case: &Case| {
            let Value { estimate: Estimate { mean, ci95 }, source } = value(case)?;
            Some(Reading { mean: mean?, ci95, place: place(case), source })
        };
        self.0.iter().filter(|case| wanted(case)).filter_map(reading).collect()
    }

    /// The scenario that `change` makes of this one, on the same machine.
    pub fn beside(&self, case: &Case, change: impl Fn(&mut Options)) -> Option<&Case<'_>> {
        let setup = case.setup.changed(change);
        self.0.iter().find(|other| *other.setup == setup && other.table.machine() == case.table.machine())
    }
}

impl Case<'_> {
    pub fn trials(&self, algorithm: &str) -> Option<Units<'_, Tally>> {
        Some(tallies(self.table.row(algorithm)?.sound_records))
    }

    /// An algorithm's figure, by itself or over that of other trials.
    pub fn value(&self, quantity: &Quantity, algorithm: &str, below: Option<&Units<Tally>>) -> Option<Value> {
        let source =
            Source { task: self.table.task, algorithm: algorithm.into(), quantity: quantity.clone() };
        Some(Value { estimate: quantity.estimate(&self.trials(algorithm)?, below), source })
    }

    /// An algorithm's mean, over a number.
    pub fn mean_over(&self, measure: Measure, algorithm: &str, unit: f64) -> Option<Value> {
        Some(self.value(&Quantity::Mean(measure), algorithm, None)?.over(unit))
    }

    pub fn ratio(&self, quantity: &Quantity, above: &str, below: &str) -> Option<Value> {
        self.value(quantity, above, Some(&self.trials(below)?))
    }
}

/// The two intervals are added as if the runs were independent.
pub fn quotient(
    Value { estimate: above, source }: Value,
    Value { estimate: below, .. }: Value,
) -> Option<Value> {
    let divisor = below.mean.filter(|mean| *mean > 0.0)?;
    let mean = above.mean? / divisor;
    let ci95 = above.ci95.zip(below.ci95).map(|(above, below)| above.hypot(mean * below) / divisor);
    Some(Value { estimate: Estimate { mean: Some(mean), ci95 }, source })
}

/// The mean of a scenario's law, in nanoseconds.
pub fn mean_of(law: Option<Law>) -> f64 {
    law.map_or(0.0, |law| law.mean())
}

/// Whether a law is 0, or is written in this form.
pub fn follows(law: Option<Law>, form: &str) -> bool {
    law.is_some_and(|law| law.mean() == 0.0 || law.to_string().starts_with(form))
}
