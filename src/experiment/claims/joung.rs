//! Joung, "The congenial talking philosophers problem in computer networks", sections 3.3 and 4.4.

use super::verdict::Test::{Above, Below, CloseTo, Equal};
use super::verdict::{Finding, Reading};
use super::{Claims, Scene, Scenes, Study, mean_of};
use crate::base::time::{Nanos, exact};
use crate::experiment::setup::Setup;
use crate::experiment::sweep::Quantity;
use crate::measure::Estimate;
use crate::measure::Measure::{ForumSwitches, Messages, RoundSize, Throughput, Wait};

const N: usize = 30;
const OTHERS: f64 = (N - 1) as f64;
/// What stands for his T0: the room used "in a mutually exclusive style".
const EXCLUSIVE: &str = "ricart-agrawala";

pub(super) const STUDY: Study = Study { authors: "Joung", admits, requests: 500, claims };

fn admits(setup: &Setup) -> bool {
    let given = [&setup.hold, &setup.delay].map(Option::as_deref);
    (setup.topology.as_str(), setup.n, setup.switch_cost.as_str()) == ("complete", N, "0")
        && given == [Some("exp:250ms"), Some("exp:2ms")]
        && setup.think.as_ref().is_some_and(|law| law == "0" || law.starts_with("exp:"))
        && matches!(setup.choice.as_deref(), Some("random" | "fixed"))
        && (2..=N).contains(&setup.groups)
}

fn is_fixed(scene: &Scene) -> bool {
    scene.setup.choice.as_deref() == Some("fixed")
}

fn fora(scene: &Scene) -> f64 {
    scene.setup.groups as f64
}

fn think_ms(scene: &Scene) -> f64 {
    mean_of(&scene.setup.think) / 1e6
}

/// The four cases of Figure 10.
fn is_in_figure_10(scene: &Scene) -> bool {
    is_fixed(scene) && [2, 5].contains(&scene.setup.groups) && [250.0, 1000.0].contains(&think_ms(scene))
}

fn place(scene: &Scene) -> String {
    let star = if is_fixed(scene) { "*" } else { "" };
    format!("m={}{star}, think {}", scene.setup.groups, exact(mean_of(&scene.setup.think) as Nanos))
}

fn read(
    scenes: &Scenes,
    wanted: impl Fn(&Scene) -> bool,
    value: impl Fn(&Scene) -> Option<Estimate>,
) -> Vec<Reading> {
    scenes.read(wanted, value, place)
}

fn claims(scenes: &Scenes) -> Claims {
    [of_ra1(scenes), of_ra2(scenes), of_capturing(scenes)].into_iter().flatten().collect()
}

fn of_ra1(scenes: &Scenes) -> Claims {
    let round_size = |scene: &Scene| scene.mean_over(RoundSize, "ra1", fora(scene) / (fora(scene) - 1.0));
    let switches =
        |scene: &Scene| scene.mean_over(ForumSwitches, "ra1", N as f64 - N as f64 / fora(scene) + 1.0);
    vec![
        (
            "Fig. 4, 5: with random choice, RA1's round size over m/(m-1)",
            "close to 1",
            CloseTo(1.0).everywhere(read(scenes, |scene| !is_fixed(scene), round_size)),
        ),
        (
            "Fig. 4: the same with fixed choice, at the lowest contention",
            "close to 1",
            CloseTo(1.0).everywhere(read(
                scenes,
                |scene| is_fixed(scene) && think_ms(scene) == 9000.0,
                round_size,
            )),
        ),
        (
            "Fig. 4, 5: with random choice at full contention, RA1's forum switches over N-N/m+1",
            "approach 1",
            CloseTo(1.0).everywhere(read(
                scenes,
                |scene| !is_fixed(scene) && think_ms(scene) == 0.0,
                switches,
            )),
        ),
        (
            "Fig. 4: the same with fixed choice",
            "approach 1",
            CloseTo(1.0)
                .everywhere(read(scenes, |scene| is_fixed(scene) && think_ms(scene) == 0.0, switches))
                .map(hangs_on_the_start),
        ),
        (
            "Fig. 5: with 30 fora, RA1's throughput over mutual exclusion's",
            "close to 1",
            CloseTo(1.0).everywhere(read(
                scenes,
                |scene| scene.setup.groups == N,
                |scene| scene.ratio(Throughput, "ra1", EXCLUSIVE),
            )),
        ),
        (
            "RA1's messages over N-1",
            "2",
            Equal(2.0).everywhere(read(scenes, |_| true, |scene| scene.mean_over(Messages, "ra1", OTHERS))),
        ),
    ]
}

