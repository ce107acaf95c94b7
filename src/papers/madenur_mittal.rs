//! Madenur and Mittal, "A delay-optimal group mutual exclusion algorithm for a tree network",
//! sections 4.1 and 4.2.

use super::study::{Case, Cases, Judged, Study, Value, follows, judge, mean_of, quotient};
use super::verdict::Reading;
use super::verdict::Test::{self, Above, Below, CloseTo};
use crate::base::{Law, Nanos, exact};
use crate::config::{Options, Setup};
use crate::measure::Measure::{Messages, SyncDelay, Throughput, Wait};
use crate::measure::{Measure, Quantity};
use crate::model::Choice;

pub(super) const STUDY: Study =
    Study { authors: "Madenur and Mittal", admits, requests: 250, caveats: CAVEATS, claims };

const CAVEATS: &[[&str; 3]] = &[
    [
        "The mean times and the number of groups",
        "not in the text; Fig. 2's axes may well give them",
        "our own, since our copy has the captions and not the figures; a miss below may come of that",
    ],
    [
        "OptimalGME and gamma",
        "prose; it points to report UTDCS-24-06 for OptimalGME's formal description",
        "reconstructed from the prose; we lack that report",
    ],
    ["The \"inverted fork\" tree", "only named", "fork is our guess at it"],
];

/// The paper's three metrics, each with the best ratio that it reports.
const METRICS: [(&str, Measure, f64); 3] =
    [("throughput", Throughput, 1.70), ("waiting time", Wait, 0.60), ("messages", Messages, 0.65)];

/// As many as processes, so that two requests in a row are seldom for one group.
const MANY_GROUPS: usize = 25;

fn admits(setup: &Setup) -> bool {
    ["binary", "star", "fork"].contains(&setup.topology().as_str())
        && (setup.n(), setup.choice, setup.is_plain_system()) == (25, Some(Choice::Random), true)
        && follows(setup.think, "exp:")
        && follows(setup.hold, "uniform:0..")
        && follows(setup.delay, "exp:")
}

fn place(Case { setup, .. }: &Case) -> String {
    let [think, hold, delay] = [setup.think, setup.hold, setup.delay].map(|law| exact(mean_of(law) as Nanos));
    format!("{}, groups={}, think {think}, hold {hold}, delay {delay}", setup.topology(), setup.groups())
}

fn is_binary(case: &Case) -> bool {
    case.setup.topology() == "binary"
}

fn gain(case: &Case, measure: Measure) -> Option<Value> {
    case.ratio(&Quantity::Mean(measure), "optimal", "gamma")
}

fn gains(cases: &Cases, wanted: impl Fn(&Case) -> bool, measure: Measure) -> Vec<Reading> {
    cases.read(wanted, |case| gain(case, measure), place)
}

/// The gain in each wanted scenario, over that in the one that `change` makes of it.
fn gains_over(
    cases: &Cases,
    wanted: impl Fn(&Case) -> bool,
    measure: Measure,
    change: impl Fn(&mut Options),
) -> Vec<Reading> {
    let value = |case: &Case| quotient(gain(case, measure)?, gain(cases.beside(case, &change)?, measure)?);
    cases.read(wanted, value, place)
}

/// The gain at the longest value of a law, over that at its shortest.
fn trend(cases: &Cases, measure: Measure, law: fn(&mut Options) -> &mut Option<Law>) -> Vec<Reading> {
    let law_of = |case: &Case| *law(&mut Options::clone(case.setup));
    let mut laws: Vec<_> = cases.0.iter().map(law_of).collect();
    laws.sort_by(|a, b| mean_of(*a).total_cmp(&mean_of(*b)));
    laws.dedup();
    let [shortest, .., longest] = &laws[..] else { return Vec::new() };
    gains_over(cases, |case| law_of(case) == *longest, measure, |setup| *law(setup) = *shortest)
}

fn better_than(bound: f64, measure: Measure) -> Test {
    if measure.more_is_better() { Above(bound) } else { Below(bound) }
}

fn claims(cases: &Cases) -> Vec<Judged> {
    let mut claims = Vec::new();
    for (name, measure, best) in METRICS {
        let as_much_as = |trees: &str, wanted: fn(&Case) -> bool| {
            let figure = format!("as {} as {best:.2}", if measure.more_is_better() { "high" } else { "low" });
            let judgement = better_than(best, measure).somewhere(gains(cases, wanted, measure));
            (format!("Fig. 2: OptimalGME's {name} over gamma's, on {trees}"), figure, judgement)
        };
        let wins = better_than(1.0, measure);
        let loses = if measure.more_is_better() { Below(1.0) } else { Above(1.0) };
        claims.push(as_much_as("the binary tree, as in the figure", is_binary));
        claims.push(as_much_as("any of the three trees", |_| true));
        let claim = format!("It wins in all cases: {name}, on all three trees");
        claims.push(judge(claim, wins, gains(cases, |_| true, measure)));
        let longest = |law| format!("Its ratio of {name} at the longest {law} over that at the shortest");
        claims.push(judge(longest("delay"), wins, trend(cases, measure, |setup| &mut setup.delay)));
        claims.push(judge(longest("hold"), loses, trend(cases, measure, |setup| &mut setup.hold)));
        let claim = format!("Its ratio of {name} on star and fork over that on the binary tree");
        let to_binary = |setup: &mut Options| setup.topology = Some("binary".into());
        claims.push(judge(claim, CloseTo(1.0), gains_over(cases, |it| !is_binary(it), measure, to_binary)));
    }
    for (name, measure) in
        [("messages", Messages), ("waiting time", Wait), ("synchronization delay", SyncDelay)]
    {
        let claim = format!("Section 4.1: its {name} over gamma's, with {MANY_GROUPS} groups or more");
        let readings = gains(cases, |case| case.setup.groups() >= MANY_GROUPS, measure);
        claims.push(judge(claim, Test::WELL_BELOW_1, readings));
    }
    claims
}
