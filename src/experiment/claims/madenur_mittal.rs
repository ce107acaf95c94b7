//! Madenur and Mittal, "A delay-optimal group mutual exclusion algorithm for a tree network",
//! sections 4.1 and 4.2.

use super::verdict::Reading;
use super::verdict::Test::{self, Above, Below, CloseTo};
use super::{Judged, Scene, Scenes, Study, judge, mean_of, quotient};
use crate::base::time::{Nanos, exact};
use crate::experiment::setup::Setup;
use crate::experiment::sweep::Quantity;
use crate::measure::Measure::{Messages, SyncDelay, Throughput, Wait};
use crate::measure::{Estimate, Measure};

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
    let follows =
        |law: &Option<String>, form| law.as_ref().is_some_and(|law| law == "0" || law.starts_with(form));
    ["binary", "star", "fork"].contains(&setup.topology.as_str())
        && (setup.n, setup.choice.as_deref(), setup.switch_cost.as_str()) == (25, Some("random"), "0")
        && follows(&setup.think, "exp:")
        && follows(&setup.hold, "uniform:0..")
        && follows(&setup.delay, "exp:")
}

fn place(scene: &Scene) -> String {
    let Setup { topology, groups, think, hold, delay, .. } = scene.setup;
    let [think, hold, delay] = [think, hold, delay].map(|law| exact(mean_of(law) as Nanos));
    format!("{topology}, m={groups}, think {think}, hold {hold}, delay {delay}")
}

fn is_binary(scene: &Scene) -> bool {
    scene.setup.topology == "binary"
}

fn gain(scene: &Scene, measure: Measure) -> Option<Estimate> {
    scene.ratio(&Quantity::Mean(measure), "optimal", "gamma")
}

fn gains(scenes: &Scenes, wanted: impl Fn(&Scene) -> bool, measure: Measure) -> Vec<Reading> {
    scenes.read(wanted, |scene| gain(scene, measure), place)
}

/// The gain in each wanted scenario, over that in the one that `change` makes of it.
fn gains_over(
    scenes: &Scenes,
    wanted: impl Fn(&Scene) -> bool,
    measure: Measure,
    change: impl Fn(&mut Setup),
) -> Vec<Reading> {
    let value =
        |scene: &Scene| quotient(gain(scene, measure)?, gain(scenes.beside(scene, &change)?, measure)?);
    scenes.read(wanted, value, place)
}

/// The gain at the longest value of a law, over that at its shortest.
fn trend(scenes: &Scenes, measure: Measure, law: fn(&mut Setup) -> &mut Option<String>) -> Vec<Reading> {
    let law_of = |scene: &Scene| law(&mut scene.setup.clone()).clone();
    let mut laws: Vec<_> = scenes.0.iter().map(law_of).collect();
    laws.sort_by(|a, b| mean_of(a).total_cmp(&mean_of(b)));
    laws.dedup();
    let [shortest, .., longest] = &laws[..] else { return Vec::new() };
    gains_over(scenes, |scene| law_of(scene) == *longest, measure, |setup| law(setup).clone_from(shortest))
}

fn better_than(bound: f64, measure: Measure) -> Test {
    if measure.more_is_better() { Above(bound) } else { Below(bound) }
}

fn claims(scenes: &Scenes) -> Vec<Judged> {
    let mut claims = Vec::new();
    for (name, measure, best) in METRICS {
        let as_much_as = |trees: &str, wanted: fn(&Scene) -> bool| {
            let figure = format!("as {} as {best:.2}", if measure.more_is_better() { "high" } else { "low" });
            let finding = better_than(best, measure).somewhere(gains(scenes, wanted, measure));
            (format!("Fig. 2: OptimalGME's {name} over gamma's, on {trees}"), figure, finding)
        };
        let wins = better_than(1.0, measure);
        let loses = if measure.more_is_better() { Below(1.0) } else { Above(1.0) };
        claims.extend([
            as_much_as("the binary tree, as in the figure", is_binary),
            as_much_as("any of the three trees", |_| true),
            judge(
                format!("It wins in all cases: {name}, on all three trees"),
                wins,
                gains(scenes, |_| true, measure),
            ),
            judge(
                format!("Its ratio of {name} at the longest delay over that at the shortest"),
                wins,
                trend(scenes, measure, |setup| &mut setup.delay),
            ),
            judge(
                format!("Its ratio of {name} at the longest hold over that at the shortest"),
                loses,
                trend(scenes, measure, |setup| &mut setup.hold),
            ),
            judge(
                format!("Its ratio of {name} on star and fork over that on the binary tree"),
                CloseTo(1.0),
                gains_over(
                    scenes,
                    |scene| !is_binary(scene),
                    measure,
                    |setup| setup.topology = "binary".into(),
                ),
            ),
        ]);
    }
    for (name, measure) in
        [("messages", Messages), ("waiting time", Wait), ("synchronization delay", SyncDelay)]
    {
        claims.push(judge(
            format!("Section 4.1: its {name} over gamma's, with {MANY_GROUPS} groups or more"),
            Test::WELL_BELOW_1,
            gains(scenes, |scene| scene.setup.groups >= MANY_GROUPS, measure),
        ));
    }
    claims
}
