//! The edits that the panels and the canvas ask for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use egui::{Id, Pos2, pos2, vec2};
use kinestate_compiler::Json;
use kinestate_compiler::mention::Mentioned;
use kinestate_compiler::text::quote;
use kinestate_compiler::tree::{self, Address, Node};
use kinestate_compiler::words::DONE;

use super::members::{self, LIST, OBJECT};
use super::outline::{DraftOutline, ItemPath, OutlineNodeKind};
use super::positions::{self, Positions};
use super::rebase::FormerLocation;
use super::timeline::{ItemId, TimelineEdit};
use super::{references, unused_name};

/// One step of the undo history. Strings are paths, and `into` is the path of a region or a state.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Sets a key of an object, or removes it.
    Set(Address, &'static str, Option<Json>),
    Replace(Address, Json),
    /// Adds an element to the list at a key of an object.
    Append(Address, &'static str, Json),
    /// Adds a named value to the object at a key of an object, such as its `properties`.
    AddMember(Address, &'static str, String, Json),
    RenameMember(Address, String, String),
    Remove(Address),
    /// Moves an element to another place in its list.
    Reorder(Address, usize),
    RenameInput(usize, String),
    AddEvent(String),
    /// Gives the event with this name another field.
    AddField(String),
    RenameEvent(String, String),
    /// Renames a state or a layer.
    Rename(String, String),
    Add {
        kind: OutlineNodeKind,
        into: String,
        at: Pos2,
    },
    /// Adds a layer to a state, or to the root.
    AddLayer(String),
    RemoveLayer(String),
    Connect {
        from: String,
        to: String,
    },
    MakeDefault(String),
    Delete(Vec<ItemPath>),
    /// Puts each node in a region, at a position.
    Move(Vec<(String, String, Pos2)>),
    Paste {
        text: String,
        into: String,
        at: Pos2,
    },
    Place(Positions),
    /// Hides or shows the inside of a parent state.
    Collapse(String, bool),
    /// Keeps the paths of timelines and included files right for a machine that is saved at `to`.
    Rebase {
        from: FormerLocation,
        to: PathBuf,
    },
    /// Like `Batch`, for edits of the machine that add, remove and rename nothing, so that it is read only once.
    All(Vec<Self>),
    /// Replaces the whole file.
    Rewrite(String),
    /// Replaces the whole of a timeline's file, or makes one.
    RewriteTimeline(PathBuf, String),
    /// Changes the timeline of the state or blend entry at an address.
    Timeline(Address, TimelineEdit),
    /// Makes several edits, or none if one is refused.
    Batch(Vec<Edit>),
    /// Takes back what the same drag did before, and then makes an edit.
    Drag(Id, Box<Edit>),
}

impl Edit {
    /// Adds a state inside `parent`, below its other states.
    pub(crate) fn state_inside(outline: &DraftOutline, shown: &Positions, parent: usize) -> Self {
        match outline.nodes[parent].regions.first() {
            Some(&region) => Self::state_in(outline, shown, region),
            None => Self::Add {
                kind: OutlineNodeKind::State,
                into: outline.nodes[parent].path.clone(),
                at: Pos2::ZERO,
            },
        }
    }

    /// Adds a state to `region`, below its other states.
    pub(crate) fn state_in(outline: &DraftOutline, shown: &Positions, region: usize) -> Self {
        let at = below_states(outline, shown, region);
        Self::Add { kind: OutlineNodeKind::State, into: outline.regions[region].path.clone(), at }
    }

    /// This edit of the first of `objects`, made to each of them. Any other edit stays as it is.
    pub(crate) fn repeated(self, objects: &[Address]) -> Self {
        if let Self::All(edits) = self {
            return Self::All(edits.into_iter().map(|edit| edit.repeated(objects)).collect());
        }
        let repeat = |object: &Address| {
            let mut edit = self.clone();
            let (Self::Set(address, ..)
            | Self::Replace(address, _)
            | Self::Append(address, ..)
            | Self::AddMember(address, ..)
            | Self::RenameMember(address, ..)
            | Self::Remove(address)
            | Self::Reorder(address, _)) = &mut edit
            else {
                return None;
            };
            address.0 = [&object.0[..], address.0.strip_prefix(&objects[0].0[..])?].concat();
            Some(edit)
        };
        let edits: Option<Vec<_>> = objects.iter().map(repeat).collect();
        edits.filter(|edits| edits.len() > 1).map_or(self, Self::All)
    }
}

/// A free position in `region`, below its states.
pub(crate) fn below_states(outline: &DraftOutline, shown: &Positions, region: usize) -> Pos2 {
    let states = outline.states_of(region).filter_map(|it| shown.get(&outline.nodes[it].path));
    let lowest = states.max_by(|one, other| one.y.total_cmp(&other.y));
    // The first goes beside Entry, which inside a parent is only a dot.
    let first =
        if outline.regions[region].owner.is_some() { pos2(56.0, -7.0) } else { pos2(140.0, -3.0) };
    lowest.map_or(first, |&lowest| lowest + vec2(0.0, 90.0))
}

/// What an edit changed, so that the selection and the canvas can follow.
#[derive(Debug, Default)]
pub(crate) struct EditOutcome {
    /// The old and new paths of what was renamed or moved.
    pub(crate) moves: Vec<(String, String)>,
    /// The new items, which become the selection.
    pub(crate) created: Vec<ItemPath>,
    /// For a reordered transition: its source's path, its old index and its new index.
    pub(crate) reordered: Option<(String, usize, usize)>,
    /// The items of a timeline that were added or moved, which become its selection.
    pub(crate) placed: Vec<ItemId>,
}

impl EditOutcome {
    pub(super) fn append(&mut self, later: Self) {
        self.moves.extend(later.moves);
        self.created.extend(later.created);
        self.reordered = later.reordered.or(self.reordered.take());
        self.placed.extend(later.placed);
    }
}

/// Why an edit was not made, in words for the user.
pub(super) struct Refusal(pub(super) String);

impl Refusal {
    /// The edit refers to something that the file does not have.
    pub(super) fn stale() -> Self {
        Self("That part of the machine is gone, or has an error.".into())
    }
}

pub(super) trait OrRefuse<T> {
    /// For lookups that fail only if the file has an error, or an earlier edit removed the item.
    fn or_refuse(self) -> Result<T, Refusal>;
}

impl<T> OrRefuse<T> for Option<T> {
    fn or_refuse(self) -> Result<T, Refusal> {
        self.ok_or_else(Refusal::stale)
    }
}

/// Makes one edit, on a copy of the tree that is dropped if it is refused.
pub(super) struct TreeEditor<'a> {
    pub(super) machine: &'a mut Node,
    /// The machine's file.
    pub(super) path: &'a Path,
    /// The outline before the edit.
    pub(super) outline: &'a DraftOutline,
    /// Where the canvas shows each node.
    pub(super) shown: &'a Positions,
    pub(super) outcome: EditOutcome,
}

impl TreeEditor<'_> {
    pub(super) fn make(&mut self, edit: Edit) -> Result<(), Refusal> {
        match edit {
            Edit::Set(object, key, Some(value)) => self.set(&object, key, value)?,
            Edit::Set(object, key, None) => _ = self.at(&object)?.remove(&key.into()),
            Edit::Replace(address, value) => *self.at(&address)? = value.into(),
            Edit::Append(object, key, value) => _ = self.append(&object, key, value)?,
            Edit::AddMember(object, key, name, value) => {
                let members = members::collection(self.machine, &object, key, OBJECT);
                let member = tree::Item::new(Some(&name), value);
                members.and_then(|all| all.insert(usize::MAX, member)).or_refuse()?;
            }
            Edit::RenameMember(members, old, new) => {
                let members = self.at(&members)?;
                check_name(&new, new != old && members.get(&new).is_some())?;
                members.rename(&old, &new).or_refuse()?;
            }
            Edit::Remove(address) => _ = members::remove(self.machine, &address).or_refuse()?,
            Edit::Reorder(address, index) => {
                let (list, step) = address.split().or_refuse()?;
                let list = self.at(&list)?;
                list.remove(step).and_then(|item| list.insert(index, item)).or_refuse()?;
                let transition = self
                    .outline
                    .transitions
                    .iter()
                    .find(|transition| transition.address == address);
                self.outcome.reordered = transition.map(|transition| {
                    (self.outline.nodes[transition.source].path.clone(), transition.index, index)
                });
            }
            Edit::RenameInput(index, name) => self.rename_input(index, &name)?,
            Edit::AddEvent(name) => self.add_event(name)?,
            Edit::AddField(event) => self.add_field(&event)?,
            Edit::RenameEvent(old, new) => {
                let events = references::event_names(self.machine, self.outline);
                check_name(&new, new == DONE || (new != old && events.contains(&new)))?;
                references::rename(self.machine, self.outline, Mentioned::Event, &old, &new);
            }
            Edit::Rename(path, name) => self.keeping_references(|it| it.rename(&path, &name))?,
            Edit::Add { kind, into, at } => {
                self.keeping_references(|it| it.add(kind, &into, at))?
            }
            Edit::AddLayer(owner) => self.keeping_references(|it| it.add_layer(&owner))?,
            Edit::RemoveLayer(path) => self.remove_layer(&path)?,
            Edit::Connect { from, to } => self.connect(&from, &to)?,
            Edit::MakeDefault(path) => self.make_default(self.node(&path)?)?,
            Edit::Delete(items) => self.delete(&items)?,
            Edit::Move(nodes) => self.keeping_references(|it| it.relocate(&nodes))?,
            Edit::Paste { text, into, at } => {
                self.keeping_references(|it| it.paste(&text, &into, at))?
            }
            Edit::Place(positions) => self.pin(&positions)?,
            Edit::Collapse(state, is_collapsed) => {
                positions::set_collapsed(self.machine, &state, is_collapsed).or_refuse()?
            }
            Edit::Rebase { from, to } => from.rebase(self.machine, &to),
            Edit::All(edits) => edits.into_iter().try_for_each(|edit| self.make(edit))?,
            Edit::Rewrite(_)
            | Edit::RewriteTimeline(..)
            | Edit::Timeline(..)
            | Edit::Batch(_)
            | Edit::Drag(..) => unreachable!("the draft makes these itself"),
        }
        Ok(())
    }

    pub(super) fn at(&mut self, address: &Address) -> Result<&mut Node, Refusal> {
        self.machine.at_mut(address).or_refuse()
    }

    pub(super) fn set(&mut self, object: &Address, key: &str, value: Json) -> Result<(), Refusal> {
        members::set(self.machine, object, key, value).or_refuse()
    }

    pub(super) fn node(&self, path: &str) -> Result<usize, Refusal> {
        self.outline.node(path).or_refuse()
    }

    /// Returns the index of the new element.
    pub(super) fn append(
        &mut self,
        object: &Address,
        key: &str,
        value: impl Into<Node>,
    ) -> Result<usize, Refusal> {
        let list = members::collection(self.machine, object, key, LIST).or_refuse()?;
        list.insert(usize::MAX, tree::Item::new(None, value)).or_refuse()?;
        Ok(list.items().len() - 1)
    }

    /// Writes the position of every node to the file, so that it reopens looking the same.
    pub(super) fn pin(&mut self, all: &Positions) -> Result<(), Refusal> {
        let (outline, mut keys, mut unused) = (self.outline, Vec::new(), HashSet::new());
        for (index, node) in outline.nodes.iter().enumerate() {
            let size = positions::size_key(outline, index);
            keys.extend([node.path.clone(), size.clone()]);
            unused.extend(
                Some(size).filter(|it| all.contains_key(&node.path) && !all.contains_key(it)),
            );
        }
        positions::follow(self.machine, &[], &unused);
        let placed = keys.iter().filter_map(|key| Some((&key[..], *all.get(key)?)));
        positions::write(self.machine, placed).or_refuse()
    }

    fn keeping_references(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let links = references::links(self.machine, self.outline);
        change(self)?;
        references::repair(self.machine, &links, &self.outcome.moves);
        positions::follow(self.machine, &self.outcome.moves, &Default::default());
        Ok(())
    }

    fn rename_input(&mut self, index: usize, new: &str) -> Result<(), Refusal> {
        let names: Vec<_> =
            self.machine.list("inputs").map(|input| input.text_of("name").to_owned()).collect();
        let old = names.get(index).or_refuse()?;
        check_name(new, new != old && names.iter().any(|name| name == new))?;
        if names.iter().filter(|&name| name == old).count() == 1 {
            references::rename(self.machine, self.outline, Mentioned::Input, old, new);
        }
        let input = Address::default().join("inputs").join(index);
        if self.at(&input)?.text_of("name") != new {
            self.set(&input, "name", new.into())?;
        }
        Ok(())
    }

    /// An `events` list must be complete, so the first declaration also declares every event in
    /// use.
    pub(super) fn add_event(&mut self, name: String) -> Result<(), Refusal> {
        let is_declared = self.machine.get("events").is_some_and(Node::is_list);
        let mut names = references::event_names(self.machine, &DraftOutline::of(self.machine));
        names.retain(|other| !is_declared && *other != name);
        for name in names.into_iter().chain([name]) {
            self.append(&Address::default(), "events", Json::String(name))?;
        }
        Ok(())
    }

    /// Only an event that is declared as an object can have fields, so it becomes one.
    fn add_field(&mut self, event: &str) -> Result<(), Refusal> {
        if declared_event(self.machine, event).is_none() {
            self.add_event(event.into())?;
        }
        let address = declared_event(self.machine, event).or_refuse()?;
        let declaration = self.at(&address)?;
        if !declaration.is_object() {
            *declaration = Json::Object(vec![("name".into(), event.into())]).into();
        }
        let name =
            unused_name("amount", |name| declaration.list("fields").any(|it| it.text() == name));
        self.append(&address, "fields", Json::String(name)).map(drop)
    }
}

/// The element of `events` that declares `event`.
pub(crate) fn declared_event(machine: &Node, event: &str) -> Option<Address> {
    let is_it = |declaration: &Node| declaration.get("name").unwrap_or(declaration).text() == event;
    Some(Address::default().join("events").join(machine.list("events").position(is_it)?))
}

pub(super) fn check_name(name: &str, is_taken: bool) -> Result<(), Refusal> {
    Err(Refusal(match name {
        "" => "A name cannot be empty.".into(),
        _ if is_taken => format!("The name {} is taken.", quote(name)),
        _ if name.contains('"') && name.contains('\'') => {
            "No expression could say a name with both kinds of quote.".into()
        }
        _ => return Ok(()),
    }))
}
