//! Data derived from the finished tables.

use kinestate_core::tables::{
    Animation, Curve, Features, PropertyIndex, RawValue, TableIndex, Tables,
};
use kinestate_core::{Counts, Layout};

use super::{Compiled, Owned, empty_tables};

pub(super) fn text_properties(animation: &Animation<Owned>) -> Vec<PropertyIndex> {
    let roots = animation.properties.iter().enumerate();
    let roots = roots.filter_map(|(index, property)| {
        Some((PropertyIndex::new(index), property.root?.example()))
    });
    let fixed =
        animation.settings.iter().map(|setting| (setting.property, setting.value.example()));
    let switched =
        animation.channels.iter().filter(|channel| matches!(channel.curve, Curve::Switches(_)));
    let switched = switched.map(|channel| (channel.property, animation.sample(channel.curve, 0)));
    let texts =
        roots.chain(fixed).chain(switched).filter(|(_, value)| matches!(value, RawValue::Text(_)));
    let mut properties: Vec<_> = texts.map(|(property, _)| property).collect();
    properties.sort_unstable();
    properties.dedup();
    properties
}

impl Compiled {
    /// The most transitions that one round can inspect.
    pub fn most_transitions_per_round(&self) -> usize {
        let tables = &self.tables;
        // Inner states have greater ids, so going backwards visits each before its parent.
        let mut of_states = vec![0; tables.regions.len()];
        let of_region = |of_states: &[usize], index: usize| {
            of_states[index] + tables.regions[index].wildcards.ids().count()
        };
        for state in tables.states.iter().rev() {
            let inner: usize =
                state.regions.ids().map(|region| of_region(&of_states, region.index())).sum();
            let most = &mut of_states[state.region.index()];
            *most = (*most).max(inner + state.transitions.ids().count());
        }
        tables.roots.ids().map(|region| of_region(&of_states, region.index())).sum()
    }

    /// A copy of the tables with no properties or cross-fades. It takes the same transitions, in a smaller store.
    pub fn logic(&self) -> Tables<Owned> {
        let (tables, animation) = (&self.tables, &self.tables.animation);
        let features = tables.features.without(Features::PROPERTIES.and(Features::CROSSFADES));
        Tables {
            features,
            layout: Layout::new(
                Counts { properties: 0, layers: 0, ..tables.layout.counts },
                features,
            ),
            roots: tables.roots,
            regions: tables.regions.clone(),
            states: tables.states.clone(),
            lineages: tables.lineages.clone(),
            transitions: tables.transitions.clone(),
            chances: tables.chances.clone(),
            cooldowns: tables.cooldowns.clone(),
            tests: tables.tests.clone(),
            steps: tables.steps.clone(),
            commands: tables.commands.clone(),
            inputs: tables.inputs.clone(),
            smoothings: tables.smoothings.clone(),
            trigger_lists: tables.trigger_lists.clone(),
            triggers: tables.triggers,
            listeners: tables.listeners.clone(),
            animation: Animation {
                poses: animation.poses.clone(),
                entries: animation.entries.clone(),
                nodes: animation.nodes.clone(),
                branches: animation.branches.clone(),
                timings: animation.timings.clone(),
                offsets: animation.offsets.clone(),
                timelines: animation.timelines.clone(),
                cues: animation.cues.clone(),
                ..empty_tables().animation
            },
        }
    }
}
