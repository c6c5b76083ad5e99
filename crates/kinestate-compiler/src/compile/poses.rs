//! Lowering poses: a state's entries, and its blend or tree of blends.

use kinestate_core::tables::{
    Blend, BlendMode, BlendNode, Branch, Clip, Features, InputIndex, MAX_LEAVES, NodeIndex, Point,
    Pose, PoseEntry, TableIndex, WrapMode,
};

use super::{Compiler, EntryOrigin, append};
use crate::document::{EntryDecl, PoseDecl, StateDecl, StateType, TimelineSource};
use crate::source::files::NamedFiles;
use crate::{Code, Place, PlacedText};

/// An entry that has properties and a timeline, with where it was written.
type LeafEntry = (PoseEntry, EntryOrigin);

/// What the entries of one state share.
struct PoseScope<'a, 'f> {
    state: &'a StateDecl,
    files: &'a mut NamedFiles<'f>,
    leaves: Vec<LeafEntry>,
}

impl EntryDecl {
    /// Adding zero turns -0 into 0, so that the two sort as equal thresholds.
    fn threshold(&self) -> f32 {
        self.amount.unwrap_or(0.0) + 0.0
    }
}

impl PoseDecl {
    fn is_tree(&self) -> bool {
        let is_plain = self.kind != StateType::Blend2d && self.mode == BlendMode::Smooth;
        !(self.entries.is_empty() || (is_plain && self.entries.iter().all(|it| it.blend.is_none())))
    }

    /// Whether a timeline at any depth has a wrap mode other than `wrap`.
    fn wraps_unlike(&self, wrap: WrapMode) -> bool {
        self.entries.iter().any(|entry| match &entry.blend {
            Some(inner) => inner.wraps_unlike(wrap),
            None => entry.timeline.is_some() && entry.wrap != wrap,
        })
    }

    fn collect_ignored_wraps(&self, places: &mut Vec<Place>) {
        // Editors leave the default behind when a state becomes a blend.
        let wrap = self.ignored_wrap.filter(|wrap| wrap.value != WrapMode::Once);
        places.extend(wrap.filter(|wrap| self.wraps_unlike(wrap.value)).map(|wrap| wrap.place));
        for inner in self.entries.iter().filter_map(|entry| entry.blend.as_ref()) {
            inner.collect_ignored_wraps(places);
        }
    }
}

impl Compiler<'_> {
    pub(super) fn pose(&mut self, state: &StateDecl, files: &mut NamedFiles<'_>) -> Pose {
        state.pose.collect_ignored_wraps(&mut self.origins.ignored_wraps);
        let mut scope = PoseScope { state, files, leaves: Vec::new() };
        let blend = match state.pose.is_tree() {
            true => self.tree(&mut scope),
            false => self.flat_blend(&mut scope),
        };
        let blend = blend.unwrap_or(Blend::Standard);
        if blend != Blend::Standard {
            self.require(Features::BLENDS);
        }
        let (entries, origins): (Vec<_>, Vec<_>) = scope.leaves.into_iter().unzip();
        self.origins.entries.extend(origins);
        let pose = Pose {
            blend,
            entries: append(&mut self.tables.animation.entries, entries),
            timing: None,
        };
        if pose.is_synced() && self.tables.animation.clips(pose).next().is_some() {
            self.require(Features::PHASES);
        }
        pose
    }

    fn flat_blend(&mut self, scope: &mut PoseScope<'_, '_>) -> Option<Blend> {
        let pose = &scope.state.pose;
        for entry in &pose.entries {
            self.add_leaf(entry, 1.0, scope);
        }
        match pose.kind {
            StateType::Standard | StateType::Blend2d => None,
            StateType::BlendDirect => Some(Blend::Direct),
            StateType::Blend1d => {
                scope.leaves.sort_by(|(a, _), (b, _)| a.amount.total_cmp(&b.amount));
                self.axis(&pose.blend_input, "blendInput").map(Blend::OneD)
            }
        }
    }

    fn tree(&mut self, scope: &mut PoseScope<'_, '_>) -> Option<Blend> {
        self.require(Features::TREES);
        let top = self.node(&scope.state.pose, 1.0, scope);
        if let Some((_, origin)) = scope.leaves.get(MAX_LEAVES) {
            let message = format!(
                "this is past the limit of {MAX_LEAVES} entries in a 2D blend, a `nearest` blend or a tree"
            );
            self.report.error(Code::Limit, origin.place, message);
        }
        top.map(Blend::Tree)
    }

    /// `speed` is the product of the speeds around `blend`.
    fn node(
        &mut self,
        blend: &PoseDecl,
        speed: f32,
        scope: &mut PoseScope<'_, '_>,
    ) -> Option<NodeIndex> {
        let mut entries: Vec<_> = blend.entries.iter().collect();
        entries.sort_by(|a, b| a.threshold().total_cmp(&b.threshold()));
        let branch = |entry: &EntryDecl| {
            let [x, y] = entry.position.map_or([entry.threshold(), 0.0], |position| position.value);
            let first_leaf = scope.leaves.len() as u16;
            let node = match &entry.blend {
                Some(inner) => self.node(inner, speed * entry.speed.unwrap_or(1.0), scope),
                None => {
                    self.add_leaf(entry, speed, scope);
                    None
                }
            };
            Branch { position: Point::new(x, y), first_leaf, node }
        };
        let branches: Vec<_> = entries.into_iter().map(branch).collect();
        let y = self.axis(&blend.blend_input_y, "blendInputY");
        let x = self.axis(&blend.blend_input, "blendInput")?;
        let animation = &mut self.tables.animation;
        let branches = append(&mut animation.branches, branches);
        animation.nodes.push(BlendNode { x, y, mode: blend.mode, branches });
        Some(NodeIndex::new(animation.nodes.len() - 1))
    }

    fn axis(&mut self, name: &Option<PlacedText>, key: &str) -> Option<InputIndex> {
        self.blend_input(name.as_ref()?.as_name(), key)
    }

    fn add_leaf(&mut self, entry: &EntryDecl, speed: f32, scope: &mut PoseScope<'_, '_>) {
        let (settings, places) = self.settings(&entry.properties);
        self.origins.settings.extend(places);
        let (timeline, clip) =
            entry.timeline.as_ref().and_then(|it| self.timeline(it, scope.files)).unzip();
        let origin = EntryOrigin {
            place: entry.place,
            timeline: entry.timeline.as_ref().map(|timeline| PlacedText {
                value: match &timeline.value.source {
                    TimelineSource::Path(path) => path.clone(),
                    TimelineSource::Inline(_) => String::new(),
                },
                place: timeline.place,
            }),
            clip: clip
                .map_or(String::new(), |own| own.unwrap_or_else(|| scope.state.name.value.clone())),
        };
        let speed = (speed * entry.speed.unwrap_or(1.0)).clamp(f32::MIN_POSITIVE, f32::MAX);
        let is_direct = scope.state.pose.kind == StateType::BlendDirect;
        let lowered = PoseEntry {
            settings: append(&mut self.tables.animation.settings, settings),
            clip: timeline.map(|timeline| Clip { timeline, wrap: entry.wrap, speed }),
            amount: if is_direct && entry.amount.is_none() { 1.0 } else { entry.threshold() },
            mix_input: self.axis(&entry.mix_input, "mixInput"),
        };
        scope.leaves.push((lowered, origin));
    }
}
