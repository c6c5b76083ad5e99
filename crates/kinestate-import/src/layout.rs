//! Turns the positions in another tool's editor into Studio's `_layout`.
//!
//! Those tools show a nested machine as one node. Studio shows its states in place, so its
//! neighbours have to make room.

use kinestate_compiler::Json;

/// The room that a plain state takes.
const NODE: [f32; 2] = [200.0, 50.0];
/// What a state adds around the states inside it.
const FRAME: [f32; 2] = [60.0, 90.0];
/// The furthest from the origin that a position is believed.
const REACH: f32 = 1e6;

/// A state in the other tool's editor.
pub(crate) struct EditorNode {
    pub(crate) name: String,
    pub(crate) position: [f32; 2],
    pub(crate) inside: Vec<EditorNode>,
}

#[derive(Default)]
pub(crate) struct Layout(Vec<(String, Json)>);

impl Layout {
    /// Places the states of a region, whose paths start with `prefix`. Returns the region's size.
    pub(crate) fn place(&mut self, prefix: &str, nodes: &[EditorNode]) -> [f32; 2] {
        let own = |node: &EditorNode, axis: usize| node.position[axis].clamp(-REACH, REACH);
        let size = |node: &EditorNode| match node.inside.is_empty() {
            true => NODE,
            false => {
                let inner = self.place(&format!("{prefix}{}/", node.name), &node.inside);
                [0, 1].map(|axis| inner[axis] + FRAME[axis])
            }
        };
        let sizes: Vec<_> = nodes.iter().map(size).collect();
        let corners = [0, 1].map(|axis| {
            let starts: Vec<_> = nodes.iter().map(|node| own(node, axis)).collect();
            spread(&starts, |index| sizes[index][axis] - NODE[axis], NODE[axis] / 2.0)
        });
        for (index, node) in nodes.iter().enumerate() {
            let corner = corners.iter().map(|along| along[index].round().into());
            self.0.push((format!("{prefix}{}", node.name), Json::List(corner.collect())));
        }
        [0, 1].map(|axis| {
            let ends = corners[axis].iter().zip(&sizes).map(|(start, size)| start + size[axis]);
            ends.fold(0.0, f32::max)
        })
    }

    /// The member of the root, which is left out if there is nothing to arrange.
    pub(crate) fn into_member(self) -> (&'static str, Json) {
        ("_layout", if self.0.len() < 2 { "".into() } else { Json::Object(self.0) })
    }
}

/// Positions along one axis, from 0. A node moves on by the `growth` of those that start at least
/// `abreast` before it.
fn spread(starts: &[f32], growth: impl Fn(usize) -> f32, abreast: f32) -> Vec<f32> {
    let mut order: Vec<_> = (0..starts.len()).collect();
    order.sort_by(|&a, &b| starts[a].total_cmp(&starts[b]));
    let (mut shifts, mut shift) = (vec![0.0; starts.len()], 0.0_f32);
    let mut passed = order.iter().peekable();
    for &index in &order {
        while let Some(&before) = passed.next_if(|&&it| starts[it] + abreast <= starts[index]) {
            shift = shift.max(shifts[before] + growth(before));
        }
        shifts[index] = shift;
    }
    starts.iter().zip(shifts).map(|(start, shift)| start - starts[order[0]] + shift).collect()
}
