//! What the tables' headings mean, in a few words each. docs/measures.md has the definitions.

use super::layout::Block;

pub const TERMS: [(&str, &str); 18] = [
    ("entries/s", "throughput"),
    ("wait", "mean time from request to entry"),
    ("start", "mean time from request to the start of the hold, so with loading and the wait for a slot"),
    ("p50", "the median"),
    ("p99", "what 99% stay under"),
    ("sync delay", "the idle gap from one group's last exit to the next one's entry"),
    ("hops", "links that messages cross, for each entry"),
    ("round", "entries from one change of group to the next"),
    ("utilization", "the share of its time that the busiest process spends on messages"),
    ("offered/s", "arrivals"),
    ("for a client", "the part of the wait in which no client was free"),
    ("response", "mean time from request to exit"),
    ("fairness", "1 if all processes wait alike"),
    ("longest stall", "a trial's longest time with no entry while a live process waits"),
    ("blocked", "requests that never entered after a crash"),
    ("fidelity", "threads over the same trials simulated; 1 is true"),
    ("late", "how long after its due time a message was handled"),
    ("overhold", "the same for the end of a hold"),
];

/// Of the terms that head a column of these blocks.
pub fn legend(blocks: &[Block]) -> String {
    let headers =
        blocks.iter().filter_map(|it| if let Block::Table(table) = it { Some(&table.header) } else { None });
    let headings = String::from_iter(headers.flatten().map(|heading| format!(" {heading} ")));
    let used = TERMS.iter().filter(|(term, _)| headings.contains(&format!(" {term} ")));
    Vec::from_iter(used.map(|(term, meaning)| format!("{term}: {meaning}."))).join(" ")
}
