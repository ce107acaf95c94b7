//! The rules by which readings make a verdict. They are the same for every claim.

use crate::measure::Quantity;

/// What "close to", "about" and "similar" are taken to mean. What is "significant" lies beyond it.
const CLOSE: f64 = 0.10;
const ONE_TRIAL: &str = "one trial cannot tell";

/// A figure of one scenario, with the half-width of its interval.
pub struct Reading {
    pub mean: f64,
    pub ci95: Option<f64>,
    pub place: String,
    pub source: Source,
}

/// The point of a plot that a reading rests on.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub task: usize,
    pub algorithm: String,
    pub quantity: Quantity,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Agreement {
    Holds,
    Fails,
    Open,
    Caveat,
}

#[derive(Debug, PartialEq)]
pub struct Judgement {
    pub ours: String,
    pub verdict: String,
    pub outcome: Agreement,
    /// Of the reading that it shows.
    pub source: Source,
}

/// What a claim asks of a reading.
#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    CloseTo(f64),
    /// But for rounding.
    Equal(f64),
    Above(f64),
    Below(f64),
}

impl Test {
    pub const WELL_ABOVE_1: Self = Self::Above(1.0 + CLOSE);
    pub const WELL_BELOW_1: Self = Self::Below(1.0 - CLOSE);

    /// In the words of the table.
    pub fn words(self) -> String {
        match self {
            Self::CloseTo(target) => format!("close to {target}"),
            Self::Equal(target) => target.to_string(),
            Self::WELL_ABOVE_1 => "well above 1".into(),
            Self::WELL_BELOW_1 => "well below 1".into(),
            Self::Above(bound) => format!("above {bound}"),
            Self::Below(bound) => format!("below {bound}"),
        }
    }

    /// How far a mean lies on the right side of the claim.
    fn margin(self, mean: f64) -> f64 {
        match self {
            Self::CloseTo(target) => CLOSE * target - (mean - target).abs(),
            Self::Equal(target) => 1e-9 - (mean - target).abs(),
            Self::Above(bound) => mean - bound,
            Self::Below(bound) => bound - mean,
        }
    }

    /// None where the interval reaches both sides, or there is none.
    fn passes(self, reading: &Reading) -> Option<bool> {
        let margin = self.margin(reading.mean);
        (margin.abs() >= reading.ci95?).then_some(margin > 0.0)
    }

    /// For a claim about every scenario. It shows the reading that suits the claim least.
    pub fn everywhere(self, readings: Vec<Reading>) -> Option<Judgement> {
        let worst = readings.iter().min_by(|a, b| self.margin(a.mean).total_cmp(&self.margin(b.mean)))?;
        let count = |outcome| readings.iter().filter(|reading| self.passes(reading) == outcome).count();
        let all = readings.len();
        let (holds, fails) = match (self, 100.0 * CLOSE) {
            (Self::CloseTo(_), percent) => {
                (format!("holds within {percent}%"), format!("over {percent}% off"))
            }
            (Self::WELL_ABOVE_1 | Self::WELL_BELOW_1, percent) => {
                (format!("holds by over {percent}%"), format!("fails to gain {percent}%"))
            }
            _ => ("holds".into(), "fails".into()),
        };
        let (failed, open) = (count(Some(false)), count(None));
        let outcome = match (failed, open) {
            (0, 0) => Agreement::Holds,
            (0, _) => Agreement::Open,
            _ => Agreement::Fails,
        };
        let verdict = match (failed, open) {
            _ if readings.iter().all(|reading| reading.ci95.is_none()) => ONE_TRIAL.into(),
            (0, 0) => holds,
            (0, open) if open == all => "too close to tell".into(),
            (0, open) => format!("{holds} at {} of {all}; too close to tell at {open}", all - open),
            (failed, 0) => format!("{fails} at {failed} of {all}"),
            (failed, open) => format!("{fails} at {failed} of {all}; too close to tell at {open}"),
        };
        let ours = if all == 1 { worst.to_string() } else { format!("worst of {all}: {worst}") };
        Some(Judgement { ours, verdict, outcome, source: worst.source.clone() })
    }

