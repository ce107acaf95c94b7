//! A user's own network, from a file in any format.

mod columns;
mod delays;
mod dictionaries;
mod headings;
mod links;
mod matrix;

use std::path::Path;

use super::graph_file::GraphFile;
use super::json_lines::JsonLines;
use super::rows::Rows;
use super::source::Format;
use super::table::{Dialect, TableFile};
use crate::base::{Error, Law, Result};
use crate::model::Network;
use columns::Columns;
pub use columns::LinkMap;
use links::Links;

pub struct Edges {
    pub network: Network,
    /// In order of first mention.
    pub names: Vec<String>,
    /// Whether any link takes the default delay.
    pub uses_default_delay: bool,
    /// Every link, in one spelling.
    pub content: String,
    pub notes: Vec<String>,
}

impl Edges {
    pub fn read(path: &Path, map: &LinkMap, default_delay: Law) -> Result<Self> {
        let mut links = Links::new();
        let mut notes = match Format::of(path)? {
            Format::Table if map.is_matrix() => matrix::read(path, map, &mut links)?,
            _ if map.is_matrix() => {
                return Err(Error::in_file(
                    path,
                    "only a table is a matrix; name an attribute in --link-columns",
                ));
            }
            Format::Table => read_rows(&mut *open_table(path, map)?, map, &mut links)?,
            Format::JsonLines => read_rows(&mut JsonLines::open(path, &map.headings())?, map, &mut links)?,
            format => read_graph(GraphFile::read(path, format)?, map, &mut links)?,
        };
        notes.extend(links.notes());
        notes.iter_mut().for_each(|note| *note = format!("{}: {note}", path.display()));
        let network = Network::of_graph(links.connected_graph(path, default_delay)?);
        let (count, defaulted, content) = (links.count(), links.without_delay(), links.content());
        let size = format!("{} processes and {count} links", network.n());
        notes.push(format!("{size}, {defaulted} of them with the delay of --delay"));
        Ok(Self { network, names: links.processes.names, uses_default_delay: defaulted > 0, content, notes })
    }
}

fn open_table(path: &Path, map: &LinkMap) -> Result<Box<dyn Rows>> {
    let dialect = Dialect {
        typed: true,
        is_header: &|cells| map.is_header(cells),
        is_data: &|cells| map.is_link(cells),
        by_number: map.delay_number().is_some(),
    };
    let table = TableFile::open(path, dialect)?;
    if table.head().first_row.get(2).is_some_and(|cell| cell.starts_with('{')) {
        return Ok(Box::new(dictionaries::read(table)?));
    }
    Ok(Box::new(table))
}

/// Gives its notes, as the other readers do.
fn read_graph(mut file: GraphFile, map: &LinkMap, links: &mut Links) -> Result<Vec<String>> {
    for (name, line) in &file.names {
        let path = &file.links.head().path;
        links.processes.number(name, *line).map_err(|cause| Error::at_line(path, *line, cause))?;
    }
    (links.is_directed, links.places) = (file.is_directed, file.places);
    let unlinked =
        (file.unlinked > 0).then(|| format!("nodes without links are left out: {}", file.unlinked));
    Ok(read_rows(&mut file.links, map, links)?.into_iter().chain(unlinked).collect())
}

fn read_rows(rows: &mut dyn Rows, map: &LinkMap, links: &mut Links) -> Result<Vec<String>> {
    let head = rows.head().clone();
    if head.top_row().is_empty() {
        return Ok(Vec::new());
    }
    let has_places = !links.places.is_empty();
    let mut columns = Columns::of(&head, map, has_places).map_err(|cause| rows.error(cause))?;
    // A round trip says nothing of its directions.
    links.is_directed &= !columns.delays.is_round_trip;
    while delays::next_row(rows)? {
        let (cells, line) = (rows.cells(), rows.line());
        let ends = columns.ends.map(|column| cells.get(column).copied().unwrap_or_default());
        links.add(ends, line, || columns.law(&cells, line)).map_err(|cause| rows.error(cause))?;
    }
    columns.delays.decimals.finish(&head.path)?;
    Ok(head.note.clone().into_iter().chain(columns.notes()).collect())
}
