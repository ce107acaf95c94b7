//! How a curve is told from the others. No palette keeps more than about eight colours apart for
//! colour-blind readers, so every style also has its own pair of marker and dashes.

/// Okabe and Ito's colours without their yellow, which is faint on white; then mostly Paul Tol's.
const COLOURS: [&str; 28] = [
    "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000", "#882255", "#999933",
    "#888888", "#332288", "#aa4499", "#661100", "#117733", "#6699cc", "#ee7733", "#44aa99", "#cc6677",
    "#b8a44c", "#004466", "#8c6d31", "#7f7fd5", "#555555", "#77aa44", "#a50f15", "#006d6f", "#c49c94",
    "#5e3c58",
];

/// For what has no number. They are more saturated than any of those.
pub const SPARE_COLOURS: [&str; 10] = [
    "#ff00aa", "#7a00ff", "#00c000", "#f00020", "#0030ff", "#00c8c8", "#804000", "#d060ff", "#a0c000",
    "#ff8080",
];

/// From viridis, for curves that are not algorithms and so must not look like one.
const SHADES: [&str; 9] =
    ["#440154", "#482475", "#414487", "#355f8d", "#2a788e", "#21918c", "#22a884", "#44bf70", "#7ad151"];

const DASHES: [&str; 4] = ["none", "6 3", "2 2", "7 2 2 2"];

/// Outlines, each drawn from its centre.
const MARKERS: [&str; 7] = [
    "m-3.3 0a3.3 3.3 0 1 0 6.6 0a3.3 3.3 0 1 0-6.6 0z",
    "m-3-3h6v6h-6z",
    "m0-3.9l3.7 6.6h-7.4z",
    "m0-4l4 4l-4 4l-4-4z",
    "m0 3.9l3.7-6.6h-7.4z",
    "m3.9 0l-6.6 3.7v-7.4z",
    "m-3.9 0l6.6 3.7v-7.4z",
];

/// A star, a plus, a cross and an hourglass: no numbered style has a marker with a notch.
const NOTCHED_MARKERS: [&str; 4] = [
    "m0-5l1.3 3.3l3.5 .2l-2.7 2.2l.9 3.4l-3-1.9l-3 1.9l.9-3.4l-2.7-2.2l3.5-.2z",
    "m-1.2-4.4h2.4v3.2h3.2v2.4h-3.2v3.2h-2.4v-3.2h-3.2v-2.4h3.2z",
    "m0-1.7l2.3-2.3l1.7 1.7l-2.3 2.3l2.3 2.3l-1.7 1.7l-2.3-2.3l-2.3 2.3l-1.7-1.7l2.3-2.3l-2.3-2.3l1.7-1.7z",
    "m-3.5-3.8h7l-7 7.6h7z",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub colour: &'static str,
    pub dashes: &'static str,
    pub marker: &'static str,
    pub is_hollow: bool,
    pub line_width: f64,
}

impl Style {
    pub fn numbered(number: usize) -> Self {
        let lap = number / MARKERS.len();
        Self {
            colour: COLOURS[number % COLOURS.len()],
            dashes: DASHES[lap % DASHES.len()],
            marker: MARKERS[number % MARKERS.len()],
            is_hollow: lap % 2 == 1,
            line_width: 1.6,
        }
    }

    /// Stands apart from every numbered style, also in grey.
    pub fn prominent(number: usize, colour: &'static str) -> Self {
        let marker = NOTCHED_MARKERS[number % NOTCHED_MARKERS.len()];
        Self {
            colour,
            marker,
            line_width: 2.8,
            ..Self::numbered(number / NOTCHED_MARKERS.len() * MARKERS.len())
        }
    }

    /// One of `count`, which run from dark to light. Neighbours differ in their markers' filling.
    pub fn shaded(number: usize, count: usize) -> Self {
        let colour = SHADES[number * (SHADES.len() - 1) / (count.max(2) - 1)];
        Self { colour, is_hollow: number % 2 == 1, ..Self::numbered(number) }
    }

    /// For the further curves of one algorithm in one plot.
    pub fn variant(self, number: usize) -> Self {
        if number == 0 {
            return self;
        }
        let place = |list: &[&str], item| list.iter().position(|known| *known == item).unwrap_or(0);
        let markers: &[&str] = if MARKERS.contains(&self.marker) { &MARKERS } else { &NOTCHED_MARKERS };
        Self {
            dashes: DASHES[(place(&DASHES, self.dashes) + number) % DASHES.len()],
            marker: markers[(place(markers, self.marker) + number / 2) % markers.len()],
            is_hollow: self.is_hollow != (number % 2 == 1),
            ..self
        }
    }
}

/// How unlike two colours look: the distance of their channels, weighted as the eye does.
pub fn contrast(a: &str, b: &str) -> u32 {
    let channel = |colour: &str, at: usize| u32::from_str_radix(&colour[at..at + 2], 16).unwrap_or(0);
    [(1, 3), (3, 4), (5, 2)]
        .map(|(at, weight)| weight * channel(a, at).abs_diff(channel(b, at)).pow(2))
        .iter()
        .sum::<u32>()
        .isqrt()
}
