//! Every place where a machine names a state, an input or an event, and keeping those true.

use std::ops::Range;

use kinestate_compiler::Json;
use kinestate_compiler::keys::{ObjectKind, ValueType};
use kinestate_compiler::mention::{self, Mention, Mentioned};
use kinestate_compiler::tree::{Address, Node};
use kinestate_compiler::words::DONE;

use super::outline::{Kind, Outline};

/// A name in one of the machine's strings.
pub(super) struct Reference {
    kind: Mentioned,
    name: String,
    /// The node in which it stands, unless that is the root.
    holder: Option<usize>,
    /// The string, from there.
    within: Address,
    /// Its bytes in an expression or a command. Otherwise it is the whole string.
    range: Option<Range<usize>>,
}

/// A reference to a state, by the paths of both its ends, which is how it outlives a move.
pub(super) struct Link {
    reference: Reference,
    holder: String,
    target: String,
}

/// `path`, after the states and layers at the first paths of `moves` have gone to the second.
pub(crate) fn moved(path: &str, moves: &[(String, String)]) -> String {
    let follow = |(old, new): &(String, String)| {
        let rest =
            path.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        Some(format!("{new}{rest}"))
    };
    moves.iter().find_map(follow).unwrap_or_else(|| path.to_owned())
}

/// `wanted`, or that with the first number that makes it free.
pub(crate) fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wanted.trim_end_matches(|last: char| last.is_ascii_digit());
    let mut name = wanted.to_owned();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name = format!("{stem}{number}");
    }
    name
}

/// The events that are declared, and then the others that are named.
pub(super) fn event_names(machine: &Node, outline: &Outline) -> Vec<String> {
    let mut seen = std::collections::HashSet::from([DONE.to_owned()]);
    let events = all(machine, outline).into_iter().filter(|found| found.kind == Mentioned::Event);
    events.map(|event| event.name).filter(|name| seen.insert(name.clone())).collect()
}

/// Renames an input or an event, also where it is declared.
pub(super) fn rename(machine: &mut Node, outline: &Outline, kind: Mentioned, old: &str, new: &str) {
    for reference in all(machine, outline).iter().rev() {
        if reference.kind == kind && reference.name == old {
            reference.rewrite(machine, outline, reference.holder, new);
        }
    }
}

pub(super) fn links(machine: &Node, outline: &Outline) -> Vec<Link> {
    let link = |reference: Reference| {
        let holder = reference.holder.filter(|_| reference.kind == Mentioned::State)?;
        let target = outline.resolve(&reference.name, holder)?;
        let [holder, target] = [holder, target].map(|node| outline.nodes[node].path.clone());
        Some(Link { reference, holder, target })
    };
    all(machine, outline).into_iter().filter_map(link).collect()
}

/// Those that start and end inside `nodes`.
pub(super) fn links_within(machine: &Node, outline: &Outline, nodes: &[usize]) -> Vec<Link> {
    let is_inside = |path: &str| {
        outline.node(path).is_some_and(|node| outline.lineage(node).any(|it| nodes.contains(&it)))
    };
    let mut links = links(machine, outline);
    links.retain(|link| is_inside(&link.holder) && is_inside(&link.target));
    links
}

/// Respells each link that no longer leads where it did: its end may have moved, or been hidden.
pub(super) fn mend(machine: &mut Node, links: &[Link], moves: &[(String, String)]) {
    let outline = Outline::of(machine);
    // From the right, so that the ranges of those in one string hold.
    for Link { reference, holder, target } in links.iter().rev() {
        let [holder, target] = [holder, target].map(|path| outline.node(&moved(path, moves)));
        let Some((holder, target)) = holder.zip(target) else { continue };
        let leads_there = |name: &str| outline.resolve(name, holder) == Some(target);
        if !leads_there(&reference.name) {
            let alike = with_as_many_names(&outline.nodes[target].path, &reference.name);
            let name = if leads_there(&alike) { alike } else { outline.spell(target, holder) };
            reference.rewrite(machine, &outline, Some(holder), &name);
        }
    }
}

