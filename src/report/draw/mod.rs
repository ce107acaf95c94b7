//! Drawing in SVG. Nothing here knows of algorithms or results.

pub mod axis;
pub mod bars;
pub mod canvas;
pub mod clock;
pub mod lines;
pub mod style;
pub mod text;
pub mod tree;
pub mod value;
