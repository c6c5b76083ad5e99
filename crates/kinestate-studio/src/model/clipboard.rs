//! Copying and pasting. What is copied is a small machine file, so any machine's text can be pasted.

use std::path::PathBuf;

use egui::{Pos2, Rect, vec2};
use kinestate_compiler::Source;
use kinestate_compiler::tree::{Address, Node, Tree};

use super::draft::Draft;
use super::edit::{OrRefuse, Refusal, TreeEditor};
use super::members::{self, OBJECT};
use super::needs::NeededDeclarations;
use super::outline::{DraftOutline, ItemPath, OutlineNodeKind};
use super::paths::{join, moved, unused_name};
use super::positions::{self, Positions};
use super::rebase::{FormerLocation, ORIGIN};
use super::references;

/// The selected states as a machine file, with their comments, children, positions and needs.
/// `found` has the files that the machine names.
pub(crate) fn copy(
    draft: &Draft,
    selection: &[ItemPath],
    shown: &Positions,
    found: &[PathBuf],
) -> Option<String> {
    let (machine, outline) = (draft.machine()?, draft.outline());
    let mut copied = Node::from(OBJECT);
    let states = members::collection(&mut copied, &Address::default(), "states", OBJECT)?;
    let mut nodes = outline.outermost(selection);
    nodes.retain(|&node| outline.nodes[node].kind == OutlineNodeKind::State);
    let moves =
        transplant(machine, outline, &nodes, states, "").filter(|moves| !moves.is_empty())?;
    references::repair(&mut copied, &references::links_within(machine, outline, &nodes), &moves);
    carry_positions(&mut copied, outline, &nodes, &moves, shown)?;
    NeededDeclarations::of(machine, outline, &nodes).write(&mut copied)?;
    if let Some(origin) = FormerLocation::new(draft.source().path(), found, true).to_json(&copied) {
        members::set(&mut copied, &Address::default(), ORIGIN, origin)?;
    }
    Some(format!("{copied}\n"))
}

impl TreeEditor<'_> {
    pub(super) fn paste(&mut self, text: &str, into: &str, at: Pos2) -> Result<(), Refusal> {
        let nothing = || Refusal("The clipboard holds no states.".into());
        let source = Source::new("", text).map_err(|_| nothing())?;
        let mut tree = Tree::read(&source, None).map_err(|_| nothing())?;
        if let Some(origin) = tree.machine().get(ORIGIN).and_then(FormerLocation::read) {
            origin.rebase(tree.machine_mut(), self.path);
        }
        let (copied, outline) = (tree.machine(), DraftOutline::of(tree.machine()));
        let nodes: Vec<_> =
            outline.roots.iter().flat_map(|&root| outline.states_of(root)).collect();
        if nodes.is_empty() {
            return Err(nothing());
        }
        self.pin(self.shown)?;
        let moves =
            transplant(copied, &outline, &nodes, self.states_in(into)?, into).or_refuse()?;
        references::repair(
            self.machine,
            &references::links_within(copied, &outline, &nodes),
            &moves,
        );
        self.declare(NeededDeclarations::of(copied, &outline, &nodes), copied)?;

        let mut known = positions::read(copied, &outline);
        let paths = || nodes.iter().map(|&node| &outline.nodes[node].path);
        let corners: Vec<_> = paths().filter_map(|path| known.get(path).copied()).collect();
        let shift = at - Rect::from_points(&corners).min;
        for (turn, path) in paths().enumerate() {
            let below = at + vec2(0.0, 90.0) * turn as f32;
            known.insert(path.clone(), known.get(path).map_or(below, |&was| was + shift));
        }
        carry_positions(self.machine, &outline, &nodes, &moves, &known).or_refuse()?;
        self.outcome.created.extend(moves.into_iter().map(|(_, path)| ItemPath::Node(path)));
        Ok(())
    }
}

/// Copies `nodes` to the `states` of the region at `into`, and returns their old and new paths.
fn transplant(
    machine: &Node,
    outline: &DraftOutline,
    nodes: &[usize],
    states: &mut Node,
    into: &str,
) -> Option<Vec<(String, String)>> {
    let one = |&node: &usize| {
        let node = &outline.nodes[node];
        let (siblings, step) = node.address.split()?;
        let siblings = machine.at(&siblings)?;
        let mut item = siblings.items()[siblings.position(step)?].detached();
        let name = unused_name(&node.name, |name| states.get(name).is_some());
        item.rename(&name);
        states.insert(usize::MAX, item)?;
        Some((node.path.clone(), join(into, &name)))
    };
    nodes.iter().map(one).collect()
}

/// Writes the positions of `nodes` and their descendants under their new paths.
fn carry_positions(
    machine: &mut Node,
    outline: &DraftOutline,
    nodes: &[usize],
    moves: &[(String, String)],
    known: &Positions,
) -> Option<()> {
    let inside = (0..outline.nodes.len())
        .filter(|&node| outline.lineage(node).any(|outer| nodes.contains(&outer)));
    let keys = inside.clone().flat_map(|node| positions::keys(outline, node));
    let placed: Vec<_> =
        keys.filter_map(|key| Some((moved(&key, moves), *known.get(&key)?))).collect();
    positions::write(machine, placed.iter().map(|(path, at)| (&path[..], *at)))?;
    let mut collapsed = inside.map(|node| &outline.nodes[node]).filter(|node| node.is_collapsed);
    collapsed
        .try_for_each(|node| positions::set_collapsed(machine, &moved(&node.path, moves), true))
}
