//! The names in a column, numbered in order of first mention.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::base::quoted;

#[derive(Default)]
pub struct NameList {
    /// What the names are of, and how many there may be.
    what: &'static str,
    limit: usize,
    /// Each with its accents composed, so that both ways to store an accent give one name.
    pub names: Vec<String>,
    /// Where each is first mentioned.
    pub lines: Vec<u64>,
    by_spelling: HashMap<String, usize>,
    by_likeness: HashMap<String, usize>,
}

impl NameList {
    pub fn new(what: &'static str, limit: usize) -> Self {
        Self { what, limit, ..Self::default() }
    }

    /// Refuses a name that may be a slip for an earlier one: a slip would quietly add a group or
    /// a process.
    pub fn number(&mut self, spelling: &str, line: u64) -> Result<usize, String> {
        if let Some(number) = self.by_spelling.get(spelling) {
            return Ok(*number);
        }
        let name: String = spelling.nfc().collect();
        let number = *self.by_likeness.entry(likeness(spelling)).or_insert(self.names.len());
        match self.names.get(number) {
            Some(earlier) if *earlier != name => {
                let (name, earlier, line) = (quoted(&name), quoted(earlier), self.lines[number]);
                let advice = "spell them alike, or rename one";
                return Err(format!("{name} may be {earlier} of line {line}; {advice}"));
            }
            Some(_) => {}
            None if number == self.limit => {
                return Err(format!("there are more {} than the limit of {number}", self.what));
            }
            None => {
                self.names.push(name);
                self.lines.push(line);
            }
        }
        self.by_spelling.insert(spelling.into(), number);
        Ok(number)
    }
}

/// What two names share if one may be a slip for the other.
pub fn likeness(name: &str) -> String {
    String::from_iter(name.trim_end_matches('.').nfkc()).to_lowercase()
}
