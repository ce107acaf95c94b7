//! An SVG that is filled from the top down. All text passes through here, where it is escaped.
//!
//! The page's script hides series, closes up the strips that they leave, and stretches the rest along
//! the axis. It moves only the points of `M` and `L` commands. So places are written with those, and
//! shapes of a fixed size with relative commands.

use std::collections::BTreeMap;

use svg::node::element::{Group, Path, Rectangle, Text, Title};
use svg::{Document, Node};

use super::style::Style;
use super::text::{fit, widest, wrap};
use super::value::Value;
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
const RING: &str = "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0";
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
    title: String,
    subtitle: String,
    heading: Group,
    heading_height: f64,
    nodes: Vec<Box<dyn Node>>,
    spots: Spots,
    /// Where the free part begins.
    pub top: f64,
}

/// By row of a plot's data, where it is drawn: a point, or two opposite corners.
pub type Spots = BTreeMap<usize, Vec<(f64, f64)>>;

pub struct Drawing {
    pub title: String,
    pub subtitle: String,
    pub svg: String,
    /// Without the title and the subtitle.
    pub untitled: String,
    pub spots: Spots,
}

/// A tenth of a unit is finer than print shows, and keeps files small.
pub fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

/// A place on an axis brings its own rounding, which is kept.
fn point((x, y): (f64, f64)) -> String {
    let [x, y] = [x, y].map(|it| (it * 1e5).round() / 1e5);
    format!("{x} {y}")
}

pub fn move_to(x: f64, y: f64) -> String {
    format!("M{}", point((x, y)))
}

pub fn line_to(x: f64, y: f64) -> String {
    format!("L{}", point((x, y)))
}

pub fn segment(from: (f64, f64), to: (f64, f64)) -> String {
    move_to(from.0, from.1) + &line_to(to.0, to.1)
}

pub fn rectangle(x: f64, y: f64, width: f64, height: f64) -> String {
    format!("{}h{width}v{}h-{width}z", move_to(tenths(x), tenths(y)), tenths(height), width = tenths(width))
}

/// A rectangle that stretches and shrinks with the plot.
pub fn between((left, top): (f64, f64), (right, bottom): (f64, f64)) -> String {
    segment((left, top), (right, top)) + &line_to(right, bottom) + &line_to(left, bottom) + "z"
}

fn owned_by(owner: Option<&str>) -> Group {
    owner.into_iter().fold(Group::new(), |group, owner| group.set("data-of", printable(owner)))
}

/// A group that is hidden with `owner`, or with the last of a comma list of them. It takes these
/// strips of the plot's height with it, each given by its top and its height.
pub fn series(owner: Option<&str>, strips: &[(f64, f64)]) -> Group {
    let mut group = owned_by(owner).set("class", "series");
    if !strips.is_empty() {
        group.assign("data-strips", Vec::from_iter(strips.iter().copied().map(point)).join(","));
    }
    group
}

pub fn marker(style: Style, centres: impl IntoIterator<Item = (f64, f64)>) -> Path {
    Path::new()
        .set("d", centres.into_iter().map(|(x, y)| move_to(x, y) + style.marker).collect::<String>())
        .set("fill", if style.is_hollow { "#fff" } else { style.colour })
        .set("stroke", style.colour)
        .set("stroke-width", 1.2)
}

pub fn label(x: f64, middle: f64, anchor: Anchor, text: &str) -> Text {
    let label = Text::new(printable(text)).set("x", tenths(x)).set("y", tenths(middle + 0.35 * FONT));
    match anchor {
        Anchor::Start => label,
        Anchor::Middle => label.set("text-anchor", "middle"),
        Anchor::End => label.set("text-anchor", "end"),
    }
}

impl Canvas {
    pub fn new(title: &str, subtitle: &str) -> Self {
        let mut canvas = Self {
            title: printable(title),
            subtitle: printable(subtitle),
            heading: Group::new(),
            heading_height: 0.0,
            nodes: Vec::new(),
            spots: Spots::new(),
            top: MARGIN,
        };
        for line in wrap(title, TITLE_FONT * BOLD, INNER_WIDTH, 3) {
            let text = label(MARGIN, canvas.top + 9.0, Anchor::Start, &line);
            canvas.add(text.set("font-size", TITLE_FONT).set("font-weight", "bold"));
            canvas.top += 18.0;
        }
        canvas.remark(subtitle);
        canvas.heading_height = canvas.top - MARGIN;
        let heading = series(None, &[(MARGIN, canvas.heading_height)]).set("class", "heading");
        canvas.heading = canvas.nodes.drain(..).fold(heading, Group::add);
        canvas.top += 8.0;
        canvas
    }

