//! A run as a space-time diagram: a line down the page for each process, and an arrow for each message.

use std::collections::{BTreeSet, HashMap};

use svg::node::element::{Circle, Path, Rectangle, Text, Title};
use svg::{Document, Node};

use super::layout::{BOLD_FONT, INDENT, Layout, MARGIN, Row, line_width};
use super::run::{Period, Run};
use crate::base::printable;
use crate::engine::{Activity, StepEvent};
use crate::protocol::Group;
use crate::report::draw::canvas::{Anchor, FONT, INK, LINE, label, rectangle, segment, tenths};
use crate::report::draw::text::{fit, width, wrap};
use crate::report::plot::groups::COLOURS;

const NARROWEST: f64 = 640.0;
const GREY: &str = "#666";
const RED: &str = "#b00020";
const DASHES: &str = "4 3";
/// Half the width of a wait or a hold.
const BAR: f64 = 6.0;

type Point = (f64, f64);

struct Diagram<'a> {
    run: &'a Run<'a>,
    layout: &'a Layout<'a>,
    /// Those that are waited for or held, in order. Each takes the next colour.
    groups: Vec<Group>,
    document: Document,
    width: f64,
    /// Where the free part begins. While the run is drawn, that is where the processes' lines do.
    top: f64,
}

pub fn draw(run: &Run) -> String {
    let (layout, periods) = (&Layout::of(run), run.periods());
    let groups = periods.iter().filter_map(|period| match period.activity {
        Activity::Waiting(group) | Activity::Inside(group) => Some(group),
        Activity::Thinking | Activity::Crashed => None,
    });
    let groups = Vec::from_iter(groups.collect::<BTreeSet<_>>());
    let document = Document::new()
        .set("role", "img")
        .set("font-family", "Helvetica, Arial, Liberation Sans, sans-serif")
        .set("font-size", FONT)
        .set("fill", INK)
        .add(Title::new(printable(&run.title)))
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "#fff"));
    let width = layout.width.max(NARROWEST).ceil();
    let mut diagram = Diagram { run, layout, groups, document, width, top: MARGIN };
    diagram.paragraph(&run.title, 16.0, INK);
    diagram.processes();
    periods.iter().for_each(|period| diagram.period(period));
    diagram.arrows();
    layout.rows.iter().for_each(|row| diagram.label(row));
    diagram.top += layout.height + 8.0;
    diagram.footer();
    let height = (diagram.top + MARGIN).ceil();
    diagram
        .document
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .to_string()
}

fn stroke(path: String, colour: &str) -> Path {
    Path::new().set("d", path).set("fill", "none").set("stroke", colour)
}

fn cross((x, y): Point) -> Path {
    stroke(format!("M{} {}l10 10m0-10l-10 10", tenths(x - 5.0), tenths(y - 5.0)), RED)
        .set("stroke-width", 2.5)
}

fn bold(text: Text) -> Text {
    text.set("font-weight", "bold")
}

/// A hold is filled and a wait hollow, so that they differ in grey too.
fn bar(x: f64, top: f64, bottom: f64, colour: &str, is_hold: bool) -> Path {
    let half = if is_hold { BAR } else { BAR - 2.0 };
    let outline = stroke(rectangle(x - half, top, 2.0 * half, bottom - top), colour);
    outline.set("stroke-width", 1.5).set("fill", if is_hold { colour } else { "#fff" })
}

