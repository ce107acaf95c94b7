//! Section 4.4: Figures 9 and 10, on the ways of capturing.

use super::setting::{OTHERS, is_fixed, read, think_ms};
use crate::measure::Measure::{ForumSwitches, Messages, RoundSize, Throughput, Wait};
use crate::measure::Quantity::{self, Mean};
use crate::papers::study::{Case, Cases, Judged, Value, judge, quotient};
use crate::papers::verdict::Reading;
use crate::papers::verdict::Test::{self, Above, Below, CloseTo, Equal};

const NONE: &str = "ra2:0";
const ONE: &str = "ra2:1";

type Filter = fn(&Case) -> bool;

pub(super) fn claims(cases: &Cases) -> Vec<Judged> {
    let mut claims = figure_9(cases);
    claims.extend(figure_10(cases));
    claims
}

fn captains_delay() -> Quantity {
    Quantity::WaitAs("captain".into())
}

/// A reading for each of some algorithms in each case.
fn read_each(
    cases: &Cases,
    wanted: Filter,
    algorithms: &[&str],
    value: impl Fn(&Case, &str) -> Option<Value>,
) -> Vec<Reading> {
    let of = |algorithm: &&str| {
        let mut readings = read(cases, wanted, |case| value(case, algorithm));
        readings.iter_mut().for_each(|reading| reading.place += &format!(", {algorithm}"));
        readings
    };
    algorithms.iter().flat_map(of).collect()
}

fn ratios(cases: &Cases, wanted: Filter, quantity: Quantity, above: &[&str], below: &str) -> Vec<Reading> {
    read_each(cases, wanted, above, |case, above| case.ratio(&quantity, above, below))
}

/// Both figures say that capturing is significantly better than none, in all but messages.
fn against_no_capturing(cases: &Cases, wanted: Filter, lead: &str, algorithms: &[&str]) -> Vec<Judged> {
    let claim = |(name, quantity, test)| {
        judge(format!("{lead} over RA2(0): {name}"), test, ratios(cases, wanted, quantity, algorithms, NONE))
    };
    [
        ("round size", Mean(RoundSize), Test::WELL_ABOVE_1),
        ("forum switches", Mean(ForumSwitches), Test::WELL_BELOW_1),
        ("throughput", Mean(Throughput), Test::WELL_ABOVE_1),
        ("waiting time", Mean(Wait), Test::WELL_BELOW_1),
        ("waiting time as captain", captains_delay(), Test::WELL_BELOW_1),
    ]
    .map(claim)
    .into()
}

fn figure_9(cases: &Cases) -> Vec<Judged> {
    let wanted: Filter = |case| is_fixed(case) && case.setup.groups() == 2;
    let (capturing, deeper) = (["ra2-star", ONE, "ra2:3", "ra2:10"], ["ra2:3", "ra2:10"]);
    let over_one = |quantity, above: &[&str]| ratios(cases, wanted, quantity, above, ONE);
    let messages = || ratios(cases, wanted, Mean(Messages), &capturing, NONE);
    let later_gain_over_first = |measure| {
        read_each(cases, wanted, &deeper, |case, algorithm| {
            quotient(case.ratio(&Mean(measure), algorithm, ONE)?, case.ratio(&Mean(measure), ONE, NONE)?)
        })
    };
    let mut claims = against_no_capturing(cases, wanted, "Fig. 9: each way of capturing", &capturing);
    claims.push(judge("Fig. 9: the same for messages, which grow", Above(1.0), messages()));
    claims.push(judge("Fig. 9: the same, for they grow only slightly", CloseTo(1.0), messages()));
    let uncaptured = read(cases, |_| true, |case| case.mean_over(Messages, NONE, OTHERS));
    claims.push(judge("Fig. 9, 10: RA2(0)'s messages over n-1", Equal(2.0), uncaptured));
    let star = |measure| over_one(Mean(measure), &["ra2-star"]);
    claims.push(judge("Fig. 9: RA2* over RA2(1): round size", CloseTo(1.0), star(RoundSize)));
    claims.push(judge("Fig. 9: RA2* over RA2(1): throughput", CloseTo(1.0), star(Throughput)));
    let claim = "Fig. 9: RA2(3), RA2(10) over RA2(1): round size";
    claims.push(judge(claim, Above(1.0), over_one(Mean(RoundSize), &deeper)));
    let claim = "Fig. 9: the factor by which those raise round size, over that from RA2(0) to RA2(1)";
    claims.push(judge(claim, Below(1.0), later_gain_over_first(RoundSize)));
    claims.push(judge("Fig. 9: the same for throughput", Below(1.0), later_gain_over_first(Throughput)));
    let claim = "Fig. 9: RA2(3), RA2(10) over RA2(1): waiting time as captain, \"generally\"";
    claims.push(judge(claim, Above(1.0), over_one(captains_delay(), &deeper)));
    claims
}

fn is_in_figure_10(case: &Case) -> bool {
    is_fixed(case) && [2, 5].contains(&case.setup.groups()) && [250.0, 1000.0].contains(&think_ms(case))
}

/// The case in which he finds that k makes no difference.
fn is_sparse(case: &Case) -> bool {
    is_fixed(case) && (case.setup.groups(), think_ms(case)) == (5, 1000.0)
}

fn figure_10(cases: &Cases) -> Vec<Judged> {
    let all: Filter = is_in_figure_10;
    let three = (" in the three other cases", (|case| is_in_figure_10(case) && !is_sparse(case)) as Filter);
    let (sparse, four) = ((" with 5 groups, fixed choice and think 1s", is_sparse as Filter), ("", all));
    let deeper = ["ra2:2", "ra2:3", "ra2:5", "ra2:10"];
    let trend = |(name, quantity, (place, wanted), test)| {
        let claim = format!("Fig. 10: k above 1 over k=1{place}: {name}");
        judge(claim, test, ratios(cases, wanted, quantity, &deeper, ONE))
    };
    let others = [&[NONE], &deeper[..]].concat();
    let of_every_k = |(name, quantity, test)| {
        let claim = format!("Fig. 10: any other k over k=1: {name}");
        judge(claim, test, ratios(cases, all, quantity, &others, ONE))
    };
    let mut claims = against_no_capturing(cases, all, "Fig. 10: RA2(1)", &[ONE]);
    let trends = [
        ("round size", Mean(RoundSize), sparse, CloseTo(1.0)),
        ("forum switches", Mean(ForumSwitches), sparse, CloseTo(1.0)),
        ("round size", Mean(RoundSize), three, Above(1.0)),
        ("forum switches", Mean(ForumSwitches), three, Below(1.0)),
        ("waiting time as captain", captains_delay(), three, Above(1.0)),
        ("throughput", Mean(Throughput), four, CloseTo(1.0)),
        ("waiting time", Mean(Wait), four, CloseTo(1.0)),
    ];
    let for_every_k = [
        ("messages", Mean(Messages), CloseTo(1.0)),
        ("throughput, which k=1 makes best \"in general\"", Mean(Throughput), Below(1.0)),
        ("waiting time, likewise", Mean(Wait), Above(1.0)),
        ("waiting time as captain, likewise", captains_delay(), Above(1.0)),
    ];
    claims.extend(trends.map(trend).into_iter().chain(for_every_k.map(of_every_k)));
    claims
}