    pub fn add(&mut self, node: impl Node) {
        self.nodes.push(Box::new(node));
    }

    /// Puts what `draw` draws into the group.
    pub fn group(&mut self, group: Group, draw: impl FnOnce(&mut Self)) {
        let start = self.nodes.len();
        draw(self);
        let group = self.nodes.drain(start..).fold(group, Group::add);
        self.add(group);
    }

    /// Notes where a row of the plot's data is drawn.
    pub fn spot(&mut self, row: usize, corners: &[(f64, f64)]) {
        self.spots.insert(row, corners.into());
    }

    /// Notes where values are drawn, and rings those that are not to be trusted.
    pub fn values(&mut self, placed: &[(Value, (f64, f64))]) {
        placed.iter().for_each(|(value, centre)| self.spot(value.row, &[*centre]));
        let ringed = placed.iter().filter(|(value, _)| value.is_ringed);
        self.stroke(ringed.map(|(_, (x, y))| move_to(*x, *y) + RING).collect(), INK, 0.8);
    }

    /// A level that is ruled across the plot.
    pub fn reference(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.group(series(None, &[]), |canvas| canvas.stroke(segment(from, to), "#777", 0.8));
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
        self.add(if style.dashes == "none" { path } else { path.set("stroke-dasharray", style.dashes) });
    }

    /// In as many columns as the longest name allows. An entry may have an owner, as a series does.
    pub fn legend(&mut self, entries: &[(Key, &str, Option<&str>)]) {
        const GAP: f64 = 10.0;
        let key_width = if entries.iter().any(|(key, ..)| matches!(key, Key::Line(_))) { 32.0 } else { 16.0 };
        let needed = key_width + widest(entries.iter().map(|(_, name, _)| name), FONT) + GAP;
        let column_width = needed.min(INNER_WIDTH + GAP);
        self.top += 4.0;
        let rows = entries.len().div_ceil(((INNER_WIDTH + GAP) / column_width) as usize);
        self.group(Group::new().set("class", "legend"), |canvas| {
            for row in entries.chunks(entries.len().div_ceil(rows.max(1)).max(1)) {
                for (column, (key, name, owner)) in row.iter().enumerate() {
                    let place =
                        point((tenths(MARGIN + column as f64 * column_width), canvas.top + LINE / 2.0));
                    let entry = owned_by(*owner).set("transform", format!("translate({place})"));
                    canvas.group(entry, |canvas| {
                        canvas.key(*key);
                        canvas.text(key_width, 0.0, Anchor::Start, &fit(name, FONT, INNER_WIDTH - key_width));
                    });
                }
                canvas.top += LINE + 1.0;
            }
        });
    }

    fn key(&mut self, key: Key) {
        match key {
            Key::Line(style) => {
                self.line("M0 0h28".into(), style);
                self.add(marker(style, [(14.0, 0.0)]));
            }
            Key::Marker(style) => self.add(marker(style, [(6.0, 0.0)])),
            Key::Patch(colour) => self.fill(rectangle(0.0, -5.0, 12.0, 10.0), colour),
        }
    }

    pub fn finish(self) -> Drawing {
        let bottom = (self.top + MARGIN).ceil();
        let from = |top: f64, heading: Option<Group>| {
            let document = Document::new()
                .set("role", "img")
                .set("font-family", "Helvetica, Arial, Liberation Sans, sans-serif")
                .set("font-size", FONT)
                .set("fill", INK)
                .set("width", WIDTH)
                .set("height", bottom - top)
                .set("viewBox", (0, top, WIDTH, bottom - top))
                .add(Title::new(&self.title))
                .add(Rectangle::new().set("width", WIDTH).set("height", bottom).set("fill", "#fff"));
            let document = heading.into_iter().fold(document, Document::add);
            self.nodes.iter().cloned().fold(document, Document::add).to_string().replace('\n', "")
        };
        let (svg, untitled) = (from(0.0, Some(self.heading.clone())), from(self.heading_height, None));
        Drawing { title: self.title, subtitle: self.subtitle, svg, untitled, spots: self.spots }
    }
}
