//! An SVG that is filled from the top down. All text passes through here, where it is escaped.

use svg::node::element::{Path, Rectangle, Text, Title};
use svg::{Document, Node};

use super::style::Style;
use super::text::{fit, widest, wrap};
use crate::base::printable;

/// Shrunk to a paper's column of 85 mm, the text is 7 points high.
pub const WIDTH: f64 = 420.0;
pub const MARGIN: f64 = 8.0;
pub const INNER_WIDTH: f64 = WIDTH - 2.0 * MARGIN;
pub const FONT: f64 = 12.0;
pub const LINE: f64 = 15.0;
pub const INK: &str = "#222";
pub const FAINT: &str = "#e2e2e2";
const SOFT_INK: &str = "#555";
const TITLE_FONT: f64 = 14.0;
/// How much wider bold letters are.
const BOLD: f64 = 1.1;

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// What stands before a name in a legend.
#[derive(Clone, Copy)]
pub enum Key {
    Line(Style),
    Marker(Style),
    Patch(&'static str),
}

pub struct Canvas {
    document: Document,
    /// Where the free part begins.
    pub top: f64,
}

/// A tenth of a unit is finer than print shows, and keeps files small.
pub fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

pub fn move_to(x: f64, y: f64) -> String {
    format!("M{} {}", tenths(x), tenths(y))
}

pub fn segment(from: (f64, f64), to: (f64, f64)) -> String {
    format!("{}l{} {}", move_to(from.0, from.1), tenths(to.0 - from.0), tenths(to.1 - from.1))
}

pub fn rectangle(x: f64, y: f64, width: f64, height: f64) -> String {
    format!("{}h{width}v{}h-{width}z", move_to(x, y), tenths(height), width = tenths(width))
}

pub fn marker(style: Style, centres: impl IntoIterator<Item = (f64, f64)>) -> Path {
    Path::new()
        .set("d", centres.into_iter().map(|(x, y)| move_to(x, y) + style.marker).collect::<String>())
        .set("fill", if style.is_hollow { "#fff" } else { style.colour })
        .set("stroke", style.colour)
        .set("stroke-width", 1.2)
}

fn label(x: f64, middle: f64, anchor: Anchor, text: &str) -> Text {
    let label = Text::new(printable(text)).set("x", tenths(x)).set("y", tenths(middle + 0.35 * FONT));
    match anchor {
        Anchor::Start => label,
        Anchor::Middle => label.set("text-anchor", "middle"),
        Anchor::End => label.set("text-anchor", "end"),
    }
}

impl Canvas {
    pub fn new(title: &str, subtitle: &str) -> Self {
        let document = Document::new()
            .set("role", "img")
            .set("font-family", "Helvetica, Arial, Liberation Sans, sans-serif")
            .set("font-size", FONT)
            .set("fill", INK)
            .add(Title::new(printable(title)))
            .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "#fff"));
        let mut canvas = Self { document, top: MARGIN };
        for line in wrap(title, TITLE_FONT * BOLD, INNER_WIDTH, 3) {
            let text = label(MARGIN, canvas.top + 9.0, Anchor::Start, &line);
            canvas.add(text.set("font-size", TITLE_FONT).set("font-weight", "bold"));
            canvas.top += 18.0;
        }
        canvas.remark(subtitle);
        canvas.top += 8.0;
        canvas
    }

    pub fn add(&mut self, node: impl Node) {
        self.document.append(node);
    }

    /// One line of text, centred on the height `middle`.
    pub fn text(&mut self, x: f64, middle: f64, anchor: Anchor, text: &str) {
        self.add(label(x, middle, anchor, text));
    }

    /// One line of text that reads upward, centred on a point.
    pub fn upright_text(&mut self, x: f64, y: f64, text: &str) {
        self.add(label(-y, x, Anchor::Middle, text).set("transform", "rotate(-90)"));
    }

    /// A paragraph across the whole width.
    pub fn remark(&mut self, text: &str) {
        for line in wrap(text, FONT, INNER_WIDTH, 3) {
            self.add(label(MARGIN, self.top + LINE / 2.0, Anchor::Start, &line).set("fill", SOFT_INK));
            self.top += LINE;
        }
    }

    pub fn stroke(&mut self, path: String, colour: &str, width: f64) {
        if !path.is_empty() {
            let path = Path::new().set("d", path).set("fill", "none");
            self.add(path.set("stroke", colour).set("stroke-width", width));
        }
    }

    pub fn fill(&mut self, path: String, colour: &str) {
        if !path.is_empty() {
            self.add(Path::new().set("d", path).set("fill", colour));
        }
    }

    pub fn line(&mut self, path: String, style: Style) {
        let path = Path::new().set("d", path).set("fill", "none").set("stroke", style.colour);
        let path = path.set("stroke-width", style.line_width).set("stroke-linejoin", "round");
        self.add(path.set("stroke-dasharray", style.dashes));
    }

    /// In as many columns as the longest name allows.
    pub fn legend(&mut self, entries: &[(Key, &str)]) {
        const GAP: f64 = 10.0;
        let key_width = if entries.iter().any(|(key, _)| matches!(key, Key::Line(_))) { 32.0 } else { 16.0 };
        let needed = key_width + widest(entries.iter().map(|(_, name)| name), FONT) + GAP;
        let column_width = needed.min(INNER_WIDTH + GAP);
        self.top += 4.0;
        let rows = entries.len().div_ceil(((INNER_WIDTH + GAP) / column_width) as usize);
        for row in entries.chunks(entries.len().div_ceil(rows.max(1)).max(1)) {
            let y = self.top + LINE / 2.0;
            for (column, (key, name)) in row.iter().enumerate() {
                let x = MARGIN + column as f64 * column_width;
                match *key {
                    Key::Line(style) => {
                        self.line(segment((x, y), (x + 28.0, y)), style);
                        self.add(marker(style, [(x + 14.0, y)]));
                    }
                    Key::Marker(style) => self.add(marker(style, [(x + 6.0, y)])),
                    Key::Patch(colour) => self.fill(rectangle(x, y - 5.0, 12.0, 10.0), colour),
                }
                self.text(x + key_width, y, Anchor::Start, &fit(name, FONT, INNER_WIDTH - key_width));
            }
            self.top += LINE + 1.0;
        }
    }

    pub fn finish(self) -> String {
        let height = (self.top + MARGIN).ceil();
        let document = self.document.set("width", WIDTH).set("height", height);
        document.set("viewBox", (0, 0, WIDTH, height)).to_string()
    }
}
