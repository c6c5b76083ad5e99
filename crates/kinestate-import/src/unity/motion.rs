//! What a state plays: nothing, a clip, or a blend tree.

use std::rc::Rc;

use kinestate_compiler::Diagnostic;
use kinestate_compiler::text::quote;

use super::asset::UnityField;
use super::clip::UnityClip;
use super::graph::GraphNode;
use super::{DEPTH, UnityImporter, class};
use crate::inputs::Input;
use crate::warnings::Located;

pub(super) enum Motion {
    None,
    Clip(Rc<UnityClip>),
    Tree(BlendTree),
}

pub(super) struct BlendTree {
    pub(super) name: String,
    pub(super) kind: TreeKind,
    /// There is at least one. In 1D they are in the order of their thresholds.
    pub(super) children: Vec<Child>,
}

pub(super) enum TreeKind {
    Line(Input),
    Plane { inputs: [Input; 2], is_directional: bool },
    Direct { is_normalised: bool },
}

pub(super) struct Child {
    pub(super) motion: Motion,
    /// In 1D, its threshold and 0.
    pub(super) position: [f32; 2],
    /// Above 0.
    pub(super) speed: f32,
    /// Its weight, in a direct tree.
    pub(super) weight: Option<Input>,
}

impl Motion {
    /// Each clip, with its length at the speed that the trees around it give it.
    fn clips(&self) -> Vec<(&UnityClip, f64)> {
        match self {
            Self::None => Vec::new(),
            Self::Clip(clip) => vec![(clip, clip.length)],
            Self::Tree(tree) => (tree.children.iter())
                .flat_map(|child| {
                    let clips = child.motion.clips().into_iter();
                    clips.map(|(clip, length)| (clip, length / f64::from(child.speed)))
                })
                .collect(),
        }
    }

    /// Its seconds at a speed of 1. For a tree, the mean of its clips'.
    pub(super) fn length(&self) -> f64 {
        let clips = self.clips();
        clips.iter().map(|(_, length)| length).sum::<f64>() / clips.len().max(1) as f64
    }

    pub(super) fn varies(&self) -> bool {
        self.clips().windows(2).any(|pair| pair[0].1 != pair[1].1)
    }

    pub(super) fn loops(&self) -> bool {
        self.clips().iter().any(|(clip, _)| clip.loops)
    }

    /// Whether `exitTime` will have something to read.
    pub(super) fn has_phase(&self) -> bool {
        self.length() > 0.0 && self.fits_a_blend()
    }
}

impl UnityImporter<'_> {
    /// The motion that `reference` names, for `state` to play.
    pub(super) fn motion(
        &mut self,
        reference: &UnityField,
        state: &GraphNode,
    ) -> Result<Motion, Diagnostic> {
        self.motion_within(reference, state, &mut Vec::new())
    }

    fn motion_within(
        &mut self,
        reference: &UnityField,
        state: &GraphNode,
        trees: &mut Vec<usize>,
    ) -> Result<Motion, Diagnostic> {
        if reference.file_id().is_none() {
            return Ok(Motion::None);
        }
        self.spend(reference, 1)?;
        let is_imported = reference.get("type").integer() == 3;
        let tree = (!is_imported).then(|| self.project.object_of(class::BLEND_TREE, reference));
        let Some(Ok(tree)) = tree else { return Ok(Motion::Clip(self.clip(reference, state))) };
        if trees.contains(&tree.identity()) {
            self.warnings.add(
                reference,
                "this blend tree holds itself",
                "the inner one plays nothing",
            );
            return Ok(Motion::None);
        }
        if trees.len() == DEPTH {
            return Err(tree.past_limit(&format!("{DEPTH} levels of blend trees")));
        }
        trees.push(tree.identity());
        let motion = self.tree(&tree, state, trees);
        trees.pop();
        motion
    }

    fn tree(
        &mut self,
        tree: &UnityField,
        state: &GraphNode,
        trees: &mut Vec<usize>,
    ) -> Result<Motion, Diagnostic> {
        let entries = tree.get("m_Childs").items();
        if entries.is_empty() {
            return Ok(Motion::None);
        }
        let (kind, mut children) = (self.tree_kind(tree, state), Vec::new());
        for entry in entries {
            self.spend(&entry, 1)?;
            let weight = entry.get("m_DirectBlendParameter");
            children.push(Child {
                motion: self.motion_within(&entry.get("m_Motion"), state, trees)?,
                position: match kind {
                    TreeKind::Plane { .. } => entry.get("m_Position").point(),
                    _ => [entry.get("m_Threshold").number(), 0.0],
                },
                speed: self.child_speed(&entry, state),
                weight: matches!(kind, TreeKind::Direct { .. })
                    .then(|| self.inputs.number(&weight, weight.name(), &mut self.warnings)),
            });
        }
        match kind {
            TreeKind::Line(_) => children.sort_by(|a, b| a.position[0].total_cmp(&b.position[0])),
            TreeKind::Plane { .. } => {
                let (count, mut taken) = (children.len(), std::collections::HashSet::new());
                children.retain(|child| taken.insert(child.position.map(f32::to_bits)));
                if children.len() < count {
                    let difference = format!("motions of {} share a position", quote(&state.name));
                    self.warnings.add(&state.object, &difference, "only the first at each is kept");
                }
            }
            TreeKind::Direct { .. } => {}
        }
        Ok(Motion::Tree(BlendTree { name: tree.get("m_Name").name().into(), kind, children }))
    }

    fn tree_kind(&mut self, tree: &UnityField, state: &GraphNode) -> TreeKind {
        let mut input = |key: &str, old_key: &str| {
            let name =
                Some(tree.get(key)).filter(UnityField::exists).unwrap_or_else(|| tree.get(old_key));
            self.inputs.number(&name, name.name(), &mut self.warnings)
        };
        let blend_type = tree.get("m_BlendType").integer();
        let kind = match blend_type {
            1..=3 => TreeKind::Plane {
                inputs: [
                    input("m_BlendParameter", "m_BlendEvent"),
                    input("m_BlendParameterY", "m_BlendEventY"),
                ],
                is_directional: blend_type != 3,
            },
            4 => TreeKind::Direct { is_normalised: tree.get("m_NormalizedBlendValues").flag() },
            _ => TreeKind::Line(input("m_BlendParameter", "m_BlendEvent")),
        };
        let (what, instead) = match blend_type {
            0 | 2..=4 => return kind,
            1 => (
                "a simple directional blend",
                "it is weighed as a freeform one, which differs between its motions",
            ),
            _ => ("an unknown type of blend", "it is taken for 1D"),
        };
        self.warnings.add(&state.object, &format!("{} has {what}", quote(&state.name)), instead);
        kind
    }

    /// The speed of a tree's child. The other settings that it has are reported.
    fn child_speed(&mut self, entry: &UnityField, state: &GraphNode) -> f32 {
        let speed = entry.get("m_TimeScale").number_or(1.0);
        let differences = [
            (speed < 0.0, "plays backwards", "it plays forwards"),
            (speed == 0.0, "has a speed of 0", "it plays at 1"),
            (entry.get("m_Mirror").flag(), "is mirrored", "it plays unmirrored"),
            (
                entry.get("m_CycleOffset").number() != 0.0,
                "has a cycle offset",
                "it plays in step with the rest",
            ),
        ];
        for (_, what, instead) in differences.into_iter().filter(|(applies, ..)| *applies) {
            let difference = format!("a motion in the blend tree of {} {what}", quote(&state.name));
            self.warnings.add(&state.object, &difference, instead);
        }
        if speed == 0.0 { 1.0 } else { speed.abs() }
    }
}