    /// For a claim of "as much as". It shows the reading that suits the claim best.
    pub fn somewhere(self, readings: Vec<Reading>) -> Option<Judgement> {
        let best = readings.iter().max_by(|a, b| self.margin(a.mean).total_cmp(&self.margin(b.mean)))?;
        let (verdict, outcome) = match self.passes(best) {
            Some(true) => ("reached", Agreement::Holds),
            Some(false) => ("not reached", Agreement::Fails),
            None if best.ci95.is_none() => (ONE_TRIAL, Agreement::Open),
            None => ("too close to tell", Agreement::Open),
        };
        let ours = format!("best of {}: {best}", readings.len());
        Some(Judgement { ours, verdict: verdict.into(), outcome, source: best.source.clone() })
    }
}

impl std::fmt::Display for Reading {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let interval = self.ci95.map(|ci95| format!(" ±{ci95:.3}")).unwrap_or_default();
        write!(f, "{:.3}{interval} ({})", self.mean, self.place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn readings(values: &[(f64, f64)]) -> Vec<Reading> {
        let source = || Source { task: 0, algorithm: "a".into(), quantity: Quantity::WaitAs("b".into()) };
        let reading = |&(mean, ci95): &(f64, f64)| Reading {
            mean,
            ci95: Some(ci95),
            place: "here".into(),
            source: source(),
        };
        values.iter().map(reading).collect()
    }

    #[test]
    fn a_claim_about_every_scenario_goes_by_intervals() {
        for (test, values, verdict) in [
            (Test::Below(2.3), [(2.0, 0.1), (2.2, 0.05)], "holds"),
            (Test::Below(2.3), [(2.0, 0.1), (2.28, 0.05)], "holds at 1 of 2; too close to tell at 1"),
            (Test::Above(1.0), [(0.9, 0.05), (1.2, 0.05)], "fails at 1 of 2"),
            (Test::Above(1.0), [(0.9, 0.05), (1.0, 0.05)], "fails at 1 of 2; too close to tell at 1"),
            (Test::WELL_ABOVE_1, [(1.05, 0.01), (1.2, 0.05)], "fails to gain 10% at 1 of 2"),
            (Test::Above(1.0), [(0.9, 0.5), (1.2, 0.5)], "too close to tell"),
            (Test::CloseTo(1.0), [(0.95, 0.01), (1.08, 0.01)], "holds within 10%"),
            (Test::CloseTo(1.0), [(0.85, 0.01), (1.15, 0.01)], "over 10% off at 2 of 2"),
            (Test::Equal(2.0), [(2.0, 0.0), (2.01, 0.0)], "fails at 1 of 2"),
        ] {
            assert_eq!(test.everywhere(readings(&values)).unwrap().verdict, verdict);
        }
        let outcome =
            |last| Test::Above(1.0).everywhere(readings(&[(2.0, 0.1), (last, 0.1)])).unwrap().outcome;
        assert_eq!([2.0, 1.0, 0.5].map(outcome), [Agreement::Holds, Agreement::Open, Agreement::Fails]);
        let worst = Test::CloseTo(1.0).everywhere(readings(&[(1.02, 0.01), (0.95, 0.02)])).unwrap();
        assert_eq!(worst.ours, "worst of 2: 0.950 ±0.020 (here)");
        assert_eq!(Test::Above(1.0).everywhere(Vec::new()), None);
    }

    #[test]
    fn a_claim_of_as_much_as_goes_by_the_best_scenario() {
        let judgement = |best| Test::Above(1.7).somewhere(readings(&[(0.9, 0.01), (best, 0.02)])).unwrap();
        assert_eq!(judgement(1.4).ours, "best of 2: 1.400 ±0.020 (here)");
        assert_eq!(
            [1.4, 1.71, 1.8].map(|best| judgement(best).verdict),
            ["not reached", "too close to tell", "reached"]
        );
    }
}
