//! `list`: the algorithms of the catalog.

use super::{Status, terminal};
use crate::base::error::Result;
use crate::experiment::{Algorithm, Catalog};
use crate::protocol::Reach;
use crate::report::{Block, Grid, Style};

const LEGEND: &str = "Bounds are as published: messages an entry, and synchronization delay in hops under heavy load. \
    m is the number of groups, h the tree's diameter, and h_I its height from the first root. \
    A reconstruction was built from prose, since its paper gives no pseudocode.";

pub fn run(catalog: &Catalog) -> Result<Status> {
    let row = |Algorithm { name, source, reach, bounds, .. }: &Algorithm| {
        let network = if *reach == Reach::Everyone { "everyone" } else { "tree" };
        vec![name.clone(), source.clone(), network.into(), bounds.clone()]
    };
    let families: Vec<String> = catalog.family_names().map(|family| format!("{family}:K")).collect();
    let blocks = [
        Block::Grid(Grid::new(
            &["algorithm", "source", "talks to", "bounds"],
            4,
            catalog.algorithms().iter().map(row),
        )),
        Block::Paragraph(format!(
            "With a parameter: {}. In ra2:K, K generations capture; ra2 is ra2:1.",
            families.join(", ")
        )),
        Block::Paragraph(LEGEND.into()),
    ];
    terminal::print(|out| Style::Text.write(&blocks, out))?;
    Ok(Status::Success)
}
