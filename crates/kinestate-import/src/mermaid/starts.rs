//! Finding the state that each region starts in.

use std::collections::{BTreeMap, HashMap};

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Reporter};

use super::diagram::{DiagramArrow, DiagramRegion, StateDiagram, StateIndex};

impl StateDiagram {
    /// Where a region has several start arrows, moves each group of states that no arrow connects
    /// to the first group into a parallel region of its own.
    pub(super) fn split_unconnected_parts(&mut self, report: &mut Reporter) {
        let mut starts = BTreeMap::<DiagramRegion, Vec<(&DiagramArrow, StateIndex)>>::new();
        let mut neighbours = vec![Vec::new(); self.states.len()];
        let mut last_parts = HashMap::new();
        let regions = self.arrows.iter().map(|arrow| arrow.region);
        for DiagramRegion { owner, part } in
            regions.chain(self.states.iter().map(|state| state.region))
        {
            let last = last_parts.entry(owner).or_insert(part);
            *last = part.max(*last);
        }
        for arrow in &self.arrows {
            let Some(to) = arrow.to else { continue };
            if let Some(from) = arrow.from {
                let sibling =
                    |from: StateIndex| Some((from, self.holder(to, self.states[from].region)?));
                if let Some((from, to)) = self.outwards(from).find_map(sibling) {
                    neighbours[from].push(to);
                    neighbours[to].push(from);
                }
            } else if let Some(state) = self.holder(to, arrow.region) {
                starts.entry(arrow.region).or_default().push((arrow, state));
            }
        }
        // Start arrows with labels are alternatives, not parts that run together.
        starts.retain(|_, starts| starts.iter().all(|(arrow, _)| arrow.label.is_none()));

        let mut new_regions = vec![None; self.states.len()];
        for (mut region, starts) in starts {
            for (index, (arrow, start)) in starts.into_iter().enumerate() {
                if new_regions[start].is_some() {
                    continue;
                }
                if index > 0 {
                    let last = last_parts.entry(region.owner).or_default();
                    *last += 1;
                    region.part = *last;
                    let id = quote(&self.states[start].id);
                    let message = format!("{id} starts a layer of its own, which runs in parallel");
                    report
                        .warning(Code::NotImported, arrow.place, message)
                        .help("no arrow connects it to the other start; `--` between them says so");
                }
                let mut waiting = vec![start];
                while let Some(state) = waiting.pop() {
                    if new_regions[state].replace(region).is_none() {
                        waiting.extend(&neighbours[state]);
                    }
                }
            }
        }
        self.move_states(&new_regions);
    }

    /// Moves each state that has a new region there, with the arrows written around it.
    fn move_states(&mut self, new_regions: &[Option<DiagramRegion>]) {
        for index in 0..self.arrows.len() {
            let DiagramArrow { from, to, region, .. } = self.arrows[index];
            let holder = from.or(to).and_then(|state| self.holder(state, region));
            self.arrows[index].region =
                holder.and_then(|state| new_regions[state]).unwrap_or(region);
        }
        for (state, region) in self.states.iter_mut().zip(new_regions) {
            state.region = region.unwrap_or(state.region);
        }
    }
}

/// The initial state of each region that a start arrow leads into.
pub(super) fn initial_states(
    diagram: &StateDiagram,
    report: &mut Reporter,
) -> HashMap<DiagramRegion, StateIndex> {
    let (mut initial, mut firsts) = (HashMap::<DiagramRegion, StateIndex>::new(), Vec::new());
    for arrow in &diagram.arrows {
        let (None, Some(target)) = (arrow.from, arrow.to) else { continue };
        let Some(holder) = diagram.holder(target, arrow.region) else {
            let id = quote(&diagram.states[target].id);
            let message = format!("this start arrow is left out: {id} lies in another block");
            report.warning(Code::NotImported, arrow.place, message);
            continue;
        };
        if let Some(&first) = initial.get(&arrow.region) {
            let id = quote(&diagram.states[first].id);
            let message = format!("this start arrow is left out: its region starts in {id}");
            report
                .warning(Code::NotImported, arrow.place, message)
                .help("to start in several states, put `--` between them; to pick one, a choice");
            continue;
        }
        initial.insert(arrow.region, holder);
        firsts.push((arrow, target, holder));
        if let Some(label) = &arrow.label {
            let message = "this label is left out: a region enters its initial state at once";
            report.warning(Code::NotImported, label.place, message);
        }
    }
    // A start arrow to a nested state also starts the regions on the way, unless they have their own.
    for (arrow, target, holder) in firsts {
        for inner in diagram.outwards(target).take_while(|&inner| inner != holder) {
            let chosen = *initial.entry(diagram.states[inner].region).or_insert(inner);
            if chosen != inner {
                let [chosen, inner] = [chosen, inner].map(|id| quote(&diagram.states[id].id));
                let message = format!("this starts in {chosen}, not in {inner}");
                report
                    .warning(Code::NotImported, arrow.place, message)
                    .help("a region has one initial state, however it is entered");
            }
        }
    }
    initial
}