/// With fixed fora and no thinking, RA1 keeps the order of the very first requests, and the paper
/// does not say what that was.
fn hangs_on_the_start(mut finding: Finding) -> Finding {
    if !finding.holds {
        finding.verdict += "; hangs on the first requests' order, not given";
    }
    finding
}

fn of_ra2(scenes: &Scenes) -> Claims {
    let is_contended = |scene: &Scene| scene.setup.groups <= 10 && think_ms(scene) <= 1000.0;
    let beside = |scene: &Scene, measure, wanted: &dyn Fn(&Scene) -> bool| {
        let is_alike =
            |other: &&Scene| wanted(other) && other.table[0].row.machine == scene.table[0].row.machine;
        let other = scenes.0.iter().find(is_alike)?;
        Some(Quantity::Mean(measure).estimate(scene.trials("ra2")?, Some(other.trials("ra2")?)))
    };
    let over_lowest_contention = |scene: &Scene| {
        let same_fora = |other: &Scene| (fora(other), is_fixed(other)) == (fora(scene), is_fixed(scene));
        beside(scene, RoundSize, &|other| same_fora(other) && think_ms(other) == 9000.0)
    };
    let over_exclusive = |scene: &Scene| {
        beside(scene, ForumSwitches, &|other| {
            is_fixed(other) && other.setup.groups == N && think_ms(other) == think_ms(scene)
        })
    };
    vec![
        (
            "Fig. 7: RA2's messages over N-1",
            "at most 2.3",
            Below(2.3).everywhere(read(scenes, |_| true, |scene| scene.mean_over(Messages, "ra2", OTHERS))),
        ),
        (
            "Fig. 7: RA2's round size at full contention over that at the lowest, but for m=30*",
            "above 1",
            Above(1.0).everywhere(read(
                scenes,
                |scene| think_ms(scene) == 0.0 && !(is_fixed(scene) && scene.setup.groups == N),
                over_lowest_contention,
            )),
        ),
        (
            "Fig. 7: RA2's forum switches with up to 10 fora over those with m=30*",
            "well below 1",
            Below(1.0).everywhere(read(scenes, |scene| scene.setup.groups <= 10, over_exclusive)),
        ),
        (
            "Fig. 7: RA2's throughput over RA1's, with up to 10 fora and contention of 20% or more",
            "well above 1",
            Above(1.0).everywhere(read(scenes, is_contended, |scene| scene.ratio(Throughput, "ra2", "ra1"))),
        ),
    ]
}

fn of_capturing(scenes: &Scenes) -> Claims {
    let deeper = |measure| read(scenes, is_in_figure_10, |scene| scene.ratio(measure, "ra2:10", "ra2:1"));
    let captains = |scene: &Scene| {
        Some(
            Quantity::WaitAs("captain".into())
                .estimate(scene.trials("ra2:10")?, Some(scene.trials("ra2:1")?)),
        )
    };
    // The paper leaves out m=5* with think 1s, where a successor rarely meets anyone to capture.
    let rounds_grow =
        |scene: &Scene| is_in_figure_10(scene) && (scene.setup.groups, think_ms(scene)) != (5, 1000.0);
    vec![
        (
            "Fig. 9: RA2(0)'s messages over N-1",
            "2",
            Equal(2.0).everywhere(read(scenes, |_| true, |scene| scene.mean_over(Messages, "ra2:0", OTHERS))),
        ),
        (
            "Fig. 9: RA2*'s throughput over RA2(1)'s",
            "close to 1",
            CloseTo(1.0).everywhere(read(
                scenes,
                |_| true,
                |scene| scene.ratio(Throughput, "ra2-star", "ra2:1"),
            )),
        ),
        (
            "Fig. 10: RA2(1)'s throughput over RA2(0)'s",
            "well above 1",
            Above(1.0)
                .everywhere(read(scenes, is_in_figure_10, |scene| scene.ratio(Throughput, "ra2:1", "ra2:0"))),
        ),
        (
            "Fig. 10: RA2(10)'s throughput over RA2(1)'s",
            "close to 1",
            CloseTo(1.0).everywhere(deeper(Throughput)),
        ),
        (
            "Fig. 10: RA2(10)'s overall delay over RA2(1)'s",
            "close to 1",
            CloseTo(1.0).everywhere(deeper(Wait)),
        ),
        (
            "Fig. 10: RA2(10)'s messages over RA2(1)'s",
            "close to 1",
            CloseTo(1.0).everywhere(deeper(Messages)),
        ),
        (
            "Fig. 10: RA2(10)'s captain's delay over RA2(1)'s, where rounds grow with k",
            "above 1",
            Above(1.0).everywhere(read(scenes, rounds_grow, captains)),
        ),
    ]
}
