//! How a curve is told from the others. No palette keeps more than about eight colours apart for
//! colour-blind readers, so every style also has its own pair of marker and dashes.

/// Okabe and Ito's colours without their yellow, which is faint on white; then Paul Tol's.
const COLOURS: [&str; 19] = [
    "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000", "#882255", "#999933",
    "#888888", "#332288", "#aa4499", "#661100", "#117733", "#6699cc", "#ee7733", "#44aa99", "#cc6677",
    "#ddcc77",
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub colour: &'static str,
    pub dashes: &'static str,
    pub marker: &'static str,
    pub is_hollow: bool,
}

impl Style {
    pub fn numbered(number: usize) -> Self {
        let lap = number / MARKERS.len();
        Self {
            colour: COLOURS[number % COLOURS.len()],
            dashes: DASHES[lap % DASHES.len()],
            marker: MARKERS[number % MARKERS.len()],
            is_hollow: lap % 2 == 1,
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
        Self {
            dashes: DASHES[(place(&DASHES, self.dashes) + number) % DASHES.len()],
            marker: MARKERS[(place(&MARKERS, self.marker) + number / 2) % MARKERS.len()],
            is_hollow: self.is_hollow != (number % 2 == 1),
            ..self
        }
    }
}
