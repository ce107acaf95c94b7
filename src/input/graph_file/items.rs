//! What GML and GraphML are both parsed into.

use crate::base::limits;

/// A line, and what is wrong there.
pub type Parsed<T> = Result<T, (u64, String)>;

#[derive(Default)]
pub struct Items {
    pub nodes: Vec<Item>,
    pub edges: Vec<Item>,
    pub is_directed: bool,
}

/// A node or an edge.
pub struct Item {
    pub line: u64,
    /// Of two with one name, the last counts.
    pub attributes: Vec<(String, String)>,
}

impl Item {
    /// The attribute that has any of these names, in any letter case, unless it is empty.
    pub fn get(&self, names: &[&str]) -> Option<&str> {
        let is_wanted = |name: &str| names.iter().any(|wanted| wanted.eq_ignore_ascii_case(name));
        let (_, value) = self.attributes.iter().rfind(|(name, _)| is_wanted(name))?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    pub fn required(&self, name: &str) -> Parsed<&str> {
        self.get(&[name]).ok_or_else(|| (self.line, format!("what starts here has no {name}")))
    }
}

pub fn check_count(items: usize) -> Parsed<()> {
    let most = limits::GRAPH_ITEMS;
    if items > most {
        return Err((1, format!("the graph is over the limit of {most} items; save it as an edge list")));
    }
    Ok(())
}

pub fn second_graph(line: u64) -> (u64, String) {
    (line, "a second graph starts here; keep one in a file".into())
}

/// The line of each of a series of places in a text, which never go back.
pub struct LineCounter<'a> {
    text: &'a str,
    place: usize,
    line: u64,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, place: 0, line: 1 }
    }

    pub fn line_at(&mut self, place: usize) -> u64 {
        self.line += self.text[self.place..place].matches('\n').count() as u64;
        self.place = place;
        self.line
    }
}
