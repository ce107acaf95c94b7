//! Section 4.4: Figures 7 and 8.

use super::setting::{EXCLUSIVE, N, OTHERS, across, ends_of_contention, is_fixed, read, think_ms};
use crate::measure::Measure::{ForumSwitches, Messages, RoundSize, Throughput};
use crate::measure::Quantity::Mean;
use crate::model::Choice;
use crate::papers::study::{Case, Cases, Judged, Value, judge, quotient};
use crate::papers::verdict::Test::{self, Above, Below};

pub(super) fn claims(cases: &Cases) -> Vec<Judged> {
    let mut claims = figure_7(cases);
    claims.extend(figure_8(cases));
    claims
}

fn gain(case: &Case, algorithm: &str) -> Option<Value> {
    case.ratio(&Mean(Throughput), algorithm, EXCLUSIVE)
}

fn figure_7(cases: &Cases) -> Vec<Judged> {
    let over_exclusive = |case: &Case| {
        let exclusive =
            cases.beside(case, |setup| (setup.groups, setup.choice) = (Some(N), Some(Choice::Fixed)))?;
        across(ForumSwitches, "ra2", case, exclusive)
    };
    let size = ends_of_contention(cases, |_| true, |full, low| across(RoundSize, "ra2", full, low));
    let gains =
        ends_of_contention(cases, |_| true, |full, low| quotient(gain(full, "ra2")?, gain(low, "ra2")?));
    let switches = read(cases, |case| case.setup.groups() <= 10, over_exclusive);
    let over_ra1 = read(cases, |_| true, |case| case.ratio(&Mean(Throughput), "ra2", "ra1"));
    let messages = read(cases, |_| true, |case| case.mean_over(Messages, "ra2", OTHERS));
    vec![
        judge("Fig. 7: RA2's round size at full contention over that at the lowest", Above(1.0), size),
        judge("Fig. 7: the same for its throughput ratio", Above(1.0), gains),
        judge(
            "Fig. 7: RA2's forum switches with up to 10 groups over those with 30 groups and fixed choice",
            Test::WELL_BELOW_1,
            switches,
        ),
        judge("Fig. 7, 8: RA2's throughput over RA1's", Test::WELL_ABOVE_1, over_ra1),
        judge("Fig. 7, 8: RA2's messages over n-1", Below(2.3), messages),
    ]
}

/// That RA2 declines more gradually with more groups can be said of its whole throughput, or of what it
/// gains over mutual exclusion. He does not say which, so both are judged.
fn figure_8(cases: &Cases) -> Vec<Judged> {
    let shares_kept = |floor: f64| {
        let above_floor = |case: &Case, algorithm| Some(gain(case, algorithm)?.less(floor));
        let value = |case: &Case| {
            let two_groups = cases.beside(case, |setup| setup.groups = Some(2))?;
            let kept =
                |algorithm| quotient(above_floor(case, algorithm)?, above_floor(two_groups, algorithm)?);
            quotient(kept("ra1")?, kept("ra2")?)
        };
        read(cases, |case| !is_fixed(case) && case.setup.groups() > 2 && is_in_figure_8(case), value)
    };
    let whole = "Fig. 8 against 5: RA2 declines more gradually with more groups. The share of its throughput ratio with 2 groups \
        that RA1 keeps, over the share that RA2 keeps";
    let part = "Fig. 8 against 5: the same for the part of that ratio above 1";
    vec![judge(whole, Below(1.0), shares_kept(0.0)), judge(part, Below(1.0), shares_kept(1.0))]
}

fn is_in_figure_8(case: &Case) -> bool {
    [0.0, 250.0, 500.0, 1000.0, 4000.0].contains(&think_ms(case))
}
