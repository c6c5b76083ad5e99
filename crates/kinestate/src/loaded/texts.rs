//! Held strings. A store has only ids, so a string that the chart lacks is kept beside it.

use std::sync::Arc;

use kinestate_compiler::Owned;
use kinestate_core::tables::{self, Animation, Curve, Id, PropertyId, TextId};

use super::chart::Chart;
use crate::Value;

/// A held value: an `f32`, a `bool`, a `&'static str` or an `Arc<str>`.
///
/// An instance shares the string and does not copy it, so holding one does not allocate.
#[derive(Clone, Debug)]
pub struct Held(pub(super) Supplied);

#[derive(Clone, Debug)]
pub(super) enum Supplied {
    Plain(tables::Value),
    Text(Text),
}

#[derive(Clone, Debug)]
pub(super) enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl Text {
    pub(super) fn as_str(&self) -> &str {
        match self {
            Self::Static(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl From<f32> for Held {
    fn from(number: f32) -> Self {
        Self(Supplied::Plain(tables::Value::Number(number)))
    }
}

impl From<bool> for Held {
    fn from(flag: bool) -> Self {
        Self(Supplied::Plain(tables::Value::Bool(flag)))
    }
}

impl From<&'static str> for Held {
    fn from(text: &'static str) -> Self {
        Self(Supplied::Text(Text::Static(text)))
    }
}

impl From<Arc<str>> for Held {
    fn from(text: Arc<str>) -> Self {
        Self(Supplied::Text(Text::Shared(text)))
    }
}

/// The properties that a chart gives a string somewhere, sorted.
pub(super) struct TextProperties(Box<[PropertyId]>);

impl TextProperties {
    pub(super) fn of(animation: &Animation<Owned>) -> Self {
        let roots = animation.properties.iter().enumerate();
        let roots =
            roots.filter_map(|(index, property)| Some((PropertyId::new(index), property.root?)));
        let fixed = animation.settings.iter().map(|setting| (setting.property, setting.value));
        let switched =
            animation.channels.iter().filter(|channel| matches!(channel.curve, Curve::Switches(_)));
        let switched =
            switched.map(|channel| (channel.property, animation.sample(channel.curve, 0)));
        let texts = roots
            .chain(fixed)
            .chain(switched)
            .filter(|(_, value)| matches!(value, tables::Value::Text(_)));
        let mut properties: Vec<_> = texts.map(|(property, _)| property).collect();
        properties.sort_unstable();
        properties.dedup();
        Self(properties.into())
    }
}

/// One instance's own strings. Their ids follow the chart's.
///
/// A property has two places: a stopped machine goes on showing one string while the host supplies
/// the next.
#[derive(Clone, Debug)]
pub(super) struct HostTexts(Box<[Text]>);

impl HostTexts {
    pub(super) fn new(chart: &Chart) -> Self {
        Self(vec![Text::Static(""); 2 * chart.text_properties().0.len()].into())
    }

    /// The two ids that `property` has, if it can be a string.
    pub(super) fn places(chart: &Chart, property: PropertyId) -> Option<[TextId; 2]> {
        let rank = chart.text_properties().0.binary_search(&property).ok()?;
        let first = chart.tables().animation.texts.len() + 2 * rank;
        Some([first, first + 1].map(TextId::new))
    }

    pub(super) fn put(&mut self, chart: &Chart, place: TextId, text: Text) {
        self.0[place.index() - chart.tables().animation.texts.len()] = text;
    }

    #[inline]
    pub(super) fn value<'a>(&'a self, chart: &'a Chart, value: tables::Value) -> Value<'a> {
        let own = &chart.tables().animation.texts;
        Value::from_core(value, |id| {
            own.get(id.index()).map_or_else(|| self.0[id.index() - own.len()].as_str(), |text| text)
        })
    }
}
