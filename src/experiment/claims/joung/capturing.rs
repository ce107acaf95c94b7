//! Section 4.4: Figures 9 and 10, on the ways of capturing.

use super::{OTHERS, is_fixed, read, think_ms};
use crate::experiment::claims::verdict::Reading;
use crate::experiment::claims::verdict::Test::{self, Above, Below, CloseTo, Equal};
use crate::experiment::claims::{Judged, Scene, Scenes, judge, quotient};
use crate::experiment::sweep::Quantity::{self, Mean};
use crate::measure::Estimate;
use crate::measure::Measure::{ForumSwitches, Messages, RoundSize, Throughput, Wait};

const NONE: &str = "ra2:0";
const ONE: &str = "ra2:1";

type Cases = fn(&Scene) -> bool;

pub(super) fn claims(scenes: &Scenes) -> Vec<Judged> {
    let mut claims = figure_9(scenes);
    claims.extend(figure_10(scenes));
    claims
}

fn captains_delay() -> Quantity {
    Quantity::WaitAs("captain".into())
}

/// A reading for each of some algorithms in each case.
fn read_each(
    scenes: &Scenes,
    cases: Cases,
    algorithms: &[&str],
    value: impl Fn(&Scene, &str) -> Option<Estimate>,
) -> Vec<Reading> {
    let of = |algorithm: &&str| {
        let mut readings = read(scenes, cases, |scene| value(scene, algorithm));
        readings.iter_mut().for_each(|reading| reading.place += &format!(", {algorithm}"));
        readings
    };
    algorithms.iter().flat_map(of).collect()
}

fn ratios(scenes: &Scenes, cases: Cases, quantity: Quantity, above: &[&str], below: &str) -> Vec<Reading> {
    read_each(scenes, cases, above, |scene, above| scene.ratio(&quantity, above, below))
}

/// Both figures say that capturing is significantly better than none, in all but messages.
fn against_no_capturing(scenes: &Scenes, cases: Cases, lead: &str, algorithms: &[&str]) -> Vec<Judged> {
    let claim = |(name, quantity, test)| {
        judge(format!("{lead} over RA2(0): {name}"), test, ratios(scenes, cases, quantity, algorithms, NONE))
    };
    [
        ("round size", Mean(RoundSize), Test::WELL_ABOVE_1),
        ("forum switches", Mean(ForumSwitches), Test::WELL_BELOW_1),
        ("throughput", Mean(Throughput), Test::WELL_ABOVE_1),
        ("overall delay", Mean(Wait), Test::WELL_BELOW_1),
        ("captain's delay", captains_delay(), Test::WELL_BELOW_1),
    ]
    .map(claim)
    .into()
}

fn figure_9(scenes: &Scenes) -> Vec<Judged> {
    let cases: Cases = |scene| is_fixed(scene) && scene.setup.groups == 2;
    let (capturing, deeper) = (["ra2-star", ONE, "ra2:3", "ra2:10"], ["ra2:3", "ra2:10"]);
    let over_one = |quantity, above: &[&str]| ratios(scenes, cases, quantity, above, ONE);
    let messages = || ratios(scenes, cases, Mean(Messages), &capturing, NONE);
    let later_gain_over_first = |measure| {
        read_each(scenes, cases, &deeper, |scene, algorithm| {
            quotient(scene.ratio(&Mean(measure), algorithm, ONE)?, scene.ratio(&Mean(measure), ONE, NONE)?)
        })
    };
    let mut claims = against_no_capturing(scenes, cases, "Fig. 9: each way of capturing", &capturing);
    claims.extend([
        judge("Fig. 9: the same for messages, which grow", Above(1.0), messages()),
        judge("Fig. 9: the same, for they grow only slightly", CloseTo(1.0), messages()),
        judge(
            "Fig. 9, 10: RA2(0)'s messages over N-1",
            Equal(2.0),
            read(scenes, |_| true, |scene| scene.mean_over(Messages, NONE, OTHERS)),
        ),
        judge("Fig. 9: RA2* over RA2(1): round size", CloseTo(1.0), over_one(Mean(RoundSize), &["ra2-star"])),
        judge(
            "Fig. 9: RA2* over RA2(1): throughput",
            CloseTo(1.0),
            over_one(Mean(Throughput), &["ra2-star"]),
        ),
        judge(
            "Fig. 9: RA2(3), RA2(10) over RA2(1): round size",
            Above(1.0),
            over_one(Mean(RoundSize), &deeper),
        ),
        judge(
            "Fig. 9: the factor by which those raise round size, over that from RA2(0) to RA2(1)",
            Below(1.0),
            later_gain_over_first(RoundSize),
        ),
        judge("Fig. 9: the same for throughput", Below(1.0), later_gain_over_first(Throughput)),
        judge(
            "Fig. 9: RA2(3), RA2(10) over RA2(1): captain's delay, \"generally\"",
            Above(1.0),
            over_one(captains_delay(), &deeper),
        ),
    ]);
    claims
}

fn is_in_figure_10(scene: &Scene) -> bool {
    is_fixed(scene) && [2, 5].contains(&scene.setup.groups) && [250.0, 1000.0].contains(&think_ms(scene))
}

/// The case in which he finds that k makes no difference.
fn is_sparse(scene: &Scene) -> bool {
    is_fixed(scene) && (scene.setup.groups, think_ms(scene)) == (5, 1000.0)
}

fn figure_10(scenes: &Scenes) -> Vec<Judged> {
    let all: Cases = is_in_figure_10;
    let three = (" in the three other cases", (|scene| is_in_figure_10(scene) && !is_sparse(scene)) as Cases);
    let (sparse, four) = ((" at m=5* and think 1s", is_sparse as Cases), ("", all));
    let deeper = ["ra2:2", "ra2:3", "ra2:5", "ra2:10"];
    let trend = |(name, quantity, (place, cases), test)| {
        let claim = format!("Fig. 10: k above 1 over k=1{place}: {name}");
        judge(claim, test, ratios(scenes, cases, quantity, &deeper, ONE))
    };
    let others = [&[NONE], &deeper[..]].concat();
    let of_every_k = |(name, quantity, test)| {
        judge(
            format!("Fig. 10: any other k over k=1: {name}"),
            test,
            ratios(scenes, all, quantity, &others, ONE),
        )
    };
    let mut claims = against_no_capturing(scenes, all, "Fig. 10: RA2(1)", &[ONE]);
    claims.extend(
        [
            ("round size", Mean(RoundSize), sparse, CloseTo(1.0)),
            ("forum switches", Mean(ForumSwitches), sparse, CloseTo(1.0)),
            ("round size", Mean(RoundSize), three, Above(1.0)),
            ("forum switches", Mean(ForumSwitches), three, Below(1.0)),
            ("captain's delay", captains_delay(), three, Above(1.0)),
            ("throughput", Mean(Throughput), four, CloseTo(1.0)),
            ("overall delay", Mean(Wait), four, CloseTo(1.0)),
        ]
        .map(trend),
    );
    claims.extend(
        [
            ("messages", Mean(Messages), CloseTo(1.0)),
            ("throughput, which k=1 makes best \"in general\"", Mean(Throughput), Below(1.0)),
            ("overall delay, likewise", Mean(Wait), Above(1.0)),
            ("captain's delay, likewise", captains_delay(), Above(1.0)),
        ]
        .map(of_every_k),
    );
    claims
}
