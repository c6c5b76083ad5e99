//! The edits that add, remove, rename, connect and move states.

use std::collections::HashSet;

use egui::Pos2;
use kinestate_compiler::Json;
use kinestate_compiler::keys::ObjectKind;
use kinestate_compiler::tree::{self, Address, Node};
use kinestate_compiler::words::{ANY, DONE};

use super::edit::{OrRefuse, Refusal, TreeEditor, check_name};
use super::members::{self, OBJECT};
use super::outline::{ArrowTarget, DraftOutline, ItemPath, OutlineNodeKind};
use super::paths::{join, unused_name};
use super::positions::{self, AREA, ESENGINE_LAYOUT};

impl TreeEditor<'_> {
    pub(super) fn add(
        &mut self,
        kind: OutlineNodeKind,
        into: &str,
        at: Pos2,
    ) -> Result<(), Refusal> {
        self.pin(self.shown)?;
        let states = self.states_in(into)?;
        let name = match kind {
            OutlineNodeKind::State => unused_name("state", |name| states.get(name).is_some()),
            mark => mark.word().to_owned(),
        };
        if matches!(kind, OutlineNodeKind::State | OutlineNodeKind::Any)
            && states.get(&name).is_none()
        {
            states.insert(usize::MAX, tree::Item::new(Some(&name), OBJECT)).or_refuse()?;
        }
        let path = join(into, &name);
        positions::write(self.machine, [(&*path, at)]).or_refuse()?;
        self.outcome.created.push(ItemPath::Node(path));
        Ok(())
    }

    /// The `states` of a region, or of a state that has none yet.
    pub(super) fn states_in(&mut self, path: &str) -> Result<&mut Node, Refusal> {
        let outline = self.outline;
        let address = match outline.region(path) {
            Some(region) => &outline.regions[region].address,
            None => {
                let state = &outline.nodes[self.node(path)?];
                if state.is_includer {
                    let why = "A state that includes a file can have no states of its own.";
                    return Err(Refusal(why.into()));
                }
                let is_leaf = state.kind == OutlineNodeKind::State && state.regions.is_empty();
                is_leaf.then_some(&state.address).or_refuse()?
            }
        };
        members::collection(self.machine, address, "states", OBJECT).or_refuse()
    }

    pub(super) fn rename(&mut self, path: &str, name: &str) -> Result<(), Refusal> {
        let outline = self.outline;
        let (parent, old) = path.rsplit_once('/').unwrap_or(("", path));
        let new_path = join(parent, name);
        if name == old {
            return Ok(());
        }
        if name.contains('/') {
            return Err(Refusal("A name cannot hold `/`, which joins the names of a path.".into()));
        }
        let is_there = outline.node(&new_path).or(outline.region(&new_path)).is_some();
        check_name(
            name,
            is_there || OutlineNodeKind::of(name) != OutlineNodeKind::State || name == DONE,
        )?;
        self.outcome.moves.push((path.to_owned(), new_path));
        let Some(state) = outline.node(path) else {
            let layer = &outline.regions[outline.region(path).or_refuse()?];
            return self.set(&layer.address, "name", name.into());
        };
        let region = &outline.regions[outline.nodes[state].region];
        let holder = self.at(&region.address)?;
        members::member(holder, "states")
            .and_then(|states| states.rename(old, name))
            .or_refuse()?;
        if holder.text_of("initialState") == old {
            self.set(&region.address, "initialState", name.into())?;
        }
        let namesakes = outline.roots.iter().filter_map(|&root| outline.in_region(root, old));
        if namesakes.eq([state])
            && let Some(theirs) = members::member(self.machine, ESENGINE_LAYOUT)
            && theirs.get(name).is_none()
        {
            theirs.rename(old, name);
        }
        Ok(())
    }

    /// If `owner` holds states directly, they first become a layer called `Base`.
    pub(super) fn add_layer(&mut self, owner: &str) -> Result<(), Refusal> {
        let outline = self.outline;
        let (address, regions) = match outline.node(owner) {
            Some(state) => (outline.nodes[state].address.clone(), &outline.nodes[state].regions),
            None => (Address::default(), owner.is_empty().then_some(&outline.roots).or_refuse()?),
        };
        let layer = |name: &str| Node::from(Json::Object(vec![("name".into(), name.into())]));
        let is_taken = |name: &str| {
            regions.iter().any(|&region| outline.regions[region].layer.as_deref() == Some(name))
        };
        if regions.first().is_none_or(|&first| outline.regions[first].layer.is_none()) {
            let mut base = layer("Base");
            let keys = ObjectKind::Layer.spec().keys.iter().map(|key| key.name);
            for key in keys.filter(|&key| key != "name") {
                if let Some(item) = self.at(&address)?.remove(&key.into()) {
                    base.insert(usize::MAX, item);
                }
            }
            self.append(&address, "layers", base)?;
            let nodes = regions.iter().flat_map(|&region| &outline.regions[region].nodes);
            self.outcome.moves.extend(
                nodes
                    .map(|&node| &outline.nodes[node])
                    .map(|node| (node.path.clone(), join(&join(owner, "Base"), &node.name))),
            );
            self.outcome.moves.push((join(owner, AREA), join(&join(owner, "Base"), AREA)));
        }
        self.append(&address, "layers", layer(&unused_name("Layer", is_taken))).map(drop)
    }

    pub(super) fn remove_layer(&mut self, path: &str) -> Result<(), Refusal> {
        let outline = self.outline;
        let layer = &outline.regions[outline.region(path).or_refuse()?];
        self.remove_around(&layer.nodes, &[])?;
        members::remove(self.machine, &layer.address).map(drop).or_refuse()
    }

    pub(super) fn connect(&mut self, from: &str, to: &str) -> Result<(), Refusal> {
        let (outline, source, target) = (self.outline, self.node(from)?, self.node(to)?);
        let [tail, head] = [source, target].map(|node| &outline.nodes[node]);
        let is_beside = tail.region == head.region;
        let refusal = match (tail.kind, head.kind) {
            (OutlineNodeKind::Entry, OutlineNodeKind::State) if is_beside => {
                return self.make_default(target);
            }
            (OutlineNodeKind::Entry, _) => Some("Entry leads to one of the states beside it."),
            (OutlineNodeKind::Exit | OutlineNodeKind::Pop, _) => {
                Some("No transition starts there.")
            }
            (_, OutlineNodeKind::Entry | OutlineNodeKind::Any) => {
                Some("No transition can lead there.")
            }
            (_, OutlineNodeKind::Exit | OutlineNodeKind::Pop) if !is_beside => Some(
                "A state can only use the Exit or Pop beside it. Right-click there to add one.",
            ),
            _ => None,
        };
        if let Some(why) = refusal {
            return Err(Refusal(why.into()));
        }
        if tail.kind == OutlineNodeKind::Any {
            let region = &outline.regions[tail.region];
            self.states_in(&region.path)?;
            members::collection(self.machine, &region.address.join("states"), ANY, OBJECT)
                .or_refuse()?;
        }
        let transition = vec![("target".into(), Json::String(outline.spell(target, source)))];
        let index = self.append(&tail.address, "transitions", Json::Object(transition))?;
        self.outcome.created.push(ItemPath::Transition(from.to_owned(), index));
        Ok(())
    }

    pub(super) fn make_default(&mut self, state: usize) -> Result<(), Refusal> {
        let (outline, node) = (self.outline, &self.outline.nodes[state]);
        let region = &outline.regions[node.region];
        if node.kind != OutlineNodeKind::State {
            return Err(Refusal::stale());
        }
        if region.initial == Some(state) {
            return Ok(());
        }
        self.set(&region.address, "initialState", (*node.name).into())
    }

    pub(super) fn delete(&mut self, items: &[ItemPath]) -> Result<(), Refusal> {
        let outline = self.outline;
        let mut nodes = outline.outermost(items);
        nodes.retain(|&node| outline.nodes[node].kind != OutlineNodeKind::Entry);
        let transitions = items.iter().filter_map(|item| match item {
            ItemPath::Transition(source, index) => outline.transition(source, *index),
            ItemPath::Node(_) => None,
        });
        self.remove_around(&nodes, &transitions.collect::<Vec<_>>())?;
        for node in nodes {
            self.take_out(node);
        }
        Ok(())
    }

    /// Removes `transitions`, the transitions into `nodes`, and the positions of `nodes`.
    fn remove_around(&mut self, nodes: &[usize], transitions: &[usize]) -> Result<(), Refusal> {
        let (outline, nodes) = (self.outline, HashSet::<&usize>::from_iter(nodes));
        let is_gone = |node| outline.lineage(node).any(|outer| nodes.contains(&outer));
        for (index, transition) in outline.transitions.iter().enumerate().rev() {
            let hangs = matches!(transition.target, ArrowTarget::Node(target) if is_gone(target));
            if (hangs || transitions.contains(&index)) && !is_gone(transition.source) {
                members::remove(self.machine, &transition.address).or_refuse()?;
            }
        }
        let gone = (0..outline.nodes.len()).filter(|&node| is_gone(node));
        positions::follow(
            self.machine,
            &[],
            &gone.flat_map(|node| positions::keys(outline, node)).collect(),
        );
        Ok(())
    }

    fn take_out(&mut self, node: usize) -> Option<tree::Item> {
        let (outline, node) = (self.outline, &self.outline.nodes[node]);
        let holder = self.machine.at_mut(&outline.regions[node.region].address)?;
        if holder.text_of("initialState") == node.name {
            holder.remove(&"initialState".into());
        }
        members::remove(self.machine, &node.address)
    }

    pub(super) fn relocate(&mut self, nodes: &[(String, String, Pos2)]) -> Result<(), Refusal> {
        let mut shown = self.shown.clone();
        shown.extend(nodes.iter().map(|(path, _, at)| (path.clone(), *at)));
        self.pin(&shown)?;
        for (path, into, _) in nodes {
            let (outline, node) = (self.outline, self.node(path)?);
            let state = &outline.nodes[node];
            if outline.regions[state.region].path == *into {
                continue;
            }
            if state.kind != OutlineNodeKind::State || is_inside(outline, into, node) {
                return Err(Refusal::stale());
            }
            let mut item = self.take_out(node).or_refuse()?;
            let states = self.states_in(into)?;
            // Also avoid the names of states that this edit has moved out: `moves` still refers to
            // them.
            let is_taken = |name: &str| {
                states.get(name).is_some() || outline.node(&join(into, name)).is_some()
            };
            let name = unused_name(&state.name, is_taken);
            item.rename(&name);
            states.insert(usize::MAX, item).or_refuse()?;
            self.outcome.moves.push((path.clone(), join(into, &name)));
        }
        Ok(())
    }
}

/// Whether the region or state at `path` is `outer` or lies inside it.
fn is_inside(outline: &DraftOutline, path: &str, outer: usize) -> bool {
    let state = outline.node(path).or_else(|| outline.regions[outline.region(path)?].owner);
    state.is_some_and(|state| outline.holds(outer, state))
}
