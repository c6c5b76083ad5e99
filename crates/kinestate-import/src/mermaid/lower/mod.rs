//! Writing a diagram's regions and states as the JSON of a machine file.

mod transitions;

use std::collections::{BTreeMap, HashMap, HashSet};

use kinestate_compiler::text::quote;
use kinestate_compiler::words::EXIT;
use kinestate_compiler::{Code, Json, PlacedText, Reporter};

use super::diagram::{DiagramRegion, StateDiagram, StateIndex, Stereotype};
use super::inputs::InferredInputs;
use super::starts;
use crate::json::object;
use crate::names::UniqueNames;

type JsonMembers = Vec<(&'static str, Json)>;

struct MachineWriter<'d> {
    diagram: &'d StateDiagram,
    report: &'d mut Reporter,
    inputs: InferredInputs,
    /// Each state's name in the machine file.
    names: Vec<String>,
    /// The states of each region that has any.
    regions: BTreeMap<DiagramRegion, Vec<StateIndex>>,
    /// The layer name of each region that has parallel siblings.
    layers: HashMap<DiagramRegion, String>,
    /// The regions that have an arrow to their final `[*]`.
    ending: HashSet<DiagramRegion>,
    /// The extra state that stands in for a region's final `[*]`, if a nested state leads there.
    end_states: HashMap<DiagramRegion, String>,
    /// The total length of the targets so far. Paths repeat their parents' names, so it can explode.
    target_bytes: usize,
    namer: UniqueNames,
    initial: HashMap<DiagramRegion, StateIndex>,
}

/// Returns `None` after reporting an error.
pub(super) fn machine(diagram: &StateDiagram, name: &str, report: &mut Reporter) -> Option<Json> {
    let mut lowering = MachineWriter::new(diagram, report);
    let mut transitions = lowering.transitions()?;
    let regions = lowering.regions_of(None, &mut transitions);
    let mut members = vec![("version", Json::Bare("1".into())), ("name", name.into())];
    members.push(("description", description(&diagram.descriptions)));
    members.push(("inputs", lowering.inputs.declarations(lowering.report)));
    members.extend(regions);
    Some(object(members))
}

fn description(parts: &[String]) -> Json {
    parts.join("\n").trim().into()
}

impl<'d> MachineWriter<'d> {
    fn new(diagram: &'d StateDiagram, report: &'d mut Reporter) -> Self {
        let mut namer: UniqueNames = diagram.states.iter().map(|state| &state.id).collect();
        let (mut names, mut regions) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (id, state) in diagram.states.iter().enumerate() {
            let name = names.push_mut(namer.for_state(&state.id));
            if *name != state.id {
                let message = format!("{} is renamed to {}", quote(&state.id), quote(name));
                report
                    .warning(Code::NotImported, state.place, message)
                    .help("a state's name cannot hold `/`, or be empty or reserved");
            }
            if state.kind != Stereotype::Folded {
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
            inputs: InferredInputs::default(),
            names,
            regions,
            ending: HashSet::new(),
            end_states: HashMap::new(),
            target_bytes: 0,
            namer,
        }
    }

    /// The non-empty regions of `owner`, or of the top level.
    fn parts(&self, owner: Option<StateIndex>) -> Vec<DiagramRegion> {
        let parts = DiagramRegion { owner, part: 0 }..=DiagramRegion { owner, part: usize::MAX };
        self.regions.range(parts).map(|(&region, _)| region).collect()
    }

    fn add_end_state(&mut self, region: DiagramRegion) {
        self.end_states.entry(region).or_insert_with(|| self.namer.fresh("end"));
    }

    fn regions_of(
        &mut self,
        owner: Option<StateIndex>,
        transitions: &mut [Vec<Json>],
    ) -> JsonMembers {
        match self.parts(owner)[..] {
            [only] => self.region(only, transitions),
            ref parts => {
                let layers = parts.iter().map(|&part| object(self.region(part, transitions)));
                vec![("layers", Json::List(layers.collect()))]
            }
        }
    }

    fn region(&mut self, region: DiagramRegion, transitions: &mut [Vec<Json>]) -> JsonMembers {
        let ids = self.regions[&region].clone();
        if ids.len() > 1 && !self.initial.contains_key(&region) {
            let first = &self.diagram.states[ids[0]];
            let message = format!("with no start arrow, its region starts in {}", quote(&first.id));
            self.report
                .warning(Code::NotImported, first.place, message)
                .help("name the initial state with `[*] -->`");
        }
        let mut states: Vec<_> =
            ids.iter().map(|&id| (self.names[id].clone(), self.state(id, transitions))).collect();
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

    fn state(&mut self, id: StateIndex, transitions: &mut [Vec<Json>]) -> Json {
        let state = &self.diagram.states[id];
        let mut members = vec![
            ("description", description(&state.descriptions)),
            ("onEnter", self.commands(&state.entry_actions)),
            ("onExit", self.commands(&state.exit_actions)),
            ("transitions", Json::List(std::mem::take(&mut transitions[id]))),
        ];
        members.extend(self.regions_of(Some(id), transitions));
        object(members)
    }

    fn commands(&mut self, lists: &[PlacedText]) -> Json {
        let commands =
            |list: &PlacedText| self.inputs.commands(&list.value, list.place, self.report);
        Json::List(lists.iter().flat_map(commands).collect())
    }
}
