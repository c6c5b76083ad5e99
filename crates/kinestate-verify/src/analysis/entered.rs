//! The states that the table can enter at all.

use kinestate_core::tables::{Command, CommandId, History, Id, RegionId, Span, StateId, Target};

use super::Model;

/// A walk over everything that can follow from the states entered so far.
struct Spread<'m> {
    model: &'m Model<'m>,
    entered: Vec<bool>,
    /// By state: whether it can be entered with no target inside it.
    by_default: Vec<bool>,
    /// By state: whether a row with `history` can aim at it.
    recalled: Vec<bool>,
    /// By region: whether its `__any__` has been followed.
    followed: Vec<bool>,
    /// By state: the inner regions that a deeper target has not yet filled with their initial states.
    unfilled: Vec<Vec<RegionId>>,
    waiting: Vec<StateId>,
}

impl Model<'_> {
    /// By state, whether it may be entered. `requested` says which the game can go to by itself,
    /// once the state around them is.
    pub(crate) fn entered(&self, requested: impl Fn(StateId) -> bool) -> Vec<bool> {
        let tables = self.tables;
        let none = vec![false; tables.states.len()];
        let mut spread = Spread {
            model: self,
            entered: none.clone(),
            by_default: none.clone(),
            recalled: none,
            followed: vec![false; tables.regions.len()],
            unfilled: tables.states.iter().map(|state| state.regions.ids().collect()).collect(),
            waiting: Vec::new(),
        };
        let open = |spread: &mut Spread<'_>, regions: Span<RegionId>| {
            let members = regions.ids().flat_map(|region| self.members(region));
            members.filter(|&&state| requested(state)).for_each(|&state| spread.aim(state, 0));
        };
        tables
            .roots
            .ids()
            .for_each(|region| spread.enter_by_default(tables.region(region).initial));
        open(&mut spread, tables.roots);
        while let Some(state) = spread.waiting.pop() {
            spread.follow(state);
            open(&mut spread, tables.state(state).regions);
        }
        spread.entered
    }

    /// By region, whether no transition moves it, so that the game must do so with `request`.
    pub(crate) fn driven_from_code(&self) -> Vec<bool> {
        let mut driven = vec![true; self.tables.regions.len()];
        for row in self.rows() {
            let region = match self.row(row).target {
                Target::None => continue,
                Target::State(route, _) => self.tables.state(route.top).region,
                Target::Exit | Target::Pop => self.origin(row).region,
            };
            driven[region.index()] = false;
        }
        driven
    }
}

impl Spread<'_> {
    fn follow(&mut self, id: StateId) {
        let (model, state) = (self.model, self.model.tables.state(id));
        // History may enter it again, and then with no target inside it.
        if model.lineage(id).iter().any(|outer| self.recalled[outer.index()]) {
            self.enter_by_default(id);
        }
        self.run(state.on_enter);
        self.run(state.on_exit);
        let first_here = !std::mem::replace(&mut self.followed[state.region.index()], true);
        let wildcards = first_here.then(|| model.tables.region(state.region).wildcards.ids());
        for row in state.rows.ids().chain(wildcards.into_iter().flatten()) {
            if model.dead(row).is_some() {
                continue;
            }
            self.run(model.row(row).actions);
            if let Target::State(route, _) = model.row(row).target {
                self.aim(route.target, model.lineage(route.top).len() - 1);
                if route.history != History::None {
                    self.recall(route.target);
                }
            }
        }
    }

    fn run(&mut self, commands: Span<CommandId>) {
        for command in self.model.commands(commands) {
            if let Command::Request(state) = *command {
                self.aim(state, 0);
            }
        }
    }

    /// Enters `target`, and the states around it from `depth` on.
    fn aim(&mut self, target: StateId, depth: usize) {
        let tables = self.model.tables;
        for pair in self.model.lineage(target)[depth..].windows(2) {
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

    fn recall(&mut self, target: StateId) {
        if std::mem::replace(&mut self.recalled[target.index()], true) {
            return;
        }
        for inner in target.index()..=self.model.tables.state(target).last_inside.index() {
            if self.entered[inner] {
                self.enter_by_default(StateId::new(inner));
            }
        }
    }

    fn enter_by_default(&mut self, state: StateId) {
        if std::mem::replace(&mut self.by_default[state.index()], true) {
            return;
        }
        self.enter(state);
        let tables = self.model.tables;
        for region in tables.state(state).regions.ids() {
            self.enter_by_default(tables.region(region).initial);
        }
    }

    fn enter(&mut self, state: StateId) {
        if !std::mem::replace(&mut self.entered[state.index()], true) {
            self.waiting.push(state);
        }
    }
}
