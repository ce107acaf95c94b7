//! `list`: the algorithms of the catalog.

use super::terminal;
use crate::base::Result;
use crate::protocol::Reach;
use crate::report::{Block, Markup, TextTable};
use crate::{Algorithm, Catalog};

const LEGEND: &str = "Bounds are as published: messages an entry, and synchronization delay in hops under heavy load. \
    m is the number of groups, q the size of a quorum, h the tree's diameter, and h_I its height from the first root. \
    A reconstruction was built from prose, since its paper gives no pseudocode.";

pub fn run(catalog: &Catalog) -> Result<()> {
    let table = |header: &[&str], cells: fn(&Algorithm) -> Vec<&str>| {
        let row = |it| cells(it).into_iter().map(String::from).collect();
        Block::Table(TextTable::new(header, header.len(), catalog.algorithms().iter().map(row)))
    };
    let mut blocks = vec![
        table(&["algorithm", "source", "bounds"], |it| vec![&it.name, &it.source, &it.bounds]),
        Block::Paragraph(LEGEND.into()),
        table(&["algorithm", "talks to", "a good choice with"], |it| {
            vec![&it.name, peers(it.reach), &it.good_for]
        }),
    ];
    for family in catalog.families() {
        let meaning = if family.meaning.is_empty() { "takes a parameter" } else { family.meaning };
        blocks.push(Block::Paragraph(format!("{}: {meaning}.", family.pattern())));
    }
    for (set, members) in catalog.sets().filter(|(set, _)| *set != "all") {
        let names = Vec::from_iter(members.into_iter().map(Algorithm::name));
        blocks.push(Block::Paragraph(format!("The set {set}: {}.", names.join(", "))));
    }
    terminal::print(|out| Markup::Text.write(&blocks, out))
}

fn peers(reach: Reach) -> &'static str {
    match reach {
        Reach::Everyone => "everyone",
        Reach::TreeNeighbours => "tree",
        Reach::Coordinator => "coordinator",
    }
}