impl Diagram<'_> {
    fn add(&mut self, node: impl Node) {
        self.document.append(node);
    }

    fn colour(&self, group: Group) -> &'static str {
        COLOURS[self.groups.partition_point(|other| *other < group).min(COLOURS.len() - 1)]
    }

    fn point(&self, row: &Row) -> Point {
        (self.layout.columns[row.process].0, self.top + row.y)
    }

    /// Anything but the small print is bold.
    fn paragraph(&mut self, text: &str, size: f64, colour: &str) {
        for line in wrap(text, size * BOLD_FONT / FONT, self.width - 2.0 * MARGIN, 6) {
            let text = label(MARGIN, self.top + 0.7 * size, Anchor::Start, &line);
            let text = text.set("font-size", size).set("fill", colour);
            self.add(if colour == GREY { text } else { bold(text) });
            self.top += 1.4 * size;
        }
    }

    fn processes(&mut self) {
        self.top += 26.0;
        for (x, name) in &self.layout.columns {
            self.add(bold(label(*x, self.top - 11.0, Anchor::Middle, name)));
            let line = stroke(segment((*x, self.top), (*x, self.top + self.layout.height)), "#999");
            self.add(line.set("class", "process"));
        }
    }

    fn period(&mut self, &Period { process, activity, from, to }: &Period) {
        let y = |place: Option<usize>, open| self.top + place.map_or(open, |it| self.layout.rows[it].y);
        let (x, top, bottom) = (self.layout.columns[process].0, y(from, 0.0), y(to, self.layout.height));
        match activity {
            Activity::Thinking => {}
            Activity::Waiting(group) => {
                self.add(bar(x, top, bottom, self.colour(group), false).set("class", "wait"))
            }
            Activity::Inside(group) => {
                self.add(bar(x, top, bottom, self.colour(group), true).set("class", "hold"))
            }
            Activity::Crashed => {
                let gaps = stroke(segment((x, top), (x, bottom)), "#fff").set("stroke-width", 3);
                self.add(gaps.set("stroke-dasharray", DASHES));
                self.add(cross((x, top)));
            }
        }
    }

    /// A message that was sent before the first step starts at the top of its sender's line.
    fn arrows(&mut self) {
        let (layout, mut sent_at) = (self.layout, HashMap::new());
        for (place, row) in layout.rows.iter().enumerate() {
            let (step, to) = (self.run.steps.get(place), self.point(row));
            if let Some(message) = row.message {
                let from = sent_at.remove(&message.id).unwrap_or((layout.columns[message.from].0, self.top));
                self.arrow(from, to, row.is_left, step.map(|step| &step.event));
            }
            if let Some(step) = step {
                sent_at.extend(step.sends.iter().map(|message| (message.id, to)));
                if !matches!(step.event, StepEvent::Lose(_) | StepEvent::Crash) {
                    self.add(Circle::new().set("cx", to.0).set("cy", tenths(to.1)).set("r", 2.2));
                }
            }
        }
    }

    /// `end` is None if the message is still on its way.
    fn arrow(&mut self, from: Point, to: Point, points_left: bool, end: Option<&StepEvent>) {
        let is_lost = matches!(end, Some(StepEvent::Lose(_)));
        let back = if points_left { 1.0 } else { -1.0 };
        let tip = (to.0 + back * if is_lost { 3.0 * BAR } else { BAR }, to.1);
        // A message to oneself swings out on the side that has no label.
        let (path, before_tip) = match from.0 == to.0 {
            true => {
                let bend = (tenths(to.0 + back * 34.0), tenths(from.1.midpoint(to.1)));
                let [y, tip_x, tip_y] = [from.1, tip.0, tip.1].map(tenths);
                (format!("M{} {y}Q{} {} {tip_x} {tip_y}", from.0, bend.0, bend.1), bend)
            }
            false => (segment((from.0, tenths(from.1)), (tip.0, tenths(tip.1))), from),
        };
        let colour = if matches!(end, Some(StepEvent::Receive(_))) { "#444" } else { "#888" };
        let line = stroke(path, colour).set("class", "message");
        self.add(if end.is_none() || is_lost { line.set("stroke-dasharray", DASHES) } else { line });
        if is_lost {
            return self.add(cross(tip));
        }
        let angle = (tip.1 - before_tip.1).atan2(tip.0 - before_tip.0).to_degrees();
        let place = format!("translate({} {})rotate({})", tenths(tip.0), tenths(tip.1), tenths(angle));
        self.add(Path::new().set("d", "M0 0l-9-3v6z").set("fill", colour).set("transform", place));
    }

    /// On a white ground, which keeps it legible where other arrows pass.
    fn label(&mut self, row: &Row) {
        let (x, y) = self.point(row);
        for (end, text) in self.layout.margins.into_iter().zip(&row.margin).filter(|it| !it.1.is_empty()) {
            self.add(label(end, y, Anchor::End, text).set("fill", GREY));
        }
        let (x, anchor) = if row.is_left { (x - INDENT, Anchor::End) } else { (x + INDENT, Anchor::Start) };
        for (place, line) in row.lines.iter().enumerate() {
            let (y, width) = (y + place as f64 * LINE, line_width(line));
            let ground = rectangle(if row.is_left { x - width } else { x }, y - 7.0, width, 14.0);
            self.add(Path::new().set("d", ground).set("fill", "#fff").set("opacity", 0.85));
            let text = label(x, y, anchor, &line.0);
            self.add(if line.1 { bold(text) } else { text });
        }
    }

    fn footer(&mut self) {
        let mut keys = vec![(GREY, false, "waits".to_owned()), (GREY, true, "is inside".into())];
        for (place, group) in self.groups.iter().enumerate().take(COLOURS.len()) {
            let is_shared = place + 1 == COLOURS.len() && self.groups.len() > COLOURS.len();
            let name = if is_shared { "other groups".into() } else { self.run.group(*group) };
            keys.push((self.colour(*group), true, fit(&name, FONT, 200.0)));
        }
        let mut x = MARGIN;
        for (colour, is_hold, name) in keys {
            let needed = 2.0 * BAR + 6.0 + width(&name, FONT) + 16.0;
            if x + needed > self.width {
                (x, self.top) = (MARGIN, self.top + LINE + 3.0);
            }
            self.add(bar(x + BAR, self.top, self.top + 12.0, colour, is_hold));
            self.add(label(x + 2.0 * BAR + 6.0, self.top + 6.0, Anchor::Start, &name));
            x += needed;
        }
        self.top += LINE + 5.0;
        if let Some(conclusion) = self.run.conclusion {
            self.paragraph(&format!("Result: {conclusion}."), 14.0, RED);
        }
        let mut notes = String::from("Time runs down, a step to a row, and is not to scale.");
        if self.run.first_number > 1 {
            notes += " Earlier steps are left out; their messages start at the top.";
        }
        if self.layout.pending_left_out > 0 {
            notes += &format!(" Further messages on their way: {}.", self.layout.pending_left_out);
        }
        self.paragraph(&notes, 11.0, GREY);
        self.paragraph(self.run.command, 11.0, GREY);
    }
}
