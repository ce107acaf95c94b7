//! GraphML, in which a `key` names an attribute, and `data` gives a node or an edge its value.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::items::{Item, Items, LineCounter, Parsed, check_count, second_graph};
use crate::base::{limits, printable, shortened};
use crate::input::source::too_deep;

pub fn parse(text: &str) -> Parsed<Items> {
    // The parser takes its memory by the count of these, before it starts.
    let mut count = text.matches(['<', '=']).count();
    check_count(count)?;
    let document = Document::parse(text).map_err(|error| {
        let cause = shortened(&printable(&error.to_string()), 200);
        (error.pos().row.into(), format!("this is not the XML of GraphML: {cause}"))
    })?;
    let keys = || children(document.root_element(), "key");
    let names: HashMap<_, _> = keys().filter_map(|key| Some((key.attribute("id")?, name_of(key)?))).collect();
    let defaults = |kind: &str| {
        let applying = keys().filter(|key| key.attribute("for").is_none_or(|it| it == kind || it == "all"));
        Vec::from_iter(
            applying.filter_map(|key| Some((name_of(key)?, text_of(children(key, "default").next()?)))),
        )
    };
    let (for_nodes, for_edges) = (defaults("node"), defaults("edge"));
    let (mut items, mut lines, mut has_graph) = (Items::default(), LineCounter::new(text), false);
    for element in document.descendants().filter(Node::is_element) {
        let line = lines.line_at(element.range().start);
        let mut item = |defaults: &[(&str, String)], own: &[&'static str]| {
            count += defaults.len();
            check_count(count)?;
            let named = |data: Node| Some((*names.get(data.attribute("key")?)?, text_of(data)));
            let own = own.iter().filter_map(|name| Some((*name, element.attribute(*name)?.into())));
            let all = defaults.iter().cloned().chain(children(element, "data").filter_map(named)).chain(own);
            Ok(Item { line, attributes: all.map(|(name, value)| (name.into(), value)).collect() })
        };
        match element.tag_name().name() {
            _ if element.ancestors().nth(limits::NESTING + 1).is_some() => return Err((line, too_deep())),
            "graph" if element.parent() == Some(document.root_element()) && has_graph => {
                return Err(second_graph(line));
            }
            "graph" => has_graph = true,
            "node" => items.nodes.push(item(&for_nodes, &["id"])?),
            "edge" => items.edges.push(item(&for_edges, &["source", "target"])?),
            "hyperedge" => return Err((line, "a link has two ends; replace the hyperedge by edges".into())),
            _ => {}
        }
        items.is_directed |= element.attribute("edgedefault") == Some("directed")
            || element.attribute("directed") == Some("true");
    }
    has_graph.then_some(items).ok_or((1, "there is no <graph>, as GraphML has it".into()))
}

fn children<'a, 'text>(parent: Node<'a, 'text>, tag: &str) -> impl Iterator<Item = Node<'a, 'text>> {
    parent.children().filter(move |child| child.tag_name().name() == tag)
}

fn name_of<'a>(key: Node<'a, '_>) -> Option<&'a str> {
    key.attribute("attr.name").or(key.attribute("id"))
}

/// A comment may split it.
fn text_of(element: Node) -> String {
    element.children().filter(Node::is_text).filter_map(|piece| piece.text()).collect()
}
