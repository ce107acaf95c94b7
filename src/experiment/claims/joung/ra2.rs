//! Section 4.4: Figures 7 and 8.

use super::{EXCLUSIVE, N, OTHERS, across, ends_of_contention, is_fixed, read, think_ms};
use crate::experiment::claims::verdict::Test::{self, Above, Below};
use crate::experiment::claims::{Judged, Scene, Scenes, judge, quotient};
use crate::experiment::sweep::Quantity::Mean;
use crate::measure::Estimate;
use crate::measure::Measure::{ForumSwitches, Messages, RoundSize, Throughput};

pub(super) fn claims(scenes: &Scenes) -> Vec<Judged> {
    let mut claims = figure_7(scenes);
    claims.extend(figure_8(scenes));
    claims
}

fn gain(scene: &Scene, algorithm: &str) -> Option<Estimate> {
    scene.ratio(&Mean(Throughput), algorithm, EXCLUSIVE)
}

fn figure_7(scenes: &Scenes) -> Vec<Judged> {
    let over_exclusive = |scene: &Scene| {
        let exclusive =
            scenes.beside(scene, |setup| (setup.groups, setup.choice) = (N, Some("fixed".into())))?;
        across(ForumSwitches, "ra2", scene, exclusive)
    };
    vec![
        judge(
            "Fig. 7: RA2's round size at full contention over that at the lowest",
            Above(1.0),
            ends_of_contention(scenes, |_| true, |full, low| across(RoundSize, "ra2", full, low)),
        ),
        judge(
            "Fig. 7: the same for its throughput ratio",
            Above(1.0),
            ends_of_contention(scenes, |_| true, |full, low| quotient(gain(full, "ra2")?, gain(low, "ra2")?)),
        ),
        judge(
            "Fig. 7: RA2's forum switches with up to 10 fora over those with m=30*",
            Test::WELL_BELOW_1,
            read(scenes, |scene| scene.setup.groups <= 10, over_exclusive),
        ),
        judge(
            "Fig. 7, 8: RA2's throughput over RA1's",
            Test::WELL_ABOVE_1,
            read(scenes, |_| true, |scene| scene.ratio(&Mean(Throughput), "ra2", "ra1")),
        ),
        judge(
            "Fig. 7, 8: RA2's messages over N-1",
            Below(2.3),
            read(scenes, |_| true, |scene| scene.mean_over(Messages, "ra2", OTHERS)),
        ),
    ]
}

/// That RA2 declines more gradually with m can be said of its whole throughput, or of what it
/// gains over mutual exclusion. He does not say which, so both are judged.
fn figure_8(scenes: &Scenes) -> Vec<Judged> {
    let shares_kept = |floor: f64| {
        let above_floor = |scene: &Scene, algorithm| {
            gain(scene, algorithm).map(|gain| Estimate { mean: gain.mean.map(|mean| mean - floor), ..gain })
        };
        let value = |scene: &Scene| {
            let two_fora = scenes.beside(scene, |setup| setup.groups = 2)?;
            let kept =
                |algorithm| quotient(above_floor(scene, algorithm)?, above_floor(two_fora, algorithm)?);
            quotient(kept("ra1")?, kept("ra2")?)
        };
        read(scenes, |scene| !is_fixed(scene) && scene.setup.groups > 2 && is_in_figure_8(scene), value)
    };
    vec![
        judge(
            "Fig. 8 against 5: RA2 declines more gradually with m. The share of its throughput ratio at m=2 \
            that RA1 keeps, over the share that RA2 keeps",
            Below(1.0),
            shares_kept(0.0),
        ),
        judge("Fig. 8 against 5: the same for the part of that ratio above 1", Below(1.0), shares_kept(1.0)),
    ]
}

fn is_in_figure_8(scene: &Scene) -> bool {
    [0.0, 250.0, 500.0, 1000.0, 4000.0].contains(&think_ms(scene))
}
