//! Adding, changing and removing the members of an object.

use kinestate_compiler::Json;
use kinestate_compiler::keys::{ObjectKind, ValueType};
use kinestate_compiler::tree::{Address, AddressPart, Item, Node};

/// Where Studio keeps the positions of states: `{path: [x, y]}`, from the corner of their region.
pub(super) const LAYOUT: &str = "_layout";

pub(super) const OBJECT: Json = Json::Object(Vec::new());
pub(super) const LIST: Json = Json::List(Vec::new());

/// The kind of object that belongs at `address` in a machine.
pub(crate) fn kind_at(address: &Address) -> Option<ObjectKind> {
    let step_into = |outer: ValueType, step: &AddressPart| match step {
        AddressPart::Key(key) => outer.member(key),
        AddressPart::Index(_) => outer.element(),
    };
    address.0.iter().try_fold(ValueType::Object(ObjectKind::Machine), step_into)?.object()
}

/// Sets `key` in the object at `address`. Returns `None` if there is no object there.
pub(super) fn set(
    machine: &mut Node,
    address: &Address,
    key: &str,
    value: impl Into<Node>,
) -> Option<()> {
    let object = machine.at_mut(address)?;
    if let Some(old) = member(object, key) {
        *old = value.into();
        return Some(());
    }
    let later = keys_after(key, kind_at(address));
    let index = object.members().position(|(other, _)| later.contains(&other));
    object.insert(index.unwrap_or(usize::MAX), Item::new(Some(key), value))
}

/// The keys that a new `key` is written in front of. An unknown key has none, and so goes last.
fn keys_after(key: &str, kind: Option<ObjectKind>) -> Vec<&'static str> {
    let mut keys: Vec<_> = kind.into_iter().flat_map(ObjectKind::keys).collect();
    keys.sort_by_key(|key| key.placement);
    let names = keys.into_iter().map(|key| key.name).chain([LAYOUT]);
    names.skip_while(|&name| name != key).collect()
}

pub(super) fn member<'n>(object: &'n mut Node, key: &str) -> Option<&'n mut Node> {
    object.at_mut(&Address::default().join(key))
}

/// The value of `key` in the object at `address`, which is first set to `empty` if it is absent.
pub(super) fn collection<'n>(
    machine: &'n mut Node,
    address: &Address,
    key: &str,
    empty: Json,
) -> Option<&'n mut Node> {
    let is_absent = |node: &Node| !node.is_list() && !node.is_object() && node.text().is_empty();
    if machine.at(address)?.get(key).is_none_or(is_absent) {
        set(machine, address, key, empty)?;
    }
    machine.at_mut(&address.join(key))
}

/// Removes a value, and its list or object too if that is then empty.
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
