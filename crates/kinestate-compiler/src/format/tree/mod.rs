//! A JSON syntax tree that keeps formatting and comments, so that an edit changes nothing else.
//!
//! `jsonc_parser` has such a tree too, but it rejects unquoted keys with a dot, and cannot move a value
//! with its comments.

mod print;
mod read;

use std::sync::Arc;

use crate::document::{Literal, Scalar};
use crate::json::decimal::{Decimal, Time, WrittenTime};
use crate::json::write::Json;
use crate::{Diagnostic, Place, Reporter, Source, scene};

/// A whole file. It prints as the text that it was read from, apart from edits.
#[derive(Clone, Debug)]
pub struct Tree {
    before: String,
    root: Node,
    after: String,
    /// Where the machine is: at the root, or in an entity of a scene.
    machine: Address,
    /// One level of indentation.
    unit: String,
}

/// The path from a value to one nested inside it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address(pub Vec<AddressPart>);

/// One step of an [`Address`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AddressPart {
    /// Into an object.
    Key(String),
    /// Into a list.
    Index(usize),
}

/// A value.
#[derive(Clone, Debug)]
pub struct Node {
    place: Place,
    kind: NodeContent,
}

#[derive(Clone, Debug)]
enum NodeContent {
    Leaf { value: Json, spelling: String },
    Group(Box<Container>),
}

/// An object or a list. Its strings and those of its items hold all its white space and comments.
#[derive(Clone, Debug, Default)]
struct Container {
    is_object: bool,
    items: Vec<Item>,
    /// The indentation of the line on which it opened.
    indent: String,
    /// The indentation of its items, if they start lines.
    item_indent: Option<String>,
    /// The rest of the line after its opening bracket.
    remark: String,
    trailing_comma: bool,
    /// The white space and comments before its closing bracket.
    closing: String,
    spans_lines: bool,
    /// Whether it has been given an item, and so may no longer fit its line.
    grown: bool,
}

/// A member of an object or an element of a list, with its comments.
#[derive(Clone, Debug)]
pub struct Item {
    /// The space and the comments before it.
    lead: String,
    /// True if it was inserted or moved, so that the printer chooses the white space before it.
    is_loose: bool,
    key: Option<MemberKey>,
    value: Node,
    before_comma: String,
    /// The rest of its line.
    remark: String,
}

#[derive(Clone, Debug)]
struct MemberKey {
    name: String,
    spelling: String,
    colon: String,
    start: usize,
}

impl Tree {
    /// Reads a machine file, or a scene, in which `entity` chooses among several machines.
    pub fn read(source: &Arc<Source>, entity: Option<&str>) -> Result<Self, Vec<Diagnostic>> {
        let mut report = Reporter::new(source.clone());
        let tree = crate::json::parse(source.text(), &mut report).and_then(|root| {
            let machine = scene::definition(&root, entity, &mut report)?;
            if machine.as_object().is_none() {
                return report.wrong_type(machine, "an object for a machine");
            }
            Some(read::tree(source.text(), &root, crate::json::place(machine)))
        });
        tree.ok_or_else(|| report.finish())
    }

    /// The machine's object.
    pub fn machine(&self) -> &Node {
        self.root.at(&self.machine).unwrap_or(&self.root)
    }

    /// The machine's object, mutably.
    pub fn machine_mut(&mut self) -> &mut Node {
        self.root.at_mut(&self.machine).expect("nothing outside the machine can be changed")
    }
}

impl Address {
    /// This address with `step` appended.
    #[must_use]
    pub fn join(&self, step: impl Into<AddressPart>) -> Self {
        Self(self.0.iter().cloned().chain([step.into()]).collect())
    }

    /// All but its last step, and that step.
    pub fn split(&self) -> Option<(Self, &AddressPart)> {
        self.0.split_last().map(|(last, others)| (Self(others.to_vec()), last))
    }

