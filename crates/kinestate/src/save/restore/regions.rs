//! Restores active and suspended states, history and cooldowns.

use std::collections::HashSet;

use kinestate_core::StackEntry;
use kinestate_core::tables::{
    RegionIndex, Span, StateIndex, TableIndex, TableStorage, Tables, Target,
};

use super::Restorer;
use crate::Dropped;
use crate::names::NameKind;
use crate::save::contents::{SavedRegion, SavedState};

/// What a machine's transitions can reach. A restore builds no other configuration.
#[derive(Default)]
struct Reachable {
    /// The regions with a transition to `__exit__`.
    finishing: HashSet<RegionIndex>,
    /// The states that a transition pushes.
    pushed: HashSet<StateIndex>,
}

impl Reachable {
    fn of<L: TableStorage>(tables: &Tables<L>) -> Self {
        let own = tables.states.iter().map(|state| (state.region, state.transitions));
        let wildcards = tables.regions.iter().enumerate();
        let wildcards =
            wildcards.map(|(index, region)| (RegionIndex::new(index), region.wildcards));
        let mut reachable = Self::default();
        for (region, transitions) in own.chain(wildcards) {
            for transition in transitions.ids() {
                match tables.transitions[transition.index()].target {
                    Target::Exit => _ = reachable.finishing.insert(region),
                    Target::State(route, _) if route.push => _ = reachable.pushed.insert(route.top),
                    Target::State(..) | Target::Pop | Target::None => {}
                }
            }
        }
        reachable
    }
}

impl<'a, L: TableStorage> Restorer<'a, L> {
    pub(super) fn restore_regions(&mut self) {
        for (path, saved) in &self.save.regions {
            let region = self.names.find(NameKind::Regions, path).map(RegionIndex::new);
            let [previous, history] =
                [&saved.previous, &saved.history].map(|path| self.state(region?, path.as_ref()?));
            if let Some(region) = region {
                self.machine.set_previous_and_history(region, previous, history);
            }
            // In a region with saved states, the history is the bottom one, which is reported below.
            if history.is_none() && saved.states().next().is_none() {
                self.report.dropped.extend(saved.history.clone().map(Dropped::History));
            }
        }
        let mut restored = HashSet::new();
        if self.save.running {
            self.restore_states(
                self.tables.roots,
                false,
                &Reachable::of(self.tables),
                &mut restored,
            );
        }
        for SavedState { state: path, .. } in
            self.save.regions.values().flat_map(SavedRegion::states)
        {
            let state = self.names.find(NameKind::States, path).map(StateIndex::new);
            if state.is_none_or(|state| !restored.contains(&state)) {
                self.report.dropped.push(Dropped::State(path.clone()));
            }
        }
    }

    pub(super) fn restore_cooldowns(&mut self) {
        for (path, &left) in &self.save.cooldowns {
            let state = self.names.find(NameKind::States, path).map(StateIndex::new);
            let cooldown = state.and_then(|state| self.tables.cooldown_of(state));
            if let Some(cooldown) = cooldown {
                self.machine.set_cooldown_left(cooldown, left);
            }
            if cooldown.is_none_or(|cooldown| self.machine.cooldown_left(cooldown) != left) {
                self.report.dropped.push(Dropped::Cooldown(path.clone()));
            }
        }
    }

    /// Fills `regions`, whose owner has been restored and may be `suspended`.
    fn restore_states(
        &mut self,
        regions: Span<RegionIndex>,
        suspended: bool,
        reachable: &Reachable,
        restored: &mut HashSet<StateIndex>,
    ) {
        for region in regions.ids() {
            let Some(stack) = self.saved_stack(region, reachable) else {
                self.put_initial_states(region, suspended);
                if !suspended {
                    self.report.fresh.push(region);
                }
                continue;
            };
            for (level, &(state, saved)) in stack.iter().enumerate() {
                let suspended = suspended || level + 1 < stack.len();
                let entry = self.fitted_entry(state, saved);
                self.machine.push_entry(entry, suspended);
                restored.insert(state);
                let inner = self.tables.state(state).regions;
                self.restore_states(inner, suspended, reachable, restored);
            }
        }
    }

    fn put_initial_states(&mut self, region: RegionIndex, suspended: bool) {
        let state = self.tables.region(region).initial;
        self.machine.push_entry(StackEntry::new(state), suspended);
        for inner in self.tables.state(state).regions.ids() {
            self.put_initial_states(inner, suspended);
        }
    }

    /// The region's saved states that this machine can reach, bottom first. It is empty if the region
    /// has finished, and `None` if the region must start afresh.
    fn saved_stack(
        &mut self,
        region: RegionIndex,
        reachable: &Reachable,
    ) -> Option<Vec<(StateIndex, &'a SavedState)>> {
        let path = self.names.name(NameKind::Regions, region.index());
        let saved = self.save.regions.get(path);
        let Some(top) = saved.and_then(|saved| saved.states().last()) else {
            // An edit can give a layer the path of a state's region, which may be empty only because
            // that state was not active. So compare the owners.
            let owner = self.tables.region(region).owner;
            let owner = owner.map(|owner| self.names.name(NameKind::States, owner.index()));
            let has_finished = saved.is_some_and(|saved| saved.owner.as_deref() == owner);
            if has_finished && reachable.finishing.contains(&region) {
                return Some(Vec::new());
            }
            let why = if has_finished { Dropped::Finished } else { Dropped::NewRegion };
            self.report.dropped.push(why(path.into()));
            return None;
        };
        let find = |saved: &'a SavedState| Some((self.state(region, &saved.state)?, saved));
        let top = find(top)?;
        // A stack has one slot for each state that is pushed, so all above the bottom must be pushed.
        if !reachable.pushed.contains(&top.0) {
            return Some(vec![top]);
        }
        let mut stack: Vec<_> = saved?.states().filter_map(find).collect();
        let bottom = stack[0].0;
        stack.retain(|(state, _)| *state == bottom || reachable.pushed.contains(state));
        Some(stack)
    }

    /// The state with this path, if it belongs to `region`.
    fn state(&self, region: RegionIndex, path: &str) -> Option<StateIndex> {
        let state = StateIndex::new(self.names.find(NameKind::States, path)?);
        (self.tables.state(state).region == region).then_some(state)
    }
}
