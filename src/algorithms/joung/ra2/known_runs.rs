//! Runs in which RA2(k) and RA2* lack concurrent occupancy. Most are too long or too rare for a
//! search, so `check` replays them.
//!
//! All end alike. A successor has acknowledged p1, is captured, and cannot capture p1 in turn. Its
//! capturer leaves before it hears p1, and then tells p1 that the acknowledgment is stale.

use super::Capturing;

const P0_IS_CAPTAIN: &str = "p0 asks for 0; p1 hears p0; p2 hears p0; p0 hears p1; p0 hears p2";
const P2_SUCCEEDS_P0: &str = "p2 asks for 0; p0 hears p2; p2 hears p0; p0 leaves";
const P2_SUCCEEDS_P0_AND_P0_P2: &str = "
    p2 asks for 0; p0 hears p2; p2 hears p0; p0 leaves;
    p0 asks for 0; p2 hears p0; p0 hears p2; p2 leaves";
const P2_SHUTS_P1_OUT: &str =
    "p1 asks for 0; p2 asks for 0; p2 hears p1; p0 hears p2; p2 hears p0; p0 leaves";
const P0_SHUTS_P1_OUT: &str =
    "p1 asks for 0; p0 asks for 0; p0 hears p1; p2 hears p0; p0 hears p2; p2 leaves";

/// p1 captures p3 into group 1, and p2 does not learn of it. p0 outranks p3, so its Start will not
/// make p2 drop p3's request.
const P0_IS_CAPTAIN_AND_P2_KEEPS_A_GRANTED_REQUEST: &str = "
    p1 asks for 1; p0 hears p1; p2 hears p1; p3 hears p1; p1 hears p0; p1 hears p2; p1 hears p3;
    p0 asks for 0; p3 asks for 1;
    p1 hears p3; p3 hears p1; p3 leaves; p1 leaves; p2 hears p3;
    p1 hears p0; p2 hears p0; p3 hears p0; p0 hears p1; p0 hears p2; p0 hears p3; p0 hears p3";

impl Capturing {
    /// Why it lacks concurrent occupancy, and the parts of a transcript that shows it, each with
    /// how often it is played. None where nobody captures.
    pub fn run_without_occupancy(self) -> Option<(&'static str, Vec<(&'static str, u32)>)> {
        Some(match self {
            Self::Generations(0) => return None,
            Self::Generations(1) => (
                "Joung's Theorem 4.9 claims concurrent occupancy, but Fig. 6 does not have it: a capture \
                voids an acknowledgment, and the next one comes only when the successor leaves.",
                chain_of(1),
            ),
            Self::Generations(generations) => (
                "RA2(k) lacks concurrent occupancy for every k above 0: a capture voids an acknowledgment, \
                and a successor of generation k, who cannot capture, sends the next one only when it leaves.",
                chain_of(generations),
            ),
            Self::WhileUnopposed => (
                "RA2* lacks concurrent occupancy: a capture voids an acknowledgment, and a successor who \
                takes another group's request to be waiting still sends the next one only when it leaves.",
                vec![(P0_IS_CAPTAIN_AND_P2_KEEPS_A_GRANTED_REQUEST, 1), (P2_SHUTS_P1_OUT, 1)],
            ),
        })
    }
}

/// p0 and p2 capture each other in turn, down to the last generation.
fn chain_of(generations: u32) -> Vec<(&'static str, u32)> {
    let mut parts = vec![(P0_IS_CAPTAIN, 1), (P2_SUCCEEDS_P0_AND_P0_P2, (generations - 1) / 2)];
    if generations.is_multiple_of(2) {
        parts.extend([(P2_SUCCEEDS_P0, 1), (P0_SHUTS_P1_OUT, 1)]);
    } else {
        parts.push((P2_SHUTS_P1_OUT, 1));
    }
    parts
}
