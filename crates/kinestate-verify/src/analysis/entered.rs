//! Which states the transitions and `request` actions can enter at all.

use kinestate_core::tables::{
    CommandIndex, History, RegionIndex, Span, StateIndex, TableIndex, Target,
};

use super::Analysis;

/// A flood fill from the initial states, along the transitions that are not dead.
struct EntryWalk<'m> {
    analysis: &'m Analysis<'m>,
    entered: Vec<bool>,
    /// For each state, true if it can be entered together with its initial states.
    by_default: Vec<bool>,
    /// For each state, true if it is the target of a transition with `history`.
    recalled: Vec<bool>,
    /// For each region, true once the transitions of its `__any__` have been followed.
    followed: Vec<bool>,
    /// For each state, the regions that no transition into a sibling region has started yet.
    unfilled: Vec<Vec<RegionIndex>>,
    waiting: Vec<StateIndex>,
}

impl Analysis<'_> {
    /// For each state, true if it may be entered. `requested` picks the states that the game
    /// requests from code. Each of those counts as entered once its parent does.
    pub(crate) fn entered(&self, requested: impl Fn(StateIndex) -> bool) -> Vec<bool> {
        let tables = self.tables;
        let none = vec![false; tables.states.len()];
        let mut walk = EntryWalk {
            analysis: self,
            entered: none.clone(),
            by_default: none.clone(),
            recalled: none,
            followed: vec![false; tables.regions.len()],
            unfilled: tables.states.iter().map(|state| state.regions.ids().collect()).collect(),
            waiting: Vec::new(),
        };
        let open = |walk: &mut EntryWalk<'_>, regions: Span<RegionIndex>| {
            let members = regions.ids().flat_map(|region| self.members(region));
            for &state in members.filter(|&&state| requested(state)) {
                walk.aim(state, 0);
            }
        };
        for region in tables.roots.ids() {
            walk.enter_by_default(tables.region(region).initial);
        }
        open(&mut walk, tables.roots);
        while let Some(state) = walk.waiting.pop() {
            walk.follow(state);
            open(&mut walk, tables.state(state).regions);
        }
        walk.entered
    }

    /// For each region, true if no transition changes its state, so the game must use `request`.
    pub(crate) fn driven_from_code(&self) -> Vec<bool> {
        let mut driven = vec![true; self.tables.regions.len()];
        for transition in self.transitions() {
            let region = match self.transition(transition).target {
                Target::None => continue,
                Target::State(route, _) => self.tables.state(route.top).region,
                Target::Exit | Target::Pop => self.origin(transition).region,
            };
            driven[region.index()] = false;
        }
        driven
    }
}

impl EntryWalk<'_> {
    fn follow(&mut self, id: StateIndex) {
        let (analysis, state) = (self.analysis, self.analysis.tables.state(id));
        // History can enter it again, and then its regions start at their initial states.
        if analysis.lineage(id).iter().any(|outer| self.recalled[outer.index()]) {
            self.enter_by_default(id);
        }
        self.run(state.on_enter);
        self.run(state.on_exit);
        let first_here = !std::mem::replace(&mut self.followed[state.region.index()], true);
        let wildcards = first_here.then(|| analysis.tables.region(state.region).wildcards.ids());
        for transition in state.transitions.ids().chain(wildcards.into_iter().flatten()) {
            if analysis.dead(transition).is_some() {
                continue;
            }
            self.run(analysis.transition(transition).actions);
            if let Some(route) = analysis.route(transition) {
                self.aim(route.target, analysis.lineage(route.top).len() - 1);
                if route.history != History::None {
                    self.recall(route.target);
                }
            }
        }
    }

    fn run(&mut self, commands: Span<CommandIndex>) {
        for state in self.analysis.requests(commands) {
            self.aim(state, 0);
        }
    }

    /// Enters `target`, and those of its ancestors that lie at `depth` or deeper.
    fn aim(&mut self, target: StateIndex, depth: usize) {
        let tables = self.analysis.tables;
        for pair in self.analysis.lineage(target)[depth..].windows(2) {
            self.enter(pair[0]);
            let on_the_way = tables.state(pair[1]).region;
            let unfilled = &mut self.unfilled[pair[0].index()];
            for region in
                unfilled.extract_if(.., |region| *region != on_the_way).collect::<Vec<_>>()
            {
                self.enter_by_default(tables.region(region).initial);
            }
        }
        self.enter_by_default(target);
    }

    fn recall(&mut self, target: StateIndex) {
        if std::mem::replace(&mut self.recalled[target.index()], true) {
            return;
        }
        for inner in target.index()..=self.analysis.tables.state(target).last_inside.index() {
            if self.entered[inner] {
                self.enter_by_default(StateIndex::new(inner));
            }
        }
    }

    fn enter_by_default(&mut self, state: StateIndex) {
        if std::mem::replace(&mut self.by_default[state.index()], true) {
            return;
        }
        self.enter(state);
        let tables = self.analysis.tables;
        for region in tables.state(state).regions.ids() {
            self.enter_by_default(tables.region(region).initial);
        }
    }

    fn enter(&mut self, state: StateIndex) {
        if !std::mem::replace(&mut self.entered[state.index()], true) {
            self.waiting.push(state);
        }
    }
}
