//! Joung, "The congenial talking philosophers problem in computer networks", sections 3.3 and 4.4.
//!
//! A claim leaves a scenario out only where his own statement does.

mod capturing;
mod ra1;
mod ra2;

use super::verdict::Reading;
use super::{Judged, Scene, Scenes, Study, mean_of};
use crate::base::time::{Nanos, exact};
use crate::experiment::setup::Setup;
use crate::experiment::sweep::Quantity;
use crate::measure::{Estimate, Measure};

const N: usize = 30;
const OTHERS: f64 = (N - 1) as f64;
const LONGEST_THINK: &str = "exp:9s";
/// What stands for his T0: the room used "in a mutually exclusive style".
const EXCLUSIVE: &str = "ricart-agrawala";

pub(super) const STUDY: Study = Study { authors: "Joung", admits, requests: 500, caveats: CAVEATS, claims };

const CAVEATS: &[[&str; 3]] = &[
    [
        "The figures",
        "Fig. 4, 5 and 7 to 10",
        "our copy has the captions and not the figures, so we judge his words, partly at points of our own",
    ],
    ["RA2(k) and RA2*", "prose", "reconstructed from the prose"],
    [
        "The order of the first requests",
        "not in the text",
        "by process number; with fixed choice and think 0, RA1 and RA2(0) keep that order",
    ],
];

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

/// An algorithm's mean in one scenario over that in another, which has the same seeds.
fn across(measure: Measure, algorithm: &str, above: &Scene, below: &Scene) -> Option<Estimate> {
    Some(Quantity::Mean(measure).estimate(above.trials(algorithm)?, Some(below.trials(algorithm)?)))
}

/// For each wanted m, a `value` of its scenarios at full contention and at the lowest.
fn ends_of_contention(
    scenes: &Scenes,
    wanted: impl Fn(&Scene) -> bool,
    value: impl Fn(&Scene, &Scene) -> Option<Estimate>,
) -> Vec<Reading> {
    let lowest = |scene: &Scene| scenes.beside(scene, |setup| setup.think = Some(LONGEST_THINK.into()));
    read(scenes, |scene| wanted(scene) && think_ms(scene) == 0.0, |scene| value(scene, lowest(scene)?))
}

fn claims(scenes: &Scenes) -> Vec<Judged> {
    [ra1::claims(scenes), ra2::claims(scenes), capturing::claims(scenes)].into_iter().flatten().collect()
}
