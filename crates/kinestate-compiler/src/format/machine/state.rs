//! Reading regions, states and blend entries.

use std::collections::HashMap;

use crate::document::{EntryDecl, RegionDecl, StateDecl, StateType, TimelineDecl, TransitionDecl};
use crate::json::{self, Fields, Value};
use crate::keys::ObjectKind;
use crate::text::quote;
use crate::words::{ANY, DONE, ENTRY, EXIT, POP, STATE_TYPES, WRAP_MODES};
use crate::{Code, Placed, PlacedText, Reporter};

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
            report.region(
                fields,
                Some(name.unwrap_or(PlacedText { value: "?".into(), place: fields.place })),
            )
        });
        if layers(owner).is_some() {
            regions
        } else {
            self.region(owner, None).into_iter().collect()
        }
    }

    fn region(&mut self, fields: Fields<'_>, layer: Option<PlacedText>) -> Option<RegionDecl> {
        let initial = self.optional(fields, "initialState", Self::text);
        let mut region = RegionDecl {
            layer,
            initial,
            states: Vec::new(),
            wildcards: Vec::new(),
            is_included: false,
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
        for key in ["onEnter", "onExit", "states", "layers", "include", "cooldown"] {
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
            kind: StateType::Standard,
            blend_input: None,
            entries: Vec::new(),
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
            self.read_pose(fields, &mut state);
        }
        state
    }

    fn read_pose(&mut self, fields: Fields<'_>, state: &mut StateDecl) {
        let kind = self.optional(fields, "type", |report, kind| report.word(kind, STATE_TYPES));
        state.kind = kind.map(|kind| kind.value).unwrap_or_default();
        if state.kind == StateType::Standard {
            let entry = self.entry(fields, state.kind);
            if entry.timeline.is_some() || !entry.properties.is_empty() {
                state.entries.push(entry);
            }
            return;
        }
        state.entries = self.list(fields, "blendStates", |report, entry| {
            let fields = report.object(entry, ObjectKind::BlendEntry)?;
            Some(report.entry(fields, state.kind))
        });
        if state.kind == StateType::Blend1d {
            state.blend_input = self.optional(fields, "blendInput", Self::text);
            if fields.get("blendInput").is_none() && !state.entries.is_empty() {
                self.error(
                    Code::BadValue,
                    state.name.place,
                    "a `blend1d` state needs `blendInput`",
                );
            }
        }
    }

    fn entry(&mut self, fields: Fields<'_>, kind: StateType) -> EntryDecl {
        let (amount, mix_input) = match kind {
            StateType::Standard => (None, None),
            StateType::Blend1d => (self.optional(fields, "threshold", Self::number), None),
            StateType::BlendDirect => (
                self.optional(fields, "mixValue", Self::number),
                self.optional(fields, "mixInput", Self::text),
            ),
        };
        let wrap =
            self.optional(fields, "timelineWrapMode", |report, mode| report.word(mode, WRAP_MODES));
        EntryDecl {
            place: fields.place,
            properties: self.properties(fields),
            timeline: self.optional(fields, "timeline", Self::timeline_decl),
            looping: wrap.is_some_and(|looping| looping.value),
            amount,
            mix_input,
        }
    }

    fn timeline_decl(&mut self, value: &Value<'_>) -> Option<Placed<TimelineDecl>> {
        let timeline = match value {
            Value::StringLit(path) => TimelineDecl::File(path.value.to_string(), self.frame),
            Value::Object(_) => TimelineDecl::Inline(self.inline_timeline(value)?),
            _ => return self.wrong_type(value, "a path or a timeline"),
        };
        Some(Placed { value: timeline, place: json::place(value) })
    }

    fn check_no_slash(&mut self, name: &PlacedText, kind: &str) {
        if name.value.contains('/') {
            self.error(Code::BadValue, name.place, format!("the name of a {kind} cannot hold `/`"))
                .help("`/` joins the names of a path");
        }
    }
}
