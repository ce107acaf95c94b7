//! Y.-J. Joung, "The congenial talking philosophers problem in computer networks", Distributed
//! Computing 15 (2002): a process asks everyone for permission.

pub mod ra1;
mod ra2;

use super::family::Family;
use crate::engine::check::Transcript;
use crate::engine::{Algorithm, KnownRun};
use crate::protocol::Reach::Everyone;
use ra1::{RicartAgrawala, Sharing};
use ra2::{Capturing, Ra2};

pub fn ra2_family() -> Family {
    Family::new("ra2", ra2_with).described("K", "K generations capture; ra2 is ra2:1")
}

pub fn algorithms() -> [Algorithm; 3] {
    let ra2 = capturing("ra2", Capturing::Generations(1)).built_in(1).source("Joung, section 4");
    let ra1 = asking("ra1", Sharing::WithinGroup).built_in(3).source("Joung, section 3");
    let star = capturing("ra2-star", Capturing::WhileUnopposed).built_in(7).source("Joung, section 4.4");
    let ra1 = ra1.good_for("a few peers that must enter in order of asking");
    let ra2 = ra2.good_for("cheap messages, and few groups or long holds");
    let star = star.good_for("a few peers that mostly ask for one group");
    [ra1.claims_concurrent_occupancy(), Algorithm { also_checked: &["ra2:0", "ra2:3"], ..ra2 }, star]
}

pub fn ricart_agrawala() -> Algorithm {
    asking("ricart-agrawala", Sharing::Never)
        .built_in(9)
        .source("Ricart and Agrawala (ignores groups)")
        .good_for("a few peers, where nobody can share")
}

fn ra2_with(generations: &str) -> Result<Algorithm, String> {
    let generations = generations.parse().map_err(|_| "give the generations that capture, as in ra2:3")?;
    Ok(capturing(&format!("ra2:{generations}"), Capturing::Generations(generations)).built_in(1))
}

fn asking(name: &str, sharing: Sharing) -> Algorithm {
    Algorithm::new(name, Everyone, move |site| RicartAgrawala::new(site.id(), site.n(), sharing))
        .bounds("2(n-1) messages")
}

fn capturing(name: &str, capturing: Capturing) -> Algorithm {
    let algorithm = Algorithm::new(name, Everyone, move |site| Ra2::new(site.id(), site.n(), capturing))
        .bounds("3(n-1) messages, with vectors");
    let Some((explanation, parts)) = capturing.run_without_occupancy() else {
        return algorithm.claims_concurrent_occupancy();
    };
    Algorithm { known_run: Some(KnownRun { explanation, transcript: Transcript::new(&parts) }), ..algorithm }
}
