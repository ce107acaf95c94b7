//! Files that list nodes and edges with attributes, as rows of links.

mod gml;
mod graphml;
mod items;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::names::likeness;
use super::rows::Records;
use super::source::{self, Format};
use crate::base::{Error, MILLISECOND, Nanos, Result, quoted};
use items::{Item, Items};

/// The mean radius.
const EARTH_KM: f64 = 6_371.0;
/// Light in fibre.
const KM_PER_MILLISECOND: f64 = 200.0;

pub struct GraphFile {
    /// Under `from`, `to` and the edges' own attributes.
    pub links: Records,
    pub is_directed: bool,
    /// The nodes that have links, in the file's order, each with its line.
    pub names: Vec<(String, u64)>,
    pub places: Places,
    /// How many nodes have no link.
    pub unlinked: usize,
}

/// By name, a latitude and a longitude in radians.
#[derive(Default)]
pub struct Places(HashMap<String, [f64; 2]>);

impl GraphFile {
    pub fn read(path: &Path, format: Format) -> Result<Self> {
        let parse = if format == Format::Gml { gml::parse } else { graphml::parse };
        let at = |(line, cause): (u64, String)| Error::at_line(path, line, cause);
        let Items { nodes, edges, is_directed } = parse(&source::read_whole(path)?).map_err(at)?;
        let (names, mut by_id) = (names(&nodes).map_err(at)?, HashMap::new());
        for (number, node) in nodes.iter().enumerate() {
            let id = node.required("id").map_err(at)?;
            if by_id.insert(id, number).is_some() {
                return Err(at((node.line, format!("a second node has the id {}", quoted(id)))));
            }
        }
        let (mut links, mut linked) = (Records::new(path, &["from", "to"]), HashSet::new());
        for edge in &edges {
            let mut end = |attribute: &str, column: &str| {
                let id = edge.required(attribute)?;
                let node = *by_id
                    .get(id)
                    .ok_or_else(|| (edge.line, format!("no node has the id {}", quoted(id))))?;
                linked.insert(node);
                Ok((column.to_owned(), names[node].clone()))
            };
            let ends = [end("source", "from").map_err(at)?, end("target", "to").map_err(at)?];
            let others = edge.attributes.iter().filter(|(name, _)| !["source", "target"].contains(&&**name));
            links.push(edge.line, others.cloned().chain(ends))?;
        }
        let (unlinked, places) = (nodes.len() - linked.len(), Places::default());
        let mut file = Self { links, is_directed, names: Vec::new(), places, unlinked };
        for (_, (node, name)) in nodes.iter().zip(names).enumerate().filter(|(it, _)| linked.contains(it)) {
            file.places.0.extend(place(node).map_err(at)?.map(|place| (name.clone(), place)));
            file.names.push((name, node.line));
        }
        Ok(file)
    }
}

/// A node goes by its label, or else by its id. Where labels are alike, it goes by both.
fn names(nodes: &[Item]) -> Result<Vec<String>, (u64, String)> {
    let label = |node: &Item| node.get(&["label"]).map_or_else(|| node.required("id"), Ok).map(String::from);
    let labels: Vec<String> = nodes.iter().map(label).collect::<Result<_, _>>()?;
    let mut counts = HashMap::new();
    labels.iter().for_each(|label| *counts.entry(likeness(label)).or_insert(0) += 1);
    let name = |(node, label): (&Item, String)| match counts[&likeness(&label)] {
        1 => Ok(label),
        _ => Ok(format!("{label} ({})", node.required("id")?)),
    };
    nodes.iter().zip(labels).map(name).collect()
}

fn place(node: &Item) -> Result<Option<[f64; 2]>, (u64, String)> {
    let angle = |names: &[&str], most: f64| {
        let read = |text: &str| {
            let degrees = text.parse::<f64>().ok().filter(|degrees| degrees.abs() <= most);
            let refusal = || (node.line, format!("the {} {} is not in degrees", names[0], quoted(text)));
            degrees.map(f64::to_radians).ok_or_else(refusal)
        };
        node.get(names).map(read).transpose()
    };
    let latitude = angle(&["latitude", "lat"], 90.0)?;
    Ok(latitude.zip(angle(&["longitude", "lon", "long", "lng"], 360.0)?).map(Into::into))
}

impl Places {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Along the great circle, if both places are known.
    pub fn delay(&self, [a, b]: [&str; 2]) -> Option<Nanos> {
        let (a, b) = (self.0.get(a)?, self.0.get(b)?);
        let haversine = |axis: usize| ((a[axis] - b[axis]) / 2.0).sin().powi(2);
        let angle = 2.0 * (haversine(0) + a[0].cos() * b[0].cos() * haversine(1)).sqrt().min(1.0).asin();
        Some((angle * EARTH_KM / KM_PER_MILLISECOND * MILLISECOND as f64).round() as Nanos)
    }
}
