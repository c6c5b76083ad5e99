//! Placing the labels of cues, so that no stem or label crosses another label.
//!
//! A flag hangs from the top of its lane, with its label beside the end of its stem. It hangs lower
//! than every flag that its label passes under, so cues that lie close together form a stair.

/// The most rows of labels. A flag that would hang lower gets no label.
const MAX_ROWS: usize = 5;

/// One cue.
#[derive(Debug)]
pub(super) struct CueFlag {
    pub(super) x: f64,
    /// The room that its label takes, from the stem.
    pub(super) width: f64,
    /// Whether the label lies left of the stem.
    pub(super) flipped: bool,
    /// The row of its label, if there is room for one.
    pub(super) row: Option<usize>,
}

/// Places flags, given as their `x` and `width` from left to right, with no label past `edge`.
pub(super) fn place(flags: impl Iterator<Item = (f64, f64)>, edge: f64) -> Vec<CueFlag> {
    let mut flags: Vec<_> =
        flags.map(|(x, width)| CueFlag { x, width, flipped: false, row: None }).collect();
    // Flip the labels that would pass the edge, and then those that would hit a flipped one.
    let (mut turn, mut free_to) = (flags.len(), edge);
    while let Some(first) = flags[..turn].iter().position(|flag| flag.x + flag.width > free_to) {
        for flag in &mut flags[first..turn] {
            flag.flipped = true;
            free_to = free_to.min(flag.x - flag.width);
        }
        turn = first;
    }
    let (upright, flipped) = flags.split_at_mut(turn);
    hang(upright.iter_mut().rev());
    hang(flipped.iter_mut());
    flags
}

/// Assigns rows. Each flag's label must extend towards the earlier flags in `flags`.
fn hang<'a>(flags: impl Iterator<Item = &'a mut CueFlag>) {
    let mut nearest: [Option<f64>; MAX_ROWS] = [None; MAX_ROWS];
    for flag in flags {
        let in_the_way = |stem: &Option<f64>| stem.is_some_and(|x| (x - flag.x).abs() < flag.width);
        let row = nearest.iter().rposition(in_the_way).map_or(0, |row| row + 1);
        if let Some(stem) = nearest.get_mut(row) {
            *stem = Some(flag.x);
            flag.row = Some(row);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(stems: &[f64]) -> Vec<(Option<usize>, bool)> {
        let flags = place(stems.iter().map(|&x| (x, 50.0)), 1000.0);
        flags.iter().map(|flag| (flag.row, flag.flipped)).collect()
    }

    #[test]
    fn a_label_passes_under_the_flags_beside_it() {
        let rows = [2, 1, 0, 0].map(|row| (Some(row), false));
        assert_eq!(placed(&[0.0, 20.0, 40.0, 200.0]), rows);
    }

    #[test]
    fn labels_turn_left_at_the_edge() {
        let expected = [(Some(0), false), (Some(0), true), (Some(1), true)];
        assert_eq!(placed(&[0.0, 945.0, 990.0]), expected);
    }

    #[test]
    fn a_crowd_loses_labels() {
        assert_eq!(placed(&[0.0; 9]).iter().filter(|(row, _)| row.is_some()).count(), MAX_ROWS);
    }
}
