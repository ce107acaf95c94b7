//! Reads users' tables, networks and logs into the model's types.

mod edges;
mod table;
mod trace {
    pub mod columns;
    pub mod log;
    pub mod moments;
    pub mod stretch;
}

pub use edges::Edges;
pub use trace::columns::ColumnMap;
pub use trace::log::Log;
pub use trace::moments::Moment;
pub use trace::stretch::Stretch;
