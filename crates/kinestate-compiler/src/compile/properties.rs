//! Lowering the values of properties and their kinds, and working out which regions write each.

use std::collections::{HashMap, HashSet};

use kinestate_core::tables::{
    Curve, Features, PoseEntry, PropertyDef, PropertyIndex, PropertyKind, RawValue, RegionIndex,
    Setting, SettingValue, Span, TableIndex, TextIndex,
};

use super::expressions::{ExpressionScope, ExpressionType};
use super::{Compiler, append};
use crate::document::{self, Literal, PropertyValue};
use crate::format::machine::expression;
use crate::json::decimal::Decimal;
use crate::source::files::NamedFiles;
use crate::text::quote;
use crate::words::PROPERTY_KINDS;
use crate::{Code, Place, PlacedText, limits};

impl Compiler<'_> {
    pub(super) fn lower_animation(&mut self, files: &mut NamedFiles<'_>) {
        let (mut root, places) = self.settings(&self.document.properties);
        self.origins.root_settings =
            root.iter().map(|setting| setting.property).zip(places).collect();
        let states: Vec<_> = self.outline.states.iter().map(|state| state.written).collect();
        if states.iter().any(|state| !state.pose.entries.is_empty()) {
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
        self.lower_property_kinds();
        self.list_writers();
    }

    /// The settings of `properties`, sorted by property, and the place of each.
    pub(super) fn settings(
        &mut self,
        properties: &[document::PropertyDecl],
    ) -> (Vec<Setting>, Vec<Place>) {
        let mut setting = |declared: &document::PropertyDecl| {
            let property = self.property(&declared.name.value);
            let value = match &declared.value {
                PropertyValue::Fixed(literal) => SettingValue::Fixed(self.literal(literal)),
                PropertyValue::Bound(text) => self.binding(text)?,
            };
            Some((Setting { property, value }, declared.name.place))
        };
        let mut settings: Vec<_> = properties.iter().filter_map(&mut setting).collect();
        settings.sort_unstable_by_key(|(setting, _)| setting.property);
        settings.into_iter().unzip()
    }

    fn literal(&mut self, literal: &Literal) -> RawValue {
        match literal {
            Literal::Number(number) => RawValue::Number(*number),
            Literal::Bool(flag) => RawValue::Bool(*flag),
            Literal::Text(text) => RawValue::Text(self.text(text)),
        }
    }

    fn binding(&mut self, text: &PlacedText) -> Option<SettingValue> {
        self.require(Features::BINDINGS);
        let (parsed, context) =
            (expression::parse(text, &mut self.report)?, &mut ExpressionScope::of_binding(text));
        let lowered = self.lower(&parsed, context)?;
        if lowered.result == ExpressionType::Bool {
            return Some(SettingValue::BoundBool(self.emit(lowered)));
        }
        self.check(lowered.result, ExpressionType::Number, &parsed, context)?;
        Some(SettingValue::BoundNumber(self.emit(lowered)))
    }

    pub(super) fn set_kind(&mut self, property: PropertyIndex, kind: PropertyKind) {
        self.require(if kind == PropertyKind::Step { Features::STEPS } else { Features::ANGLES });
        self.tables.animation.properties[property.index()].kind = kind;
    }

    fn lower_property_kinds(&mut self) {
        let mut declared = HashMap::new();
        for (path, kind) in &self.document.property_kinds {
            let (first, place) = *declared.entry(&path.value).or_insert((*kind, path.place));
            if first != *kind {
                let kinds =
                    [*kind, first].map(|kind| format!("the kind `{}`", PROPERTY_KINDS.word(kind)));
                self.report_clash("property", path, place, kinds);
            } else if let Some(property) = self.names.properties.find(&path.value) {
                self.set_kind(PropertyIndex::new(property), *kind);
            } else if !self.report.has_errors() {
                let advice = self.report.advise(&path.value, self.names.properties.iter());
                let message =
                    format!("nothing gives {} a value, so its kind is ignored", quote(&path.value));
                self.report.warning(Code::UnknownName, path.place, message).0.help = advice;
            }
        }
    }

    pub(super) fn property(&mut self, path: &str) -> PropertyIndex {
        let index = self.names.properties.intern(path);
        let properties = &mut self.tables.animation.properties;
        if index == properties.len() {
            properties.push(PropertyDef {
                root: None,
                writers: Span::EMPTY,
                activation: false,
                kind: PropertyKind::Plain,
            });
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
            .filter(|setting| matches!(setting.value.example(), RawValue::Number(_)));
        let keyed =
            animation.channels.iter().filter(|channel| matches!(channel.curve, Curve::Keys(_)));
        let numeric: HashSet<_> = fixed
            .map(|setting| setting.property)
            .chain(keyed.map(|channel| channel.property))
            .collect();
        for setting in animation.settings.iter_mut().chain(root) {
            if let SettingValue::Fixed(RawValue::Text(text)) = setting.value
                && numeric.contains(&setting.property)
                && let Some(number) =
                    Decimal::parse(self.names.texts.name(text.index())).map(Decimal::to_f32)
                && number.is_finite()
            {
                setting.value = SettingValue::Fixed(RawValue::Number(number));
            }
        }
    }

    /// Lists, for each property, the regions with a state that names it.
    fn list_writers(&mut self) {
        let writer = |region| {
            let layer = self.tables.layer_of(region);
            layer.map_or(region, |layer| self.tables.animation.layers[layer.index()].region)
        };
        let ids: Vec<_> =
            (0..self.outline.regions.len()).map(RegionIndex::new).map(writer).collect();
        let animation = &mut self.tables.animation;
        let mut writers: Vec<Vec<RegionIndex>> = vec![Vec::new(); animation.properties.len()];
        let mut regions: Vec<_> = self.outline.regions.iter().enumerate().collect();
        regions.sort_by_key(|(_, region)| region.states[0]);
        let mut channels = 0;
        for (index, region) in regions {
            let id = ids[index];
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