    /// Whether it is `outer` or lies inside that.
    pub fn is_within(&self, outer: &Self) -> bool {
        self.0.starts_with(&outer.0)
    }
}

impl From<&str> for AddressPart {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for AddressPart {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<Json> for Node {
    fn from(json: Json) -> Self {
        let group = |is_object, items| {
            NodeContent::Group(Box::new(Container {
                is_object,
                items,
                grown: true,
                ..Container::default()
            }))
        };
        let kind = match json {
            Json::List(items) => {
                group(false, items.into_iter().map(|item| Item::new(None, item)).collect())
            }
            Json::Object(members) => group(
                true,
                members.into_iter().map(|(key, value)| Item::new(Some(&key), value)).collect(),
            ),
            value => NodeContent::Leaf { spelling: value.to_string(), value },
        };
        Self { place: Place::default(), kind }
    }
}

impl Node {
    /// Its value, without its comments and spacing.
    pub fn to_json(&self) -> Json {
        match &self.kind {
            NodeContent::Leaf { value, .. } => value.clone(),
            NodeContent::Group(group) if group.is_object => Json::Object(
                self.members().map(|(key, value)| (key.to_owned(), value.to_json())).collect(),
            ),
            NodeContent::Group(_) => Json::List(self.elements().map(Self::to_json).collect()),
        }
    }

    /// Whether, as the value of a property, it is a binding.
    pub fn is_binding(&self) -> bool {
        super::machine::properties::is_binding(self.members().map(|(key, _)| key))
    }

    /// Whether it is an object.
    pub fn is_object(&self) -> bool {
        self.group().is_some_and(|group| group.is_object)
    }

    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        self.group().is_some_and(|group| !group.is_object)
    }

