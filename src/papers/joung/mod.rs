//! Joung, "The congenial talking philosophers problem in computer networks", sections 3.3 and 4.4.
//!
//! A claim leaves a scenario out only where his own statement does.

mod capturing;
mod ra1;
mod ra2;
mod setting;

use super::study::{Cases, Judged, Study, follows};
use crate::config::Setup;
use crate::model::Choice;
use setting::N;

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
    (setup.topology().as_str(), setup.n(), setup.is_plain_system()) == ("complete", N, true)
        && [setup.hold, setup.delay] == ["exp:250ms", "exp:2ms"].map(|law| law.parse().ok())
        && follows(setup.think, "exp:")
        && matches!(setup.choice, Some(Choice::Random | Choice::Fixed))
        && (2..=N).contains(&setup.groups())
}

fn claims(cases: &Cases) -> Vec<Judged> {
    [ra1::claims(cases), ra2::claims(cases), capturing::claims(cases)].into_iter().flatten().collect()
}
