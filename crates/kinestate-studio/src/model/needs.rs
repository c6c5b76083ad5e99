//! The inputs, events and params that states need, which go with them when they are copied.

use kinestate_compiler::Json;
use kinestate_compiler::mention::Mentioned;
use kinestate_compiler::tree::{Address, Item, Node};
use kinestate_compiler::words::DONE;

use super::edit::{OrRefuse, Refusal, TreeEditor, declared_event};
use super::members::{self, LIST, OBJECT};
use super::outline::DraftOutline;
use super::references;

/// Declarations of one machine, each with its name, in file order.
pub(super) struct NeededDeclarations {
    inputs: Vec<(String, Item)>,
    /// An event that was used but not declared is a bare name here.
    events: Vec<(String, Item)>,
    params: Vec<(String, Item)>,
}

impl NeededDeclarations {
    /// What `nodes` of `machine` need.
    pub(super) fn of(machine: &Node, outline: &DraftOutline, nodes: &[usize]) -> Self {
        let used = references::names_within(machine, outline, nodes);
        let is_used = |kind, name: &str| used.iter().any(|it| it.0 == kind && it.1 == name);
        let declared = |key, kind| {
            let items = machine.get(key).into_iter().flat_map(Node::items);
            let names = machine.list(key).map(|it| it.get("name").unwrap_or(it).text());
            let needed = names.zip(items).filter(|(name, _)| is_used(kind, name));
            needed.map(|(name, item)| (name.to_owned(), item.detached())).collect::<Vec<_>>()
        };
        let (inputs, mut events) =
            (declared("inputs", Mentioned::Input), declared("events", Mentioned::Event));
        for (kind, name) in &used {
            if *kind == Mentioned::Event && name != DONE && events.iter().all(|it| it.0 != *name) {
                events.push((name.clone(), Item::new(None, Json::from(&name[..]))));
            }
        }
        let states = nodes.iter().filter_map(|&node| machine.at(&outline.nodes[node].address));
        let needed_inputs =
            machine.list("inputs").filter(|it| is_used(Mentioned::Input, it.text_of("name")));
        let text = states.chain(needed_inputs).map(|it| it.to_json().to_string()).collect();
        Self { inputs, events, params: params_in(text, machine) }
    }

    /// Declares them all in a machine that has no declarations.
    pub(super) fn write(self, machine: &mut Node) -> Option<()> {
        let groups = [
            ("params", OBJECT, self.params),
            ("inputs", LIST, self.inputs),
            ("events", LIST, self.events),
        ];
        for (key, empty, items) in groups {
            for (_, item) in items {
                add(machine, key, empty.clone(), item)?;
            }
        }
        Some(())
    }
}

/// The params of `machine` that `text` uses, and those that their defaults use.
fn params_in(mut text: String, machine: &Node) -> Vec<(String, Item)> {
    let Some(params) = machine.get("params") else { return Vec::new() };
    let all: Vec<_> = params.members().zip(params.items()).collect();
    let mut used = Vec::new();
    // A default can only use the params before it.
    for ((name, default), item) in all.into_iter().rev() {
        if text.contains(&format!("${{{name}}}")) {
            text += default.text();
            used.insert(0, (name.to_owned(), item.detached()));
        }
    }
    used
}

fn add(machine: &mut Node, key: &str, empty: Json, item: Item) -> Option<()> {
    members::collection(machine, &Address::default(), key, empty)?.insert(usize::MAX, item)
}

impl TreeEditor<'_> {
    /// Declares what the machine lacks of `needs`. Its own declarations stand.
    pub(super) fn declare(
        &mut self,
        needs: NeededDeclarations,
        copied: &Node,
    ) -> Result<(), Refusal> {
        for (name, item) in needs.params {
            if self.machine.get("params").is_none_or(|params| params.get(&name).is_none()) {
                add(self.machine, "params", OBJECT, item).or_refuse()?;
            }
        }
        for (name, item) in needs.inputs {
            if self.machine.list("inputs").all(|input| input.text_of("name") != name) {
                add(self.machine, "inputs", LIST, item).or_refuse()?;
            }
        }
        let lists_events = |machine: &Node| machine.get("events").is_some_and(Node::is_list);
        // Events with fields come first: they may start the list, which must then have the others.
        let has_fields = |name: &str| {
            declared_event(copied, name).and_then(|at| copied.at(&at)).is_some_and(Node::is_object)
        };
        let mut events = needs.events;
        events.retain(|(name, _)| declared_event(self.machine, name).is_none());
        events.sort_by_key(|(name, _)| !has_fields(name));
        for (name, item) in events {
            if !lists_events(self.machine) && !has_fields(&name) {
                continue;
            }
            if declared_event(self.machine, &name).is_none() {
                self.add_event(name.clone())?;
            }
            let bare = declared_event(self.machine, &name).or_refuse()?;
            members::remove(self.machine, &bare);
            add(self.machine, "events", LIST, item).or_refuse()?;
        }
        Ok(())
    }
}
