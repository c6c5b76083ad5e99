//! Lowering poses, and working out which regions write each property.

use std::collections::HashSet;

use kinestate_core::tables::{
    Blend, Clip, Curve, Features, Pose, PoseEntry, PropertyDef, PropertyIndex, RawValue,
    RegionIndex, Setting, Span, TableIndex, TextIndex,
};

use super::{Compiler, EntryOrigin, append};
use crate::document::{self, Literal, StateType, TimelineDecl};
use crate::json::decimal::Decimal;
use crate::source::files::NamedFiles;
use crate::{Code, Place, PlacedText, limits};

impl Compiler<'_> {
    pub(super) fn lower_animation(&mut self, files: &mut NamedFiles<'_>) {
        let (mut root, places) = self.settings(&self.document.properties);
        self.origins.root_settings =
            root.iter().map(|setting| setting.property).zip(places).collect();
        let states: Vec<_> = self.outline.states.iter().map(|state| state.written).collect();
        if states.iter().any(|state| !state.entries.is_empty()) {
            self.tables.animation.poses =
                states.iter().map(|state| self.pose(state, files)).collect();
        }
        self.read_quoted_numbers(&mut root);
        let animation = &mut self.tables.animation;
        for setting in root {
            animation.properties[setting.property.index()].root = Some(setting.value);
        }
        self.counts.properties = animation.properties.len() as u32;
        if self.counts.properties > 0 {
            self.require(Features::PROPERTIES);
        }
        self.list_writers();
    }

    fn pose(&mut self, state: &document::StateDecl, files: &mut NamedFiles<'_>) -> Pose {
        let mut entries: Vec<_> =
            state.entries.iter().map(|entry| self.entry(entry, state, files)).collect();
        let blend = match state.kind {
            StateType::Standard => Blend::Standard,
            StateType::BlendDirect => Blend::Direct,
            StateType::Blend1d => {
                entries.sort_by(|(a, _), (b, _)| a.amount.total_cmp(&b.amount));
                let input = state.blend_input.as_ref();
                let input = input.and_then(|name| self.blend_input(name.as_name(), "blendInput"));
                input.map_or(Blend::Standard, Blend::OneD)
            }
        };
        if blend != Blend::Standard {
            self.require(Features::BLENDS);
        }
        let (entries, origins): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        self.origins.entries.extend(origins);
        let pose = Pose { blend, entries: append(&mut self.tables.animation.entries, entries) };
        if pose.is_synced() && self.tables.animation.clips(pose).next().is_some() {
            self.require(Features::PHASES);
        }
        pose
    }

    fn entry(
        &mut self,
        entry: &document::EntryDecl,
        state: &document::StateDecl,
        files: &mut NamedFiles<'_>,
    ) -> (PoseEntry, EntryOrigin) {
        let (settings, places) = self.settings(&entry.properties);
        self.origins.settings.extend(places);
        let (timeline, clip) =
            entry.timeline.as_ref().and_then(|it| self.timeline(it, files)).unzip();
        let origin = EntryOrigin {
            place: entry.place,
            timeline: entry.timeline.as_ref().map(|timeline| PlacedText {
                value: match &timeline.value {
                    TimelineDecl::File(path, _) => path.clone(),
                    TimelineDecl::Inline(_) => String::new(),
                },
                place: timeline.place,
            }),
            clip: clip.map_or(String::new(), |own| own.unwrap_or_else(|| state.name.value.clone())),
        };
        let mix_input = entry.mix_input.as_ref();
        let lowered = PoseEntry {
            settings: append(&mut self.tables.animation.settings, settings),
            clip: timeline.map(|timeline| Clip { timeline, looping: entry.looping }),
            // Adding zero turns -0 into 0, so that the two sort as equal thresholds.
            amount: entry.amount.unwrap_or(if state.kind == StateType::BlendDirect {
                1.0
            } else {
                0.0
            }) + 0.0,
            mix_input: mix_input.and_then(|name| self.blend_input(name.as_name(), "mixInput")),
        };
        (lowered, origin)
    }

    fn settings(&mut self, properties: &[document::PropertyDecl]) -> (Vec<Setting>, Vec<Place>) {
        let mut setting = |property: &document::PropertyDecl| Setting {
            property: self.property(&property.name.value),
            value: match &property.value {
                Literal::Number(number) => RawValue::Number(*number),
                Literal::Bool(flag) => RawValue::Bool(*flag),
                Literal::Text(text) => RawValue::Text(self.text(text)),
            },
        };
        let mut settings: Vec<_> =
            properties.iter().map(|property| (setting(property), property.name.place)).collect();
        settings.sort_unstable_by_key(|(setting, _)| setting.property);
        settings.into_iter().unzip()
    }

    pub(super) fn property(&mut self, path: &str) -> PropertyIndex {
        let index = self.names.properties.intern(path);
        let properties = &mut self.tables.animation.properties;
        if index == properties.len() {
            properties.push(PropertyDef { root: None, writers: Span::EMPTY, activation: false });
        }
        PropertyIndex::new(index)
    }

    pub(super) fn text(&mut self, text: &str) -> TextIndex {
        TextIndex::new(self.names.texts.intern(text))
    }

    /// Turns a string such as `"0.5"` into a number if the property has a number value elsewhere.
    fn read_quoted_numbers(&mut self, root: &mut [Setting]) {
        let animation = &mut self.tables.animation;
        let fixed = animation
            .settings
            .iter()
            .chain(&*root)
            .filter(|setting| matches!(setting.value, RawValue::Number(_)));
        let keyed =
            animation.channels.iter().filter(|channel| matches!(channel.curve, Curve::Keys(_)));
        let numeric: HashSet<_> = fixed
            .map(|setting| setting.property)
            .chain(keyed.map(|channel| channel.property))
            .collect();
        for setting in animation.settings.iter_mut().chain(root) {
            if let RawValue::Text(text) = setting.value
                && numeric.contains(&setting.property)
                && let Some(number) =
                    Decimal::parse(self.names.texts.name(text.index())).map(Decimal::to_f32)
                && number.is_finite()
            {
                setting.value = RawValue::Number(number);
            }
        }
    }

    /// Lists, for each property, the regions with a state that names it.
    fn list_writers(&mut self) {
        let animation = &mut self.tables.animation;
        let mut writers: Vec<Vec<RegionIndex>> = vec![Vec::new(); animation.properties.len()];
        let mut regions: Vec<_> = self.outline.regions.iter().enumerate().collect();
        regions.sort_by_key(|(_, region)| region.states[0]);
        let mut channels = 0;
        for (index, region) in regions {
            let id = RegionIndex::new(index);
            let mut played = HashSet::new();
            for (&state, pose) in region
                .states
                .iter()
                .filter_map(|state| Some((state, animation.poses.get(state.index())?)))
            {
                for entry in pose.entries.of(&animation.entries) {
                    let clip = entry.clip.filter(|clip| played.insert(clip.timeline));
                    channels += clip.map_or(0, |clip| {
                        animation.timelines[clip.timeline.index()].channels.len()
                    });
                    if channels > limits::REGION_CHANNELS {
                        let message = format!(
                            "this is past the limit of {} channels, counted for each region that plays them",
                            limits::REGION_CHANNELS
                        );
                        self.report.error(Code::Limit, self.origins.states[state.index()], message);
                        return;
                    }
                    for property in animation.named_by(&PoseEntry { clip, ..*entry }) {
                        let list = &mut writers[property.index()];
                        list.extend((list.last() != Some(&id)).then_some(id));
                    }
                }
            }
        }
        for (property, regions) in animation.properties.iter_mut().zip(writers) {
            property.writers = append(&mut animation.writers, regions);
        }
    }
}
