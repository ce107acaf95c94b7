//! Results as documents: a file or a folder for each format.

pub mod capacity;
mod cells;
pub mod check;
mod csv;
pub mod diff;
mod draw;
mod findings;
mod formats;
mod hdr;
mod html;
mod json;
mod latex;
mod layout;
mod plot;
mod save;
mod show;
mod sweep_tables;
mod tables;
mod terms;

pub use formats::{Format, write};
pub use layout::{Block, Markup, TextTable};
pub use save::save;
pub use show::ShowFormat;
pub use sweep_tables::claims;
pub use tables::{notes, superseded};
