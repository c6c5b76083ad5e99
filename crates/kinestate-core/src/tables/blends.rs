//! The kinds of blend, and the tables of blend trees.

use super::ids::*;

/// The most entries that a [`Blend::Tree`] may have, because their weights are worked out on the stack.
pub const MAX_LEAVES: usize = 256;

/// How the entries of a [`Pose`](super::Pose) combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// A standard state, with one entry at most.
    Standard,
    /// A smooth `blend1d` on this input, with no blend inside it. The entries are sorted by
    /// threshold, ties in file order.
    OneD(InputIndex),
    /// `blendDirect`. The entries are in file order.
    Direct,
    /// Any other 1D or 2D blend, with this node at the top. The entries are the tree's leaves.
    Tree(NodeIndex),
}

/// One 1D or 2D blend of a tree.
#[derive(Clone, Copy, Debug)]
pub struct BlendNode {
    /// `blendInput`.
    pub x: InputIndex,
    /// `blendInputY`, if it is a 2D blend.
    pub y: Option<InputIndex>,
    /// `blendMode`.
    pub mode: BlendMode,
    /// Its entries: at least one. They are in threshold order in 1D, and otherwise in file order.
    pub branches: Span<ListIndex>,
}

/// How a 1D or 2D blend shares its weight among its entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendMode {
    /// By how near each entry is to the inputs' point.
    #[default]
    Smooth,
    /// By direction and by speed, for a 2D blend whose entries are velocities.
    Directional,
    /// The nearest entry has it all, as sprites need.
    Nearest,
}

/// One entry of a [`BlendNode`].
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// Its `position`, or its threshold and zero.
    pub position: Point,
    /// The index of its first leaf among the pose's entries.
    pub first_leaf: u16,
    /// The blend that it is, unless it is a leaf.
    pub node: Option<NodeIndex>,
}

/// A point of a 2D blend. In `f64`, no product of two coordinates overflows.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// Its coordinate on `blendInput`.
    pub x: f32,
    /// Its coordinate on `blendInputY`.
    pub y: f32,
    /// Its distance from the origin.
    pub length: f64,
    /// Its direction, in radians.
    pub angle: f64,
}

impl Point {
    /// The point at these coordinates.
    pub fn new(x: f32, y: f32) -> Self {
        let [across, up] = [x, y].map(f64::from);
        Self { x, y, length: libm::sqrt(across * across + up * up), angle: libm::atan2(up, across) }
    }
}
