//! Writing a diagram's regions and states as the JSON of a machine file.

use std::collections::{BTreeMap, HashMap, HashSet};

use kinestate_compiler::text::quote;
use kinestate_compiler::words::{ANY, DONE, ENTRY, EXIT, POP};
use kinestate_compiler::{Code, Json, Reporter, Text};

use super::diagram::{Diagram, Kind, Region, StateId};
use super::logic::Inputs;
use super::starts;

type Members = Vec<(&'static str, Json)>;

pub(super) struct Lowering<'d> {
    pub(super) diagram: &'d Diagram,
    pub(super) report: &'d mut Reporter,
    pub(super) inputs: Inputs,
    pub(super) names: Vec<String>,
    /// The states of each region that has any.
    pub(super) regions: BTreeMap<Region, Vec<StateId>>,
    /// The name of each region that is one of several.
    pub(super) layers: HashMap<Region, String>,
    /// The regions that an arrow leads to the end of.
    pub(super) ending: HashSet<Region>,
    /// The states that stand for an end which is reached from further in.
    pub(super) end_states: HashMap<Region, String>,
    /// The bytes of the targets so far, which repeat the names of what lies around them.
    pub(super) target_bytes: usize,
    namer: Namer,
    initial: HashMap<Region, StateId>,
}

/// `None` has been reported.
pub(super) fn machine(diagram: &Diagram, name: &str, report: &mut Reporter) -> Option<Json> {
    let mut lowering = Lowering::new(diagram, report);
    let mut rows = lowering.transitions()?;
    let regions = lowering.regions_of(None, &mut rows);
    let mut members = vec![("version", Json::Bare("1".into())), ("name", name.into())];
    members.push(("description", description(&diagram.descriptions)));
    members.push(("inputs", lowering.inputs.to_json()));
    members.extend(regions);
    Some(object(members))
}

/// An object without the members that are an empty string or list.
pub(super) fn object<'k>(members: impl IntoIterator<Item = (&'k str, Json)>) -> Json {
    let is_filled = |(_, value): &(&str, Json)| match value {
        Json::String(text) => !text.is_empty(),
        Json::List(items) => !items.is_empty(),
        _ => true,
    };
    let members = members.into_iter().filter(is_filled);
    Json::Object(members.map(|(key, value)| (key.into(), value)).collect())
}

fn description(parts: &[String]) -> Json {
    parts.join("\n").trim().into()
}

/// Hands out names that no state has.
struct Namer {
    taken: HashSet<String>,
    clashes: usize,
}

impl Namer {
    fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            self.clashes += 1;
            name = format!("{wanted}_{}", self.clashes + 1);
        }
        name
    }

    /// The id itself, if a machine allows it as a name.
    fn name_for(&mut self, id: &str) -> String {
        let name = id.replace(|c: char| c == '/' || c.is_control(), "_");
        match name.trim() {
            "" => self.fresh("state"),
            name @ (ANY | DONE | ENTRY | EXIT | POP) => self.fresh(name.trim_matches('_')),
            name if name != id => self.fresh(name),
            _ => name,
        }
    }
}

impl<'d> Lowering<'d> {
    fn new(diagram: &'d Diagram, report: &'d mut Reporter) -> Self {
        let taken = diagram.states.iter().map(|state| state.id.clone()).collect();
        let mut namer = Namer { taken, clashes: 0 };
        let (mut names, mut regions) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (id, state) in diagram.states.iter().enumerate() {
            let name = names.push_mut(namer.name_for(&state.id));
            if *name != state.id {
                let message = format!("{} is renamed to {}", quote(&state.id), quote(name));
                report
                    .warning(Code::NotImported, state.place, message)
                    .help("a state's name cannot hold `/`, or be empty or reserved");
            }
            if state.kind != Kind::Folded {
                regions.entry(state.region).or_default().push(id);
            }
        }
        let filled: Vec<_> = regions.keys().copied().collect();
        let parallel = filled.chunk_by(|a, b| a.owner == b.owner).filter(|parts| parts.len() > 1);
        let layers = parallel.flat_map(|parts| parts.iter().zip(1..));
        Self {
            layers: layers.map(|(&region, number)| (region, format!("region{number}"))).collect(),
            initial: starts::initial_states(diagram, report),
            diagram,
            report,
            inputs: Inputs::default(),
            names,
            regions,
            ending: HashSet::new(),
            end_states: HashMap::new(),
            target_bytes: 0,
            namer,
        }
    }

    /// The regions with states in them, of the top level or a state.
    pub(super) fn parts(&self, owner: Option<StateId>) -> Vec<Region> {
        let parts = Region { owner, part: 0 }..=Region { owner, part: usize::MAX };
        self.regions.range(parts).map(|(&region, _)| region).collect()
    }

    pub(super) fn add_end_state(&mut self, region: Region) {
        self.end_states.entry(region).or_insert_with(|| self.namer.fresh("end"));
    }

    fn regions_of(&mut self, owner: Option<StateId>, rows: &mut [Vec<Json>]) -> Members {
        match self.parts(owner)[..] {
            [only] => self.region(only, rows),
            ref parts => {
                let layers = parts.iter().map(|&part| object(self.region(part, rows)));
                vec![("layers", Json::List(layers.collect()))]
            }
        }
    }

    fn region(&mut self, region: Region, rows: &mut [Vec<Json>]) -> Members {
        let ids = self.regions[&region].clone();
        if ids.len() > 1 && !self.initial.contains_key(&region) {
            let first = &self.diagram.states[ids[0]];
            let message = format!("with no start arrow, its region starts in {}", quote(&first.id));
            self.report
                .warning(Code::NotImported, first.place, message)
                .help("name the initial state with `[*] -->`");
        }
        let mut states: Vec<_> =
            ids.iter().map(|&id| (self.names[id].clone(), self.state(id, rows))).collect();
        if let Some(name) = self.end_states.get(&region) {
            let exit = Json::List(vec![object([("target", EXIT.into())])]);
            states.push((name.clone(), object([("transitions", exit)])));
        }
        let initial = *self.initial.get(&region).unwrap_or(&ids[0]);
        vec![
            ("name", self.layers.get(&region).map_or("", String::as_str).into()),
            ("initialState", self.names[initial].as_str().into()),
            ("states", Json::Object(states)),
        ]
    }

    fn state(&mut self, id: StateId, rows: &mut [Vec<Json>]) -> Json {
        let state = &self.diagram.states[id];
        let mut members = vec![
            ("description", description(&state.descriptions)),
            ("onEnter", self.commands(&state.entry_actions)),
            ("onExit", self.commands(&state.exit_actions)),
            ("transitions", Json::List(std::mem::take(&mut rows[id]))),
        ];
        members.extend(self.regions_of(Some(id), rows));
        object(members)
    }

    fn commands(&mut self, lists: &[Text]) -> Json {
        let commands = |list: &Text| self.inputs.actions(&list.value, list.place, self.report);
        Json::List(lists.iter().flat_map(commands).collect())
    }
}
