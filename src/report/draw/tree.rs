//! A tree whose nodes are discs, placed and sized so that none touches another.

use super::axis::Area;
use super::canvas::{Anchor, Canvas, FONT, INNER_WIDTH, MARGIN, WIDTH, move_to, segment, tenths};
use super::text::{fit, width};

const HEIGHT: f64 = 210.0;
const LARGEST_RADIUS: f64 = 17.0;
const MOST_LABELS: usize = 12;

pub struct TreeLayout<'a> {
    parents: &'a [Option<usize>],
    /// From the drawing's top left corner.
    centres: Vec<(f64, f64)>,
    height: f64,
}

pub fn disc((x, y): (f64, f64), radius: f64) -> String {
    let arc = |across: f64| format!("a{radius:.2} {radius:.2} 0 1 0 {across:.2} 0");
    move_to(tenths(x - radius), tenths(y)) + &arc(2.0 * radius) + &arc(-2.0 * radius) + "z"
}

/// Leaves take the places 0, 1, 2 and so on; a parent stands midway over its children.
fn place(parents: &[Option<usize>], node: usize, depth: f64, leaves: &mut f64, places: &mut [(f64, f64)]) {
    let children: Vec<usize> = (0..parents.len()).filter(|child| parents[*child] == Some(node)).collect();
    for child in &children {
        place(parents, *child, depth + 1.0, leaves, places);
    }
    places[node] = match children.first().zip(children.last()) {
        Some((first, last)) => (places[*first].0.midpoint(places[*last].0), depth),
        None => (std::mem::replace(leaves, *leaves + 1.0), depth),
    };
}

fn around((x, y): (f64, f64), half_width: f64, half_height: f64) -> Area {
    Area { left: x - half_width, right: x + half_width, top: y - half_height, bottom: y + half_height }
}

fn overlap(a: &Area, b: &Area) -> bool {
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

impl<'a> TreeLayout<'a> {
    /// The root is at the top, or at the left of a tree that is deeper than broad.
    pub fn of(parents: &'a [Option<usize>]) -> Option<Self> {
        let (mut places, mut leaves) = (vec![(0.0, 0.0); parents.len()], 0.0);
        place(parents, parents.iter().position(Option::is_none)?, 0.0, &mut leaves, &mut places);
        let depth = places.iter().map(|place| place.1).fold(0.0, f64::max);
        let (mut columns, mut rows) = (leaves - 1.0, depth);
        if rows > columns {
            (columns, rows) = (rows, columns);
            places.iter_mut().for_each(|place| *place = (place.1, place.0));
        }
        let border = LARGEST_RADIUS + 4.0;
        let across = ((INNER_WIDTH - 2.0 * border) / columns).min(80.0);
        let down = (HEIGHT / rows).min(if rows == 1.0 { 90.0 } else { 44.0 });
        let centre = |(column, row): (f64, f64)| {
            (WIDTH / 2.0 + (column - columns / 2.0) * across, border + row * down)
        };
        let height = rows * down + 2.0 * border + 6.0;
        Some(Self { parents, centres: places.into_iter().map(centre).collect(), height })
    }

    /// The largest factor from the root of a node's weight to its radius that keeps discs apart.
    pub fn largest_scale(&self, weights: &[f64]) -> f64 {
        let nodes: Vec<_> = self.centres.iter().zip(weights.iter().map(|weight| weight.sqrt())).collect();
        let mut scale = f64::MAX;
        for (index, ((x, y), size)) in nodes.iter().enumerate() {
            scale = scale.min(LARGEST_RADIUS / size);
            for ((other_x, other_y), other_size) in &nodes[..index] {
                scale = scale.min(0.92 * (x - other_x).hypot(y - other_y) / (size + other_size));
            }
        }
        scale
    }

    /// A node's number is its row in the data. The largest discs are named, where there is room beside them.
    pub fn draw(&self, canvas: &mut Canvas, radii: &[f64], colour: &str, name: impl Fn(usize) -> String) {
        let centres: Vec<_> =
            self.centres.iter().map(|(x, y)| (tenths(*x), tenths(y + canvas.top))).collect();
        centres.iter().enumerate().for_each(|(node, centre)| canvas.spot(node, &[*centre]));
        let ends = |(node, parent): (usize, &Option<usize>)| Some((centres[node], *centres.get((*parent)?)?));
        let links: Vec<_> = self.parents.iter().enumerate().filter_map(ends).collect();
        canvas.stroke(links.iter().map(|(from, to)| segment(*from, *to)).collect(), "#b0b0b0", 0.8);
        let discs = || centres.iter().zip(radii);
        let idle = discs().filter(|(_, radius)| **radius == 0.0).map(|(centre, _)| disc(*centre, 1.5));
        canvas.fill(idle.collect(), "#b0b0b0");
        let busy =
            discs().filter(|(_, radius)| **radius > 0.0).map(|(centre, radius)| disc(*centre, *radius));
        canvas.fill(busy.collect(), colour);

        let mut taken: Vec<Area> =
            discs().map(|(centre, radius)| around(*centre, *radius, *radius)).collect();
        for ((x, y), (to_x, to_y)) in links {
            let along = (0..=32).map(|step| f64::from(step) / 32.0);
            let point = |share: f64| (x + (to_x - x) * share, y + (to_y - y) * share);
            taken.extend(along.map(|share| around(point(share), 0.5, 0.5)));
        }
        let mut nodes: Vec<usize> = (0..centres.len().min(radii.len())).collect();
        nodes.sort_by(|a, b| radii[*b].total_cmp(&radii[*a]));
        for node in nodes.into_iter().take(MOST_LABELS) {
            self.label(canvas, &mut taken, centres[node], radii[node], &fit(&name(node), FONT, 100.0));
        }
        canvas.top += self.height;
    }

    fn label(&self, canvas: &mut Canvas, taken: &mut Vec<Area>, (x, y): (f64, f64), radius: f64, text: &str) {
        let (half_width, half_height) = (width(text, FONT) / 2.0 + 1.0, 7.5);
        let (across, down) = (radius + half_width + 2.0, radius + half_height + 1.0);
        let spots = [(0.0, -down), (across, 0.0), (-across, 0.0), (0.0, down)];
        let is_free = |spot: &Area| {
            (spot.left >= MARGIN && spot.right <= WIDTH - MARGIN)
                && (spot.top >= canvas.top - 6.0 && spot.bottom <= canvas.top + self.height)
                && !taken.iter().any(|other| overlap(spot, other))
        };
        let mut spots = spots.into_iter().map(|(dx, dy)| around((x + dx, y + dy), half_width, half_height));
        if let Some(spot) = spots.find(is_free) {
            canvas.text(spot.left + half_width, spot.top + half_height, Anchor::Middle, text);
            taken.push(spot);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parent_stands_midway_over_its_children() {
        let layout = TreeLayout::of(&[Some(1), None, Some(1), Some(1)]).unwrap();
        let [left, root, middle, right] = layout.centres[..] else { panic!() };
        assert!(root.0 == middle.0 && root.1 < middle.1 && left.0 < middle.0 && middle.0 < right.0);
    }

    #[test]
    fn the_discs_of_a_crowded_tree_stay_apart() {
        let star: Vec<_> = (0..100).map(|node| (node > 0).then_some(0)).collect();
        let layout = TreeLayout::of(&star).unwrap();
        let radius = layout.largest_scale(&[1.0; 100]);
        assert!(radius > 1.0 && 2.0 * radius < layout.centres[2].0 - layout.centres[1].0);
    }
}
