//! The weights of a blend tree's leaves.
//!
//! 2D blends use gradient band interpolation, from Rune Skovbo Johansen's thesis "Automated
//! Semi-Procedural Animation for Character Locomotion".

use core::f64::consts::{PI, TAU};

use super::TIE;
use super::weights::between;
use crate::tables::{
    Animation, BlendMode, BlendNode, Branch, InputIndex, MAX_LEAVES, NodeIndex, Point, TableIndex,
    TableStorage,
};

/// An angle this near to half a turn counts as one, since opposite positions are rounded to `f32`.
const HALF_TURN: f64 = PI - 1e-6;

/// The weight of each leaf. While a node is weighed, each branch borrows the place of its first leaf.
type Leaves = [f32; MAX_LEAVES];

impl<L: TableStorage> Animation<L> {
    /// Visits `node` and every blend inside it.
    pub fn each_node(&self, node: NodeIndex, visit: &mut impl FnMut(&BlendNode)) {
        let node = &self.nodes[node.index()];
        visit(node);
        for inner in node.branches.of(&self.branches).iter().filter_map(|branch| branch.node) {
            self.each_node(inner, visit);
        }
    }

    #[inline(never)]
    pub(super) fn leaves(&self, top: NodeIndex, number: &impl Fn(InputIndex) -> f32) -> Leaves {
        let mut leaves = [0.0; MAX_LEAVES];
        self.share(top, 1.0, number, &mut leaves);
        leaves
    }

    /// Shares `weight` among the leaves of `node`, whose places are all zero.
    fn share(
        &self,
        node: NodeIndex,
        weight: f32,
        number: &impl Fn(InputIndex) -> f32,
        leaves: &mut Leaves,
    ) {
        let BlendNode { x, y, mode, branches } = self.nodes[node.index()];
        let branches = branches.of(&self.branches);
        match y {
            Some(y) => weigh_2d(branches, mode, [number(x), number(y)], leaves),
            None => weigh_1d(branches, mode, number(x), leaves),
        }
        for branch in branches {
            let share = core::mem::take(branch.place(leaves)) * weight;
            match branch.node {
                Some(inner) if share > 0.0 => self.share(inner, share, number, leaves),
                Some(_) => {}
                None => *branch.place(leaves) = share,
            }
        }
    }
}

impl Branch {
    #[inline(always)]
    fn place<'l>(&self, leaves: &'l mut Leaves) -> &'l mut f32 {
        &mut leaves[usize::from(self.first_leaf) % MAX_LEAVES]
    }
}

fn weigh_1d(branches: &[Branch], mode: BlendMode, input: f32, leaves: &mut Leaves) {
    let (lower, upper_weight) = between(branches, |branch| branch.position.x, input);
    let upper_weight = upper_weight.map(|weight| match mode {
        BlendMode::Nearest => f32::from(weight > 0.5),
        BlendMode::Smooth | BlendMode::Directional => weight,
    });
    *branches[lower].place(leaves) = 1.0 - upper_weight.unwrap_or(0.0);
    if let Some(weight) = upper_weight {
        *branches[lower + 1].place(leaves) = weight;
    }
}

fn weigh_2d(branches: &[Branch], mode: BlendMode, [x, y]: [f32; 2], leaves: &mut Leaves) {
    let offset = |from: &Point, x: f32, y: f32| {
        [f64::from(x) - f64::from(from.x), f64::from(y) - f64::from(from.y)]
    };
    let total = match mode {
        BlendMode::Smooth => weigh_bands(branches, leaves, |own, other| {
            [offset(own, x, y), offset(own, other.x, other.y)]
        }),
        BlendMode::Directional => {
            let point = Point::new(x, y);
            weigh_bands(branches, leaves, |own, other| polar_offsets(own, other, &point))
        }
        BlendMode::Nearest => 0.0,
    };
    if total <= 0.0 {
        let distance =
            |branch: &Branch| dot(offset(&branch.position, x, y), offset(&branch.position, x, y));
        let nearer = |best, next| if distance(next) < distance(best) { next } else { best };
        *branches.iter().fold(&branches[0], nearer).place(leaves) = 1.0;
        return;
    }
    let mut kept = 0.0;
    for branch in branches {
        let weight = *branch.place(leaves) / total;
        *branch.place(leaves) = if weight < TIE { 0.0 } else { weight };
        kept += *branch.place(leaves);
    }
    for branch in branches {
        *branch.place(leaves) /= kept;
    }
}

/// Gives each branch its influence, and returns their sum. `offsets` takes the positions of one branch
/// and another, and gives the ways from the first to the inputs' point and to the second.
#[inline(always)]
fn weigh_bands(
    branches: &[Branch],
    leaves: &mut Leaves,
    offsets: impl Fn(&Point, &Point) -> [[f64; 2]; 2],
) -> f32 {
    let mut total = 0.0;
    for own in branches {
        let mut influence = 1.0;
        for other in branches.iter().filter(|other| other.first_leaf != own.first_leaf) {
            let [a, b] = offsets(&own.position, &other.position);
            let band = 1.0 - dot(a, b) / dot(b, b);
            if band < influence {
                influence = band.max(0.0);
                if band <= 0.0 {
                    break;
                }
            }
        }
        *own.place(leaves) = influence as f32;
        total += influence as f32;
    }
    total
}

/// The ways from `own` to `point` and to `other`, as changes of speed and of direction.
#[inline(always)]
fn polar_offsets(own: &Point, other: &Point, point: &Point) -> [[f64; 2]; 2] {
    let alpha = turn(own, point, 1.0);
    let (beta, scale) = match (own.length > 0.0, other.length > 0.0) {
        (true, true) => (turn(own, other, alpha), 2.0),
        (true, false) => (alpha, 1.0),
        (false, _) => (turn(point, other, alpha), 1.0),
    };
    // Both ways are multiplied by the mean length, which cancels out and saves two divisions.
    let scale = scale * (own.length + other.length) / 2.0;
    [[point.length - own.length, scale * alpha], [other.length - own.length, scale * beta]]
}

/// The signed angle between two vectors, which is 0 if either is zero. Half a turn takes `sign`'s sign.
#[inline(always)]
fn turn(from: &Point, to: &Point, sign: f64) -> f64 {
    let angle = if from.length > 0.0 && to.length > 0.0 { to.angle - from.angle } else { 0.0 };
    let angle = if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle };
    if angle.abs() < HALF_TURN { angle } else { PI.copysign(sign) }
}

#[inline(always)]
fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
