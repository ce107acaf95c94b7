//! `list`: the algorithms of the catalog.

use super::terminal;
use crate::base::Result;
use crate::protocol::Reach;
use crate::report::{Block, Markup, TextTable};
use crate::{Algorithm, Catalog};

const LEGEND: &str = "Bounds are as published: messages an entry, and synchronization delay in hops under heavy load. \
    m is the number of groups, h the tree's diameter, and h_I its height from the first root. \
    A reconstruction was built from prose, since its paper gives no pseudocode.";

pub fn run(catalog: &Catalog) -> Result<()> {
    let row = |Algorithm { name, source, reach, bounds, .. }: &Algorithm| {
        let network = match reach {
            Reach::Everyone => "everyone",
            Reach::TreeNeighbours => "tree",
            Reach::Coordinator => "coordinator",
        };
        vec![name.clone(), source.clone(), network.into(), bounds.clone()]
    };
    let header = ["algorithm", "source", "talks to", "bounds"];
    let table = Block::Table(TextTable::new(&header, 4, catalog.algorithms().iter().map(row)));
    let blocks = [table, Block::Paragraph(catalog.describe_families()), Block::Paragraph(LEGEND.into())];
    terminal::print(|out| Markup::Text.write(&blocks, out))
}