    /// Its value, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            NodeContent::Leaf { value: Json::String(text), .. } => Some(text),
            _ => None,
        }
    }

    /// A string's contents, or a number's or a bool's spelling. Empty for anything else.
    pub fn text(&self) -> &str {
        match &self.kind {
            NodeContent::Leaf { value: Json::String(text), .. } => text,
            NodeContent::Leaf { value: Json::Bare(text), .. } if text != "null" => text,
            _ => "",
        }
    }

    /// Its value as a number or a bool, even if it is in quotes.
    pub fn scalar(&self) -> Option<Scalar> {
        Literal::Text(self.text().to_owned()).unquoted()
    }

    /// Its value as a time.
    pub fn time(&self) -> Option<WrittenTime> {
        let is_valid = |time: &Time<'_>| !time.number.is_negative() && !time.splits_a_frame();
        Time::parse(self.text()).filter(is_valid).map(Time::nearest)
    }

    /// Its value as a finite number, even if it is in quotes.
    pub fn number(&self) -> Option<f32> {
        Some(Decimal::parse(self.text())?.to_f32()).filter(|number| number.is_finite())
    }

    /// An object's members or a list's elements.
    pub fn items(&self) -> &[Item] {
        self.group().map_or(&[], |group| &group.items)
    }

    /// Its members, if it is an object.
    pub fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.items().iter().filter_map(|item| Some((item.key.as_ref()?.name.as_str(), &item.value)))
    }

    /// Its elements, if it is a list.
    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().filter(|item| item.key.is_none()).map(|item| &item.value)
    }

    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.members().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The [`text`](Self::text) of `key`, which is empty if that is absent.
    pub fn text_of(&self, key: &str) -> &str {
        self.get(key).map_or("", Self::text)
    }

    /// The elements of the list `key`.
    pub fn list(&self, key: &str) -> impl Iterator<Item = &Self> + use<'_> {
        self.get(key).into_iter().flat_map(Self::elements)
    }

    /// The index of the item that `step` names.
    pub fn position(&self, step: &AddressPart) -> Option<usize> {
        match step {
            AddressPart::Key(key) => self.members().position(|(name, _)| name == key),
            AddressPart::Index(index) => {
                (self.is_list() && *index < self.items().len()).then_some(*index)
            }
        }
    }

    /// The value at `address`.
    pub fn at(&self, address: &Address) -> Option<&Self> {
        address
            .0
            .iter()
            .try_fold(self, |node, step| Some(&node.items()[node.position(step)?].value))
    }

    /// The value at `address`, mutably.
    pub fn at_mut(&mut self, address: &Address) -> Option<&mut Self> {
        address.0.iter().try_fold(self, |node, step| {
            let index = node.position(step)?;
            Some(&mut node.group_mut()?.items[index].value)
        })
    }

    /// The innermost value that was read from the byte at `offset`. A key counts with its value.
    pub fn address_of(&self, offset: usize) -> Address {
        let (mut steps, mut node) = (Vec::new(), self);
        loop {
            let items = node.items();
            let index = items.partition_point(|item| item.value.place.end <= offset);
            let Some(item) = items.get(index).filter(|item| item.start() <= offset) else {
                return Address(steps);
            };
            steps.push(
                item.key.as_ref().map_or(AddressPart::Index(index), |key| (*key.name).into()),
            );
            node = &item.value;
        }
    }

    /// Inserts `item` at `index`, or at the end. It needs a key in an object, and none in a list.
    pub fn insert(&mut self, index: usize, item: Item) -> Option<()> {
        let group = self.group_mut().filter(|group| group.is_object == item.key.is_some())?;
        if index == 0
            && let Some(first) = group.items.first_mut()
        {
            first.loosen();
        }
        group.items.insert(index.min(group.items.len()), item);
        group.grown = true;
        Some(())
    }

    /// Removes an item, with its comments.
    pub fn remove(&mut self, step: &AddressPart) -> Option<Item> {
        let index = self.position(step)?;
        let group = self.group_mut()?;
        let mut item = group.items.remove(index);
        item.loosen();
        match group.items.first_mut() {
            Some(first) if index == 0 => first.loosen(),
            None if group.closing.trim().is_empty() => {
                (group.closing, group.item_indent) = (String::new(), None);
                group.spans_lines = false;
            }
            _ => {}
        }
        Some(item)
    }

    /// Renames the member `key` in place.
    pub fn rename(&mut self, key: &str, name: &str) -> Option<()> {
        let index = self.position(&key.into())?;
        self.group_mut()?.items[index].rename(name);
        Some(())
    }

    fn group(&self) -> Option<&Container> {
        if let NodeContent::Group(group) = &self.kind { Some(group) } else { None }
    }

    fn group_mut(&mut self) -> Option<&mut Container> {
        if let NodeContent::Group(group) = &mut self.kind { Some(group) } else { None }
    }
}

impl Item {
    /// A member with `key`, or else an element.
    pub fn new(key: Option<&str>, value: impl Into<Node>) -> Self {
        let (before_comma, remark) = (String::new(), String::new());
        let mut item = Self {
            lead: String::new(),
            is_loose: true,
            key: None,
            value: value.into(),
            before_comma,
            remark,
        };
        if let Some(key) = key {
            item.rename(key);
        }
        item
    }

    /// Gives it this key.
    pub fn rename(&mut self, name: &str) {
        let colon = match self.key.take() {
            Some(key) if key.name == name => return self.key = Some(key),
            Some(key) => key.colon,
            None => ": ".into(),
        };
        self.key = Some(MemberKey {
            name: name.into(),
            spelling: Json::from(name).to_string(),
            colon,
            start: 0,
        });
    }

    /// A copy to insert elsewhere, with its comments.
    #[must_use]
    pub fn detached(&self) -> Self {
        let mut copy = self.clone();
        copy.loosen();
        copy
    }

    fn start(&self) -> usize {
        self.key.as_ref().map_or(self.value.place.start, |key| key.start)
    }

    /// Lets the printer choose new white space before the item. Its comments stay with it.
    fn loosen(&mut self) {
        self.is_loose = true;
    }
}
