//! How a curve is told from the others. No palette keeps more than about eight colours apart for
//! colour-blind readers, so every style also has its own pair of marker and dashes.

/// Okabe and Ito's colours without their yellow, which is faint on white; then Paul Tol's.
pub const COLOURS: [&str; 17] = [
    "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000", "#882255", "#999933",
    "#888888", "#332288", "#ddcc77", "#117733", "#aa4499", "#44aa99", "#cc6677", "#661100",
];

/// From viridis, for curves that are not algorithms and so must not look like one.
const SHADES: [&str; 6] = ["#440154", "#2a788e", "#7ad151", "#414487", "#22a884", "#bddf26"];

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

    pub fn shaded(number: usize) -> Self {
        Self { colour: SHADES[number % SHADES.len()], ..Self::numbered(number) }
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
