//! Blends, hitboxes and properties that do not do what they seem to.

use std::collections::{HashMap, HashSet};

use kinestate_compiler::Code;
use kinestate_compiler::text::{self, quote};
use kinestate_core::tables::{
    Blend, Curve, Id, ListId, Pose, PropertyId, StateId, Target, TimelineId, Value,
};
use kinestate_core::time::Micros;

use super::Checker;
use super::rows::SLOW_FRAME;

impl Checker<'_> {
    pub(super) fn check_animation(&mut self) {
        let animation = &self.model.tables.animation;
        let mut played = HashSet::new();
        for pose in &animation.poses {
            self.check_thresholds(pose);
            for entry in pose.entries.ids() {
                if let Some(clip) = animation.entries[entry.index()]
                    .clip
                    .filter(|clip| played.insert(clip.timeline))
                {
                    self.check_activations(entry, clip.timeline);
                }
            }
        }
        self.check_sticky_properties();
    }

    fn check_thresholds(&mut self, pose: &Pose) {
        let Blend::Axis(_) = pose.blend else { return };
        let (entries, origins) = (&self.model.tables.animation.entries, &self.origins.entries);
        for later in pose.entries.ids().skip(1).map(Id::index) {
            let threshold = entries[later].amount;
            if threshold == entries[later - 1].amount {
                let cause = format!(
                    "two entries have the threshold {threshold}, so the blend jumps there from one to the other"
                );
                if let Some(warning) = self.warn(
                    Code::EqualThresholds,
                    origins[later].place,
                    cause,
                    "give each entry a `threshold` of its own",
                ) {
                    warning.related(origins[later - 1].place, "the same threshold");
                }
            }
        }
    }

    fn check_activations(&mut self, entry: ListId, timeline: TimelineId) {
        let Some(path) = &self.origins.entries[entry.index()].timeline else { return };
        let Some((property, from, length)) =
            self.shortest_activation(timeline).filter(|range| range.2 < SLOW_FRAME)
        else {
            return;
        };
        let cause = format!(
            "{} turns {} on at {} for {}, so a frame at 30 Hz can step over it",
            quote(&path.value),
            self.property(property),
            text::time(from),
            text::time(length)
        );
        self.warn(Code::ShortWindow, path.place, cause, "make that range at least 34ms long");
    }

    /// Its property, its start and its length.
    fn shortest_activation(&self, timeline: TimelineId) -> Option<(PropertyId, Micros, Micros)> {
        let animation = &self.model.tables.animation;
        let mut ranges = Vec::new();
        for channel in animation.timelines[timeline.index()].channels.of(&animation.channels) {
            let Curve::Switches(switches) = channel.curve else { continue };
            let mut since = None;
            for switch in switches.of(&animation.switches) {
                if switch.value == Value::Bool(true) {
                    since.get_or_insert(switch.time);
                } else if let Some(from) = since.take() {
                    ranges.push((channel.property, from, switch.time - from));
                }
            }
        }
        ranges.into_iter().min_by_key(|&(_, _, length)| length)
    }

    fn check_sticky_properties(&mut self) {
        let animation = &self.model.tables.animation;
        let animated: HashSet<_> =
            animation.channels.iter().map(|channel| channel.property).collect();
        // By property: the one state that names it, with the settings that do, or else `None`.
        let mut namers: HashMap<PropertyId, Option<(StateId, Vec<ListId>)>> = HashMap::new();
        for (state, pose) in self.model.states().zip(&animation.poses) {
            for setting in
                pose.entries.of(&animation.entries).iter().flat_map(|entry| entry.settings.ids())
            {
                match namers
                    .entry(animation.settings[setting.index()].property)
                    .or_insert(Some((state, Vec::new())))
                {
                    Some((only, settings)) if *only == state => settings.push(setting),
                    several => *several = None,
                }
            }
        }
        let can_be_left = self.states_that_can_be_left();
        for property in (0..animation.properties.len()).map(PropertyId::new) {
            let Some(Some((state, settings))) = namers.get(&property) else { continue };
            let pose = animation.poses[state.index()];
            let only_mixes = pose.blend == Blend::Direct || settings.len() < pose.entries.len();
            let given_back = animation.properties[property.index()].root.is_some()
                || animated.contains(&property);
            if !only_mixes && !given_back && can_be_left[state.index()] {
                let (name, setter) = (self.property(property), self.state(*state));
                self.warn(
                    Code::StickyProperty,
                    self.origins.settings[settings[0].index()],
                    format!(
                        "only {setter} sets {name}, so it keeps that value after the state is left"
                    ),
                    "give it its usual value in the root's `properties`",
                );
            }
        }
    }

    /// By state, whether a transition leaves it for good or for a while.
    fn states_that_can_be_left(&self) -> Vec<bool> {
        let (model, tables) = (self.model, self.model.tables);
        let mut left = vec![false; tables.states.len()];
        // By region: where its `__any__` and the rows around it go, if all of them go to one state.
        let mut moves: Vec<Option<Option<StateId>>> = vec![None; tables.regions.len()];
        for row in model.rows().filter(|&row| model.dead(row).is_none()) {
            let origin = model.origin(row);
            let (region, top) = match model.row(row).target {
                Target::None => continue,
                Target::State(route, _) => (tables.state(route.top).region, Some(route.top)),
                Target::Exit | Target::Pop => (origin.region, None),
            };
            let around = origin.state.or(tables.region(origin.region).owner);
            match around.and_then(|state| tables.holder(region, state)) {
                Some(state) => left[state.index()] |= top != Some(state),
                None => {
                    let known = &mut moves[region.index()];
                    *known = Some(top.filter(|_| known.is_none_or(|known| known == top)));
                }
            }
        }
        let driven = model.driven_from_code();
        for state in model.states() {
            let region = tables.state(state).region;
            left[state.index()] |= moves[region.index()].is_some_and(|top| top != Some(state))
                || (driven[region.index()] && model.members(region).len() > 1)
                || tables.parent(state).is_some_and(|parent| left[parent.index()]);
        }
        left
    }

    fn property(&self, property: PropertyId) -> String {
        quote(self.model.compiled.names.properties.name(property.index()))
    }
}
