//! Section 3.3: Figures 4 and 5.

use super::{EXCLUSIVE, N, OTHERS, across, ends_of_contention, fora, is_fixed, read, think_ms};
use crate::experiment::claims::verdict::Test::{Below, CloseTo, Equal};
use crate::experiment::claims::{Judged, Scene, Scenes, judge, quotient};
use crate::experiment::sweep::Quantity::Mean;
use crate::measure::Estimate;
use crate::measure::Measure::{ForumSwitches, Messages, RoundSize, Throughput};

pub(super) fn claims(scenes: &Scenes) -> Vec<Judged> {
    // Equations 2 and 1.
    let expected_size = |scene: &Scene| fora(scene) / (fora(scene) - 1.0);
    let round_size = |scene: &Scene| scene.mean_over(RoundSize, "ra1", expected_size(scene));
    let switches =
        |scene: &Scene| scene.mean_over(ForumSwitches, "ra1", N as f64 - N as f64 / fora(scene) + 1.0);
    let shrinking = || ends_of_contention(scenes, is_fixed, |full, low| across(RoundSize, "ra1", full, low));
    let gain = |scene: &Scene| scene.ratio(&Mean(Throughput), "ra1", EXCLUSIVE);
    let gain_over_size = |scene: &Scene| {
        quotient(gain(scene)?, Estimate { mean: Some(expected_size(scene)), ci95: Some(0.0) })
    };
    vec![
        judge(
            "Fig. 4, 5: with random choice, RA1's round size over m/(m-1)",
            CloseTo(1.0),
            read(scenes, |scene| !is_fixed(scene), round_size),
        ),
        judge(
            "Fig. 4: the same with fixed choice, at the lowest contention",
            CloseTo(1.0),
            read(scenes, |scene| is_fixed(scene) && think_ms(scene) == 9000.0, round_size),
        ),
        judge(
            "Fig. 4: with fixed choice, RA1's round size at full contention over that at the lowest",
            Below(1.0),
            shrinking(),
        ),
        judge("Fig. 4: the same, for it falls only slightly", CloseTo(1.0), shrinking()),
        judge(
            "Fig. 4, 5: with random choice at full contention, RA1's forum switches over N-N/m+1",
            CloseTo(1.0),
            read(scenes, |scene| !is_fixed(scene) && think_ms(scene) == 0.0, switches),
        ),
        judge(
            "Fig. 4: the same with fixed choice",
            CloseTo(1.0),
            read(scenes, |scene| is_fixed(scene) && think_ms(scene) == 0.0, switches),
        ),
        judge(
            "Fig. 4, 5: RA1 offers little concurrency, which we read as: its throughput ratio over m/(m-1)",
            Below(1.0),
            read(scenes, |_| true, gain_over_size),
        ),
        judge(
            "Fig. 4, 5: with 30 fora, RA1's throughput over mutual exclusion's",
            CloseTo(1.0),
            read(scenes, |scene| scene.setup.groups == N, gain),
        ),
        judge(
            "RA1's messages over N-1",
            Equal(2.0),
            read(scenes, |_| true, |scene| scene.mean_over(Messages, "ra1", OTHERS)),
        ),
    ]
}
