//! The colours of a picture.

use std::collections::{HashMap, HashSet};

use plotters::style::RGBColor;

pub(super) const INK: RGBColor = RGBColor(32, 38, 48);
pub(super) const FAINT: RGBColor = RGBColor(110, 118, 130);
pub(super) const RULE: RGBColor = RGBColor(218, 222, 229);
pub(super) const PANEL: RGBColor = RGBColor(247, 248, 250);
const PLAIN_BAND: RGBColor = RGBColor(228, 232, 238);
pub(super) const CUE: RGBColor = RGBColor(190, 60, 140);
pub(super) const LINES: [RGBColor; 5] = [
    RGBColor(37, 99, 235),
    RGBColor(217, 105, 14),
    RGBColor(13, 148, 112),
    RGBColor(124, 78, 220),
    RGBColor(210, 52, 70),
];
const FILLS: [RGBColor; 8] = [
    RGBColor(199, 220, 252),
    RGBColor(253, 220, 180),
    RGBColor(190, 234, 212),
    RGBColor(224, 210, 250),
    RGBColor(252, 205, 208),
    RGBColor(246, 234, 170),
    RGBColor(188, 230, 240),
    RGBColor(218, 232, 190),
];

/// The fill of a property's value.
pub(super) fn value_fill(label: &str) -> RGBColor {
    if label == "true" { FILLS[2] } else { PLAIN_BAND }
}

/// One fill for each state of a band. Adjacent states get different fills, while there are enough.
pub(super) fn state_fills<'a>(band: &[&'a str]) -> HashMap<&'a str, RGBColor> {
    let mut neighbours = HashMap::<_, HashSet<_>>::new();
    for pair in band.windows(2) {
        neighbours.entry(pair[0]).or_default().insert(pair[1]);
        neighbours.entry(pair[1]).or_default().insert(pair[0]);
    }
    let mut fills = HashMap::new();
    for &state in band {
        if fills.contains_key(state) {
            continue;
        }
        let around = neighbours.get(state).into_iter().flatten();
        let taken: Vec<_> = around.filter_map(|other| fills.get(other).copied()).collect();
        let mut choices = FILLS;
        choices.rotate_left(fills.len() % FILLS.len());
        let free = choices.into_iter().find(|fill| !taken.contains(fill));
        fills.insert(state, free.unwrap_or(PLAIN_BAND));
    }
    fills
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_differ_when_the_fills_come_round_again() {
        let band = ["a", "b", "c", "d", "e", "f", "g", "h", "a", "i", "b", "j", "a"];
        let fills = state_fills(&band);
        assert!(band.windows(2).all(|pair| fills[pair[0]] != fills[pair[1]]));
    }
}
