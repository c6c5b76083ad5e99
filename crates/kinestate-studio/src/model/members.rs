//! Adding, changing and removing the members of an object.

use kinestate_compiler::Json;
use kinestate_compiler::tree::{Address, Item, Node};

use super::positions::LAYOUT;

/// Where a new key goes among those that are there. One order suits every kind of object.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    "version", "name", "description", "event", "inputName", "target", "type", "action",
    "comparator", "conditions", "when", "after", "before", "exitTime", "value", "defaultValue",
    "buffer", "inputs", "events", "listeners", "onEnter", "onExit", "threshold", "mixInput",
    "mixValue", "properties", "timeline", "timelineWrapMode", "blendInput", "blendStates",
    "actions", "duration", "easing", "interrupt", "reenter", "history", "push", "transitions",
    "initialState", "states", "layers", "$allow", LAYOUT,
];

pub(super) const OBJECT: Json = Json::Object(Vec::new());
pub(super) const LIST: Json = Json::List(Vec::new());

/// Gives `key` a value, where it stands if it is there. `None` if `object` is none.
pub(super) fn set(object: &mut Node, key: &str, value: impl Into<Node>) -> Option<()> {
    if let Some(old) = member(object, key) {
        *old = value.into();
        return Some(());
    }
    let later = ORDER.iter().position(|known| *known == key).map_or(&[][..], |at| &ORDER[at..]);
    let index = object.members().position(|(other, _)| later.contains(&other));
    object.insert(index.unwrap_or(usize::MAX), Item::new(Some(key), value))
}

pub(super) fn member<'n>(object: &'n mut Node, key: &str) -> Option<&'n mut Node> {
    object.at_mut(&Address::default().join(key))
}

/// The object or list at `key`, which starts as `empty`. Something else that stands there is left alone.
pub(super) fn collection<'n>(object: &'n mut Node, key: &str, empty: Json) -> Option<&'n mut Node> {
    let is_absent = |node: &Node| !node.is_list() && !node.is_object() && node.text().is_empty();
    if object.get(key).is_none_or(is_absent) {
        set(object, key, empty)?;
    }
    member(object, key)
}

/// Takes a value out, and then its list or object too if that leaves it saying nothing.
pub(super) fn remove(machine: &mut Node, address: &Address) -> Option<Item> {
    let (parent, step) = address.split()?;
    let item = machine.at_mut(&parent)?.remove(step)?;
    if machine.at(&parent)?.items().is_empty()
        && let Some((owner, key)) = parent.split()
    {
        machine.at_mut(&owner)?.remove(key);
    }
    Some(item)
}
