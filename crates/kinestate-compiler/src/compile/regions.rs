//! Lowering regions and states.

use std::collections::HashSet;

use kinestate_core::tables::{
    Cooldown, EventSet, Features, RegionDef, RegionIndex, Span, StateDef, StateIndex, TableIndex,
    Target, TransitionList,
};

use super::outline::ReferenceScope;
use super::{Compiler, append};

impl Compiler<'_> {
    pub(super) fn lower_regions(&mut self) {
        self.tables.roots = self.outline.roots;
        self.counts.regions = self.outline.regions.len() as u32;
        for region in (0..self.outline.regions.len()).map(RegionIndex::new) {
            self.add_region(region);
        }
        for state in (0..self.outline.states.len()).map(StateIndex::new) {
            self.add_cooldown(state);
            self.add_former_paths(state);
        }
        for region in self.outline.roots.ids() {
            self.lower_contents(region);
        }
        self.reserve_stacks();
        self.list_events_heard();
    }

    fn add_region(&mut self, id: RegionIndex) {
        let region = self.outline.region(id);
        self.names.regions.intern(&region.path);
        self.tables.regions.push(RegionDef {
            owner: region.owner,
            depth: (self.outline.regions_outwards(id).count() - 1) as u8,
            initial: self.outline.initial(id, &mut self.report),
            last_inside: self.outline.state(region.states[region.states.len() - 1]).last_inside,
            wildcards: TransitionList::NONE,
            slots: Span::EMPTY,
        });
    }

    fn add_cooldown(&mut self, state: StateIndex) {
        let Some(cooldown) = self.outline.state(state).written.cooldown else { return };
        self.origins.deadlines.push(cooldown);
        if cooldown.value.micros() > 0 {
            self.require(Features::COOLDOWNS);
            self.tables.cooldowns.push(Cooldown { state, time: cooldown.value.micros() });
            self.counts.cooldowns += 1;
        }
    }

    fn add_former_paths(&mut self, id: StateIndex) {
        let state = self.outline.state(id);
        for former in &state.written.formerly {
            let path = self.outline.whole_path(state.region, &former.value);
            let other = *self.names.former_states.entry(path).or_insert(id);
            if other != id {
                let first = self.outline.state(other).written.name.place;
                self.report.duplicate("former path", &former.value, former.place, first);
            }
        }
    }

    /// Lowers a region's states in file order, which is the order of their ids.
    fn lower_contents(&mut self, region: RegionIndex) {
        for state in self.outline.region(region).states.clone() {
            self.add_state(state);
            for inner in self.outline.state(state).regions.ids() {
                self.lower_contents(inner);
            }
        }
        let wildcards = &self.outline.region(region).written.wildcards;
        self.tables.regions[region.index()].wildcards =
            self.transitions(wildcards, ReferenceScope { region, state: None });
    }

    fn add_state(&mut self, id: StateIndex) {
        let outlined = self.outline.state(id);
        let (written, region, regions, last_inside) =
            (outlined.written, outlined.region, outlined.regions, outlined.last_inside);
        self.names.states.intern(&outlined.path);
        self.origins.states.push(written.name.place);
        match regions.len() {
            0 => {}
            1 => self.require(Features::NESTING),
            _ => self.require(Features::NESTING.and(Features::PARALLEL)),
        }
        let lineage: Vec<_> = self.outline.outwards(id).collect();
        let scope = ReferenceScope { region, state: Some(id) };
        let state = StateDef {
            region,
            last_inside,
            regions,
            handled_events: EventSet::NONE,
            lineage: append(&mut self.tables.lineages, lineage.into_iter().rev()),
            on_enter: self.commands(&written.on_enter, scope, None),
            on_exit: self.commands(&written.on_exit, scope, None),
            transitions: self.transitions(&written.transitions, scope),
        };
        self.tables.states.push(state);
    }

    fn list_events_heard(&mut self) {
        for (transition, origin) in self.tables.transitions.iter().zip(&self.origins.transitions) {
            let innermost = origin.source.state.or(self.outline.region(origin.source.region).owner);
            for state in innermost.into_iter().flat_map(|state| self.outline.outwards(state)) {
                let handled_events = &mut self.tables.states[state.index()].handled_events;
                *handled_events = handled_events.with(transition.event);
            }
        }
    }

    /// Gives each region room for as many states as can be suspended in it at once.
    ///
    /// A state is on a stack at most once, and each push suspends one, so a region needs a slot for
    /// each of its states that a push enters, and one more if an ancestor can be suspended.
    fn reserve_stacks(&mut self) {
        let pushed =
            self.tables.transitions.iter().filter_map(|transition| match transition.target {
                Target::State(route, _) if route.push => Some(route.top),
                _ => None,
            });
        let mut pushes = vec![0; self.tables.regions.len()];
        for state in pushed.collect::<HashSet<_>>() {
            pushes[self.outline.state(state).region.index()] += 1;
        }
        for (index, region) in self.tables.regions.iter_mut().enumerate() {
            let mut around = self.outline.regions_outwards(RegionIndex::new(index)).skip(1);
            let slots = pushes[index] + u32::from(around.any(|outer| pushes[outer.index()] > 0));
            region.slots = Span::new(self.counts.slots, self.counts.slots + slots);
            self.counts.slots += slots;
        }
    }
}
