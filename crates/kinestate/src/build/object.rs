//! The JSON object behind each builder.

use std::time::Duration;

use kinestate_compiler::words::ANY;
use kinestate_compiler::{Json, WrittenTime, text};

use crate::Value;

#[derive(Clone, Debug, Default)]
pub(super) struct JsonObject {
    members: Vec<(String, Json)>,
    /// The wildcard transitions, which are added to `states` as `__any__` on conversion to JSON.
    wildcards: Vec<Json>,
}

impl JsonObject {
    /// Sets `key`, replacing any earlier value.
    pub(super) fn with(mut self, key: &str, value: impl Into<Json>) -> Self {
        *self.slot(key, Json::from(false)) = value.into();
        self
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        match self.members.iter().find(|(name, _)| name == key)? {
            (_, Json::String(text)) => Some(text),
            _ => None,
        }
    }

    /// Adds to the list `key`.
    pub(super) fn with_item(mut self, key: &str, item: impl Into<Json>) -> Self {
        if let Json::List(items) = self.slot(key, Json::List(Vec::new())) {
            items.push(item.into());
        }
        self
    }

    /// Adds to the object `key`. A repeated name stays, for the validator to report.
    pub(super) fn with_member(mut self, key: &str, name: &str, value: impl Into<Json>) -> Self {
        if let Json::Object(members) = self.slot(key, Json::Object(Vec::new())) {
            members.push((name.to_owned(), value.into()));
        }
        self
    }

    pub(super) fn with_property(self, path: &str, given: Value<'_>) -> Self {
        self.with_member("properties", path, value(given))
    }

    pub(super) fn with_binding(self, path: &str, expression: &str) -> Self {
        self.with_member("properties", path, Self::default().with("bind", expression))
    }

    pub(super) fn with_wildcard(mut self, transition: Self) -> Self {
        self.wildcards.push(transition.into());
        self
    }

    /// Edits the object in `list` that has this `name`. If there is none, it adds such an object, for the
    /// validator to report.
    pub(super) fn with_edited(
        mut self,
        list: &str,
        name: &str,
        edit: impl FnOnce(Self) -> Self,
    ) -> Self {
        if let Json::List(objects) = self.slot(list, Json::List(Vec::new())) {
            let named = ("name".to_owned(), Json::from(name));
            let index = objects
                .iter()
                .position(|it| matches!(it, Json::Object(members) if members.contains(&named)));
            let object = match index {
                Some(index) => &mut objects[index],
                None => objects.push_mut(Json::Object(vec![named])),
            };
            if let Json::Object(members) = object {
                *object =
                    edit(Self { members: std::mem::take(members), wildcards: Vec::new() }).into();
            }
        }
        self
    }

    pub(super) fn and(mut self, more: Self) -> Self {
        self.members.extend(more.members);
        self
    }

    fn slot(&mut self, key: &str, empty: Json) -> &mut Json {
        match self.members.iter().position(|(known, _)| known == key) {
            Some(index) => &mut self.members[index].1,
            None => &mut self.members.push_mut((key.to_owned(), empty)).1,
        }
    }
}

impl From<JsonObject> for Json {
    fn from(mut object: JsonObject) -> Self {
        let wildcards = std::mem::take(&mut object.wildcards);
        if !wildcards.is_empty() {
            object = object.with_member(
                "states",
                ANY,
                JsonObject::default().with("transitions", Self::List(wildcards)),
            );
        }
        Self::Object(object.members)
    }
}

pub(super) fn value(value: Value<'_>) -> Json {
    match value {
        // JSON has no NaN or infinity. The validator refuses this literal as not finite too.
        Value::Number(number) if !number.is_finite() => Json::Bare("1e999".into()),
        Value::Number(number) => number.into(),
        Value::Bool(flag) => flag.into(),
        Value::Text(text) => text.into(),
    }
}

/// To the nearest microsecond, like every time in a file.
pub(super) fn time(time: Duration) -> Json {
    Json::String(text::time(((time.as_nanos() + 500) / 1_000).try_into().unwrap_or(u64::MAX)))
}

/// A time in whole frames.
pub(super) fn frames(frames: u32) -> Json {
    Json::String(WrittenTime::Frames(frames.into()).to_string())
}

/// The methods of a builder that holds one region.
macro_rules! region {
    () => {
        /// Adds a state.
        pub fn state(mut self, state: State) -> Self {
            self.0 = self.0.with_member("states", &state.1, state.0);
            self
        }

        /// Chooses the state that is entered by default. Otherwise it is the first.
        pub fn initial(mut self, name: &str) -> Self {
            self.0 = self.0.with("initialState", name);
            self
        }

        /// Adds a wildcard transition, which leads from any of these states.
        pub fn any(mut self, transition: Transition) -> Self {
            self.0 = self.0.with_wildcard(transition.0);
            self
        }
    };
}

/// The methods of a builder that holds one region or several.
macro_rules! regions {
    () => {
        region!();

        /// Adds a layer. Layers run in parallel, and replace any states that were added directly.
        pub fn layer(mut self, layer: Layer) -> Self {
            self.0 = self.0.with_item("layers", layer.0);
            self
        }

        /// Takes the regions of another machine file, in place of any of its own.
        pub fn include(mut self, path: &str) -> Self {
            self.0 = self.0.with("include", path);
            self
        }

        /// Gives a value to one of the included file's params.
        pub fn with<'v>(mut self, param: &str, value: impl Into<Value<'v>>) -> Self {
            self.0 = self.0.with_member("with", param, object::value(value.into()));
            self
        }
    };
}

/// The methods of a builder whose region can be a cross-fading layer.
macro_rules! crossfade {
    () => {
        /// Makes both sides of a fade among its states go on playing, as skeletal animation needs.
        pub fn crossfade(self) -> Self {
            Self(self.0.with("crossfade", true))
        }

        /// Sets how much a cross-fading layer counts, from 0 to 1: a number, or an expression.
        pub fn weight(self, weight: impl std::fmt::Display) -> Self {
            Self(self.0.with("weight", &*weight.to_string()))
        }

        /// Adds the numbers of a cross-fading layer to those beneath.
        pub fn additive(self) -> Self {
            Self(self.0.with("additive", true))
        }

        /// Adds a bone to those that a cross-fading layer moves.
        pub fn mask(self, bone: &str) -> Self {
            Self(self.0.with_item("mask", bone))
        }
    };
}

pub(super) use {crossfade, region, regions};