fn with_as_many_names(path: &str, model: &str) -> String {
    match path.rmatch_indices('/').nth(model.matches('/').count()) {
        _ if model.starts_with('/') => format!("/{path}"),
        Some((at, _)) => path[at + 1..].to_owned(),
        None => path.to_owned(),
    }
}

impl Reference {
    fn rewrite(&self, machine: &mut Node, outline: &Outline, holder: Option<usize>, name: &str) {
        let holder = holder.map(|node| outline.nodes[node].address.clone()).unwrap_or_default();
        let Some(string) = machine.at_mut(&holder).and_then(|node| node.at_mut(&self.within))
        else {
            return;
        };
        let mut text = string.text().to_owned();
        match self.range.clone().filter(|range| text.get(range.clone()).is_some()) {
            Some(range) => self.kind.replace(&mut text, range, name),
            None => text = name.to_owned(),
        }
        *string = Json::String(text).into();
    }
}

/// Every reference in the machine, in the order of the table of keys.
fn all(machine: &Node, outline: &Outline) -> Vec<Reference> {
    let states = outline.nodes.iter().enumerate().filter_map(|(index, node)| {
        let written = machine.at(&node.address).filter(|_| node.kind != Kind::Entry)?;
        Some((Some(index), written, ObjectKind::State))
    });
    let mut found = Vec::new();
    for (holder, object, kind) in [(None, machine, ObjectKind::Machine)].into_iter().chain(states) {
        collect(&[(Address::default(), object)], ValueType::Object(kind), holder, &mut found);
    }
    found
}

/// Adds the references in `values`, which all have the type `of`, to `found`.
fn collect(
    values: &[(Address, &Node)],
    of: ValueType,
    holder: Option<usize>,
    found: &mut Vec<Reference>,
) {
    use ValueType::*;
    match of {
        _ if values.is_empty() => {}
        Object(kind) => {
            for key in kind.keys() {
                let members = values.iter().filter_map(|(at, object)| {
                    object.get(key.name).map(|member| (at.join(key.name), member))
                });
                collect(&members.collect::<Vec<_>>(), key.value, holder, found);
            }
        }
        List(element) => {
            let elements = values.iter().flat_map(|(at, list)| {
                list.elements().enumerate().map(|(index, element)| (at.join(index), element))
            });
            collect(&elements.collect::<Vec<_>>(), *element, holder, found);
        }
        OneOf(types) => {
            for &alternative in types {
                collect(values, alternative, holder, found);
            }
        }
        Declares(kind) | RefersTo(kind) => {
            for (within, name) in strings(values) {
                let (name, within) = (name.to_owned(), within.clone());
                found.push(Reference { kind, name, holder, within, range: None });
            }
        }
        NumberInput => collect(values, RefersTo(Mentioned::Input), holder, found),
        Expression | Command => {
            let mentions =
                if matches!(of, Command) { mention::in_command } else { mention::in_expression };
            for (within, text) in strings(values) {
                for Mention { kind, name, range } in mentions(text) {
                    let (within, range) = (within.clone(), Some(range));
                    found.push(Reference { kind, name, holder, within, range });
                }
            }
        }
        // `all` visits each state itself, and the edits that rename or move a state update these.
        States | ChildState | LayerName => {}
        Version | Note | Text | Flag | Number | Fraction | Time | Word(_) | Timeline
        | WarningCodes | Properties => {}
    }
}

/// The values that are strings, and not empty.
fn strings<'v>(values: &'v [(Address, &Node)]) -> impl Iterator<Item = (&'v Address, &'v str)> {
    values
        .iter()
        .filter_map(|(at, value)| Some((at, value.as_str().filter(|text| !text.is_empty())?)))
}
