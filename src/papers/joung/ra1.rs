//! Section 3.3: Figures 4 and 5.

use super::setting::{EXCLUSIVE, N, OTHERS, across, ends_of_contention, groups, is_fixed, read, think_ms};
use crate::measure::Measure::{ForumSwitches, Messages, RoundSize, Throughput};
use crate::measure::Quantity::Mean;
use crate::papers::study::{Case, Cases, Judged, judge};
use crate::papers::verdict::Test::{Below, CloseTo, Equal};

pub(super) fn claims(cases: &Cases) -> Vec<Judged> {
    // Equations 2 and 1.
    let expected_size = |case: &Case| groups(case) / (groups(case) - 1.0);
    let round_size = |case: &Case| case.mean_over(RoundSize, "ra1", expected_size(case));
    let switches =
        |case: &Case| case.mean_over(ForumSwitches, "ra1", N as f64 - N as f64 / groups(case) + 1.0);
    let shrinking = || ends_of_contention(cases, is_fixed, |full, low| across(RoundSize, "ra1", full, low));
    let gain = |case: &Case| case.ratio(&Mean(Throughput), "ra1", EXCLUSIVE);
    let gain_over_size = |case: &Case| Some(gain(case)?.over(expected_size(case)));
    let at = |fixed, think| move |case: &Case| (is_fixed(case), think_ms(case)) == (fixed, think);
    let claim = "Fig. 4, 5: with random choice, RA1's round size over groups/(groups-1)";
    let mut claims = vec![judge(claim, CloseTo(1.0), read(cases, |case| !is_fixed(case), round_size))];
    let claim = "Fig. 4: the same with fixed choice, at the lowest contention";
    claims.push(judge(claim, CloseTo(1.0), read(cases, at(true, 9000.0), round_size)));
    let claim = "Fig. 4: with fixed choice, RA1's round size at full contention over that at the lowest";
    claims.push(judge(claim, Below(1.0), shrinking()));
    claims.push(judge("Fig. 4: the same, for it falls only slightly", CloseTo(1.0), shrinking()));
    let claim = "Fig. 4, 5: with random choice at full contention, RA1's forum switches over n-n/groups+1";
    claims.push(judge(claim, CloseTo(1.0), read(cases, at(false, 0.0), switches)));
    let claim = "Fig. 4: the same with fixed choice";
    claims.push(judge(claim, CloseTo(1.0), read(cases, at(true, 0.0), switches)));
    let claim = "Fig. 4, 5: RA1 offers little concurrency, which we read as: its throughput ratio over groups/(groups-1)";
    claims.push(judge(claim, Below(1.0), read(cases, |_| true, gain_over_size)));
    let claim = "Fig. 4, 5: with 30 groups, RA1's throughput over mutual exclusion's";
    claims.push(judge(claim, CloseTo(1.0), read(cases, |case| case.setup.groups() == N, gain)));
    let messages = read(cases, |_| true, |case| case.mean_over(Messages, "ra1", OTHERS));
    claims.push(judge("RA1's messages over n-1", Equal(2.0), messages));
    claims
}
