//! Madenur and Mittal, "A delay-optimal group mutual exclusion algorithm for a tree network",
//! section 4.2. They give the laws, but neither their means nor the number of groups.

use super::verdict::Test::{Above, Below, CloseTo};
use super::verdict::{Finding, Test};
use super::{Claims, Scene, Scenes, Study, mean_of};
use crate::base::time::{Nanos, exact};
use crate::experiment::setup::Setup;
use crate::measure::Measure::{Messages, Throughput, Wait};
use crate::measure::{Estimate, Measure};

pub(super) const STUDY: Study = Study { authors: "Madenur and Mittal", admits, requests: 250, claims };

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

fn gain(scene: &Scene, measure: Measure) -> Option<Estimate> {
    scene.ratio(measure, "optimal", "gamma")
}

/// The gain in throughput, over that in the scenario that `change` makes of this one. The two
/// intervals are added as if the runs were independent.
fn gain_over(scenes: &Scenes, scene: &Scene, change: impl Fn(&mut Setup)) -> Option<Estimate> {
    let mut setup = scene.setup.clone();
    change(&mut setup);
    let is_it =
        |other: &&Scene| *other.setup == setup && other.table[0].row.machine == scene.table[0].row.machine;
    let (above, below) = (gain(scene, Throughput)?, gain(scenes.0.iter().find(is_it)?, Throughput)?);
    let mean = above.mean? / below.mean?;
    let share = |estimate: Estimate| Some(estimate.ci95? / estimate.mean?);
    let ci95 = share(above).zip(share(below)).map(|(above, below)| mean * above.hypot(below));
    Some(Estimate { mean: Some(mean), ci95 })
}

/// The gain in throughput at the longest value of a law, over that at its shortest.
fn trend(scenes: &Scenes, test: Test, law: fn(&mut Setup) -> &mut Option<String>) -> Option<Finding> {
    let law_of = |scene: &Scene| law(&mut scene.setup.clone()).clone();
    let by_mean = |a: &Option<String>, b: &Option<String>| mean_of(a).total_cmp(&mean_of(b));
    let shortest = scenes.0.iter().map(law_of).min_by(by_mean)?;
    let longest = scenes.0.iter().map(law_of).max_by(by_mean).filter(|longest| *longest != shortest)?;
    let wanted = |scene: &Scene| scene.setup.topology == "binary" && law_of(scene) == longest;
    test.everywhere(scenes.read(
        wanted,
        |scene| gain_over(scenes, scene, |setup| law(setup).clone_from(&shortest)),
        place,
    ))
}

fn claims(scenes: &Scenes) -> Claims {
    let is_binary = |scene: &Scene| scene.setup.topology == "binary";
    let gains = |measure| scenes.read(is_binary, |scene| gain(scene, measure), place);
    let over_binary = |scene: &Scene| gain_over(scenes, scene, |setup| setup.topology = "binary".into());
    let mut claims = vec![
        (
            "Fig. 2: OptimalGME's throughput over gamma's",
            "as high as 1.70",
            Above(1.70).somewhere(gains(Throughput)),
        ),
        ("Fig. 2: its waiting time over gamma's", "as low as 0.60", Below(0.60).somewhere(gains(Wait))),
        ("Fig. 2: its messages over gamma's", "as low as 0.65", Below(0.65).somewhere(gains(Messages))),
        ("It wins in all cases: throughput", "above 1", Above(1.0).everywhere(gains(Throughput))),
        ("It wins in all cases: waiting time", "below 1", Below(1.0).everywhere(gains(Wait))),
        ("It wins in all cases: messages", "below 1", Below(1.0).everywhere(gains(Messages))),
        (
            "Its throughput ratio at the longest delay over that at the shortest",
            "above 1",
            trend(scenes, Above(1.0), |setup| &mut setup.delay),
        ),
        (
            "Its throughput ratio at the longest hold over that at the shortest",
            "below 1",
            trend(scenes, Below(1.0), |setup| &mut setup.hold),
        ),
        (
            "Its throughput ratio on star and fork over that on the binary tree",
            "close to 1",
            CloseTo(1.0).everywhere(scenes.read(|scene| !is_binary(scene), over_binary, place)),
        ),
    ];
    let findings = claims.iter_mut().filter_map(|(_, _, finding)| finding.as_mut());
    for finding in findings.filter(|finding| !finding.holds) {
        finding.verdict += "; hangs on parameters not given";
    }
    claims
}
