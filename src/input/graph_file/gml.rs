//! GML, as Topology Zoo, Shadow, networkx and igraph write it: keys, each with a number, a string
//! or a list of the same in brackets.

use super::items::{Item, Items, LineCounter, Parsed, check_count, second_graph};
use crate::base::{limits, quoted};
use crate::input::source::too_deep;

pub fn parse(text: &str) -> Parsed<Items> {
    let mut tokens = Tokens { length: text.len(), rest: text, lines: LineCounter::new(text) };
    // The keys of the lists that are open, each with its line.
    let mut open: Vec<(&str, u64)> = Vec::new();
    let (mut items, mut attributes, mut has_graph, mut count) = (Items::default(), Vec::new(), false, 0);
    while let Some((key, line)) = tokens.next()? {
        if key == "]" {
            let (closed, line) = open.pop().ok_or((line, "this ] closes nothing".into()))?;
            if let [("graph", _)] = open[..] {
                let item = Item { line, attributes: std::mem::take(&mut attributes) };
                match closed {
                    "node" => items.nodes.push(item),
                    "edge" => items.edges.push(item),
                    _ => {}
                }
            }
            continue;
        }
        count += 1;
        check_count(count)?;
        let is_key = key.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let Some((value, _)) = tokens.next()?.filter(|(value, _)| is_key && *value != "]") else {
            return Err((line, format!("{} is not a key with a value, as GML has them", quoted(key))));
        };
        match (&open[..], key, value) {
            ([], "graph", "[") if std::mem::replace(&mut has_graph, true) => return Err(second_graph(line)),
            (_, _, "[") if open.len() == limits::NESTING => return Err((line, too_deep())),
            (_, _, "[") => open.push((key, line)),
            ([("graph", _)], "directed", _) => items.is_directed = value != "0",
            ([("graph", _), _], ..) => attributes.push((key.into(), unquoted(value))),
            _ => {}
        }
    }
    match open.last() {
        Some((key, line)) => Err((*line, format!("the [ after {} is never closed", quoted(key)))),
        None if !has_graph => Err((1, "there is no graph [ ... ], as GML has it".into())),
        None => Ok(items),
    }
}

struct Tokens<'a> {
    length: usize,
    rest: &'a str,
    lines: LineCounter<'a>,
}

impl<'a> Tokens<'a> {
    /// A bracket, a string with its quotes, or a word; and its line.
    fn next(&mut self) -> Parsed<Option<(&'a str, u64)>> {
        let mut rest = self.rest.trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        let line = self.lines.line_at(self.length - rest.len());
        let end = match rest.chars().next() {
            None => return Ok(None),
            Some('[' | ']') => 1,
            Some('"') => {
                2 + rest[1..].find('"').ok_or((line, "a quote is opened and never closed".into()))?
            }
            Some(_) => rest.find(|c: char| c.is_whitespace() || "[]\"".contains(c)).unwrap_or(rest.len()),
        };
        self.rest = &rest[end..];
        Ok(Some((&rest[..end], line)))
    }
}

/// Strings spell quotes, and letters beyond ASCII, as HTML does.
fn unquoted(value: &str) -> String {
    let character = |name: &str| match name {
        "amp" => Some('&'),
        "quot" => Some('"'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        }),
    };
    let mut pieces = value.trim_matches('"').split('&');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let known = piece.split_once(';').and_then(|(name, rest)| Some((character(name)?, rest)));
        let (first, rest) = known.unwrap_or(('&', piece));
        text + first.encode_utf8(&mut [0; 4]) + rest
    })
}
