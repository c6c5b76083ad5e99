//! Reading regions and states.

use std::collections::HashMap;

use crate::document::{CrossfadeDecl, PoseDecl, RegionDecl, StateDecl, TransitionDecl};
use crate::json::{self, Fields, Value};
use crate::keys::ObjectKind;
use crate::text::quote;
use crate::words::{ANY, DONE, ENTRY, EXIT, POP};
use crate::{Code, PlacedText, Reporter};

/// The `layers` of the root or a state, unless there are none. They override its `states`.
pub(super) fn layers<'v>(owner: Fields<'v>) -> Option<&'v [Value<'v>]> {
    Some(&owner.get("layers")?.as_array()?.elements[..]).filter(|layers| !layers.is_empty())
}

impl Reporter {
    /// The regions of the root or a state.
    pub(super) fn regions(&mut self, owner: Fields<'_>) -> Vec<RegionDecl> {
        let mut names = HashMap::new();
        let regions = self.list(owner, "layers", |report, layer| {
            let fields = report.object(layer, ObjectKind::Layer)?;
            let name = report.required(fields, "name", Self::name);
            if let Some(name) = &name {
                report.check_no_slash(name, "layer");
                if let Some(first) = names.insert(name.value.clone(), name.place) {
                    report.duplicate("layer", &name.value, name.place, first);
                }
            }
            let name = name.unwrap_or(PlacedText { value: "?".into(), place: fields.place });
            let crossfade = report.crossfade(fields);
            Some(RegionDecl { crossfade, ..report.region(fields, Some(name))? })
        });
        if layers(owner).is_some() {
            regions
        } else {
            self.region(owner, None).into_iter().collect()
        }
    }

    /// Makes the root's own region a cross-fading layer, if the root says so.
    pub(super) fn crossfade_of_root(&mut self, root: Fields<'_>, regions: &mut [RegionDecl]) {
        let Some(crossfade) = self.crossfade(root) else { return };
        if layers(root).is_some() {
            self.error(
                Code::BadValue,
                crossfade.place,
                "a root with `layers` cannot have `crossfade`",
            )
            .help("put it on each layer that is to cross-fade");
        } else if let Some(region) = regions.first_mut() {
            region.crossfade = Some(crossfade);
        }
    }

    fn crossfade(&mut self, fields: Fields<'_>) -> Option<CrossfadeDecl> {
        let place = self.optional(fields, "crossfade", Self::place_if_true);
        let weight = self.optional(fields, "weight", Self::expression);
        let additive = self.optional(fields, "additive", Self::flag).unwrap_or(false);
        let mask = self.list(fields, "mask", Self::name);
        let given =
            [("weight", weight.is_some()), ("additive", additive), ("mask", !mask.is_empty())];
        for (key, _) in given.into_iter().filter(|&(_, is_given)| is_given && place.is_none()) {
            let at = fields.get(key).map_or(fields.place, json::place);
            self.error(Code::BadValue, at, format!("`{key}` needs `\"crossfade\": true`"));
        }
        Some(CrossfadeDecl { place: place?, weight, additive, mask })
    }

    fn region(&mut self, fields: Fields<'_>, layer: Option<PlacedText>) -> Option<RegionDecl> {
        let initial = self.optional(fields, "initialState", Self::text);
        let mut region = RegionDecl {
            layer,
            initial,
            states: Vec::new(),
            wildcards: Vec::new(),
            is_included: false,
            crossfade: None,
        };
        let members =
            self.optional(fields, "states", |report, states| report.members(states, "`states`"));
        let unreadable = members.is_none() && fields.get("states").is_some();
        for member in members.into_iter().flatten() {
            let name = json::key(member);
            match name.value.as_str() {
                EXIT | ENTRY => {}
                ANY => region.wildcards = self.wildcards(&member.value).unwrap_or_default(),
                POP | DONE => {
                    let message = format!(
                        "{} is reserved, so no state can have that name",
                        quote(&name.value)
                    );
                    self.error(Code::BadValue, name.place, message);
                }
                _ => region.states.push(self.state(name, &member.value)),
            }
        }
        if !region.states.is_empty() {
            return Some(region);
        }
        if let Some(initial) = region.initial.filter(|_| !unreadable) {
            self.unknown("state", &initial.value, initial.place, []);
        }
        None
    }

    fn wildcards(&mut self, any: &Value<'_>) -> Option<Vec<TransitionDecl>> {
        let fields = self.object(any, ObjectKind::State)?;
        // Editors leave animation keys here, which is harmless. Logic that never runs is a mistake.
        let is_harmless = |key: &&str| {
            ObjectKind::BlendEntry.shape().keys.contains(key)
                || ["transitions", "formerly", "offset", "initialState", "with"].contains(key)
        };
        for key in ObjectKind::State.shape().keys.iter().copied().filter(|key| !is_harmless(key)) {
            if let Some(value) = fields.filled(key) {
                self.error(
                    Code::UnknownKey,
                    json::place(value),
                    format!("`{ANY}` cannot have `{key}`"),
                )
                .help("it is never entered; it only holds `transitions`");
            }
        }
        Some(self.list(fields, "transitions", Self::transition))
    }

    /// An unreadable state is still declared, so that references to it cause no second error.
    fn state(&mut self, name: PlacedText, value: &Value<'_>) -> StateDecl {
        self.check_name(&name);
        self.check_no_slash(&name, "state");
        let mut state = StateDecl {
            name,
            transitions: Vec::new(),
            on_enter: Vec::new(),
            on_exit: Vec::new(),
            pose: PoseDecl::default(),
            speed: None,
            offset: None,
            regions: Vec::new(),
            cooldown: None,
            formerly: Vec::new(),
            include: None,
        };
        let scope = state.name.place.to(json::place(value));
        if let Some(fields) = self.object_with_scope(value, ObjectKind::State, scope) {
            state.transitions = self.list(fields, "transitions", Self::transition);
            state.on_enter = self.list(fields, "onEnter", Self::text);
            state.on_exit = self.list(fields, "onExit", Self::text);
            state.cooldown = self.optional(fields, "cooldown", Self::time);
            state.formerly = self.list(fields, "formerly", Self::name);
            state.include = self.include(
                fields,
                ["initialState", "states", "layers"],
                "the state takes the regions of the file that it includes, and has none of its own",
            );
            if state.include.is_none() {
                state.regions = self.regions(fields);
            }
            state.pose = self.pose(fields, state.name.place);
            state.speed = self.optional(fields, "speed", Self::expression);
            state.offset = self.optional(fields, "offset", Self::expression);
        }
        state
    }

    fn check_no_slash(&mut self, name: &PlacedText, kind: &str) {
        if name.value.contains('/') {
            self.error(Code::BadValue, name.place, format!("the name of a {kind} cannot hold `/`"))
                .help("`/` joins the names of a path");
        }
    }
}
