//! Reads users' networks and logs into the model's types.
//!
//! `source` turns a file into text, a parser for each format turns that into `rows`, and `edges` or
//! `trace` says what the cells mean, whatever the format was.

mod cells;
mod edges;
mod graph_file;
mod json_lines;
mod mapping;
mod names;
mod rows;
mod source;
mod table;
mod trace;

pub use edges::{Edges, LinkMap};
pub use source::is_standard_input;
pub use trace::columns::ColumnMap;
pub use trace::filter::Filter;
pub use trace::log::Log;
pub use trace::moments::Moment;
pub use trace::stretch::Stretch;
