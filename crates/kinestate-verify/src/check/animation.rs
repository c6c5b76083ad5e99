//! Blends, hitboxes and properties that do not do what they seem to.

use std::collections::{HashMap, HashSet};

use kinestate_compiler::Code;
use kinestate_compiler::text::{self, quote};
use kinestate_core::Mixing;
use kinestate_core::tables::{
    Curve, ListIndex, Pose, PropertyIndex, RawValue, StateIndex, TableIndex, Target, TimelineIndex,
};
use kinestate_core::time::Micros;

use super::{Checker, SLOW_FRAME};

impl Checker<'_> {
    pub(super) fn check_animation(&mut self) {
        let animation = &self.analysis.tables.animation;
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
        if pose.axis().is_none() {
            return;
        }
        let (entries, origins) = (&self.analysis.tables.animation.entries, &self.origins.entries);
        for later in pose.entries.ids().skip(1).map(TableIndex::index) {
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

    fn check_activations(&mut self, entry: ListIndex, timeline: TimelineIndex) {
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

    /// The property, start and length of the shortest activation range in `timeline`.
    fn shortest_activation(
        &self,
        timeline: TimelineIndex,
    ) -> Option<(PropertyIndex, Micros, Micros)> {
        let animation = &self.analysis.tables.animation;
        let mut ranges = Vec::new();
        for channel in animation.timelines[timeline.index()].channels.of(&animation.channels) {
            let switches = match channel.curve {
                Curve::Switches(switches) => switches,
                Curve::Keys(_) => continue,
            };
            let mut since = None;
            for switch in switches.of(&animation.switches) {
                if switch.value == RawValue::Bool(true) {
                    since.get_or_insert(switch.time);
                } else if let Some(from) = since.take() {
                    ranges.push((channel.property, from, switch.time - from));
                }
            }
        }
        ranges.into_iter().min_by_key(|&(_, _, length)| length)
    }

    fn check_sticky_properties(&mut self) {
        let animation = &self.analysis.tables.animation;
        let animated: HashSet<_> =
            animation.channels.iter().map(|channel| channel.property).collect();
        // For each property, the only state that names it and its settings there. `None` if several do.
        let mut namers: HashMap<PropertyIndex, Option<(StateIndex, Vec<ListIndex>)>> =
            HashMap::new();
        for (state, pose) in self.analysis.states().zip(&animation.poses) {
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
        for property in (0..animation.properties.len()).map(PropertyIndex::new) {
            let Some(Some((state, settings))) = namers.get(&property) else { continue };
            let pose = animation.poses[state.index()];
            let only_mixes = match pose.mixing() {
                Mixing::Mean => settings.len() < pose.entries.len(),
                Mixing::Layered => true,
            };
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

    /// For each state, true if something can exit or suspend it.
    fn states_that_can_be_left(&self) -> Vec<bool> {
        let (analysis, tables) = (self.analysis, self.analysis.tables);
        let mut left = vec![false; tables.states.len()];
        // For each region that transitions leave from any state: their target, if they all share one.
        let mut moves: Vec<Option<Option<StateIndex>>> = vec![None; tables.regions.len()];
        for transition in
            analysis.transitions().filter(|&transition| analysis.dead(transition).is_none())
        {
            let origin = analysis.origin(transition);
            let (region, top) = match analysis.transition(transition).target {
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
        let driven = analysis.driven_from_code();
        for state in analysis.states() {
            let region = tables.state(state).region;
            left[state.index()] |= moves[region.index()].is_some_and(|top| top != Some(state))
                || (driven[region.index()] && analysis.members(region).len() > 1)
                || tables.parent(state).is_some_and(|parent| left[parent.index()]);
        }
        left
    }
}
