//! Writing the keys by which a state plays its motion.

use kinestate_compiler::{Diagnostic, Json, limits};

use super::UnityImporter;
use super::graph::GraphNode;
use super::layers::JsonMembers;
use super::motion::{BlendTree, Child, Motion, TreeKind};
use crate::json::{object, optional, unless};
use crate::timelines::playing;

/// The leaves that a 2D blend or a tree may have.
const LEAVES: usize = 256;

impl Motion {
    /// Whether it is a clip, or a tree that `blend1d` and `blend2d` can hold.
    pub(super) fn fits_a_blend(&self) -> bool {
        self.leaves(limits::BLEND_DEPTH).is_some_and(|leaves| leaves <= LEAVES)
    }

    /// `None` if it has a direct tree, or more than `levels` of trees.
    fn leaves(&self, levels: usize) -> Option<usize> {
        match self {
            Self::None | Self::Clip(_) => Some(1),
            Self::Tree(BlendTree { kind: TreeKind::Direct { .. }, .. }) => None,
            Self::Tree(tree) => {
                let levels = levels.checked_sub(1)?;
                tree.children.iter().map(|child| child.motion.leaves(levels)).sum()
            }
        }
    }
}

impl UnityImporter<'_> {
    /// The state's keys, and the transition that works out its weights if it needs one.
    pub(super) fn played(
        &mut self,
        motion: &Motion,
        state: &GraphNode,
    ) -> Result<(JsonMembers, Option<Json>), Diagnostic> {
        match motion {
            Motion::Tree(tree) if !motion.fits_a_blend() => self.direct_blend(tree, state),
            _ => Ok((members(motion), None)),
        }
    }
}

fn members(motion: &Motion) -> JsonMembers {
    let tree = match motion {
        Motion::None => return Vec::new(),
        Motion::Clip(clip) => return playing(clip.timeline.clone(), clip.loops).into(),
        Motion::Tree(tree) => tree,
    };
    let entry = |child: &Child| {
        let place = match tree.kind {
            TreeKind::Plane { .. } => {
                ("position", Json::List(child.position.map(Json::from).into()))
            }
            _ => ("threshold", child.position[0].into()),
        };
        object(
            [place, ("speed", unless(1.0, child.speed))].into_iter().chain(members(&child.motion)),
        )
    };
    let mut members = match &tree.kind {
        TreeKind::Line(input) => {
            vec![("type", "blend1d".into()), ("blendInput", (*input.name).into())]
        }
        TreeKind::Plane { inputs: [x, y], is_directional } => vec![
            ("type", "blend2d".into()),
            ("blendInput", (*x.name).into()),
            ("blendInputY", (*y.name).into()),
            ("blendMode", optional(is_directional.then_some("directional"))),
        ],
        TreeKind::Direct { .. } => vec![("type", "blendDirect".into())],
    };
    members.push(("blendStates", Json::List(tree.children.iter().map(entry).collect())));
    members
}
