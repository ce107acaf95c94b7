//! The page's one script, and what it needs to know.

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use sha2::{Digest, Sha256};

use super::winners::Leads;
use crate::algorithms::Catalog;
use crate::base::printable;
use crate::report::plot::Palette;

pub struct Script {
    pub text: String,
    /// By which the page's policy allows it, and no other.
    pub hash: String,
}

impl Script {
    pub fn new() -> Self {
        let lines = include_str!("../../../templates/report.js").lines().map(str::trim);
        let text =
            Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with("//"))).join("\n");
        Self { hash: BASE64_STANDARD.encode(Sha256::digest(&text)), text }
    }
}

pub struct Choice {
    pub algorithm: String,
    pub colour: &'static str,
    /// The sets that it is in, with spaces between them.
    pub sets: String,
}

/// What the plots can be narrowed to.
pub struct Chooser {
    pub choices: Vec<Choice>,
    /// Those that hold some of the algorithms, and not all.
    pub sets: Vec<&'static str>,
}

impl Chooser {
    pub fn of(algorithms: &IndexSet<&str>, scenarios: &[Leads], palette: &Palette) -> Self {
        let names = Vec::from_iter(algorithms.iter().map(|name| printable(name)));
        let leaders =
            scenarios.iter().flat_map(|it| it.leads.iter().flatten()).map(|lead| lead.algorithm.as_str());
        let catalog = Catalog::built_in();
        let built_in = catalog.sets().filter(|(set, _)| *set != "all");
        let mut sets: Vec<(&str, IndexSet<&str>)> = vec![("leaders", leaders.collect())];
        sets.extend(built_in.map(|(set, members)| (set, members.into_iter().map(|it| it.name()).collect())));
        sets.retain(|(_, members)| {
            (1..names.len()).contains(&names.iter().filter(|it| members.contains(it.as_str())).count())
        });
        let choice = |(algorithm, name): (&&str, &String)| {
            let own = sets.iter().filter(|(_, members)| members.contains(name.as_str())).map(|(set, _)| *set);
            Choice {
                algorithm: name.clone(),
                colour: palette.colour(algorithm),
                sets: Vec::from_iter(own).join(" "),
            }
        };
        Self {
            choices: algorithms.iter().zip(&names).map(choice).collect(),
            sets: sets.iter().map(|(set, _)| *set).collect(),
        }
    }
}
