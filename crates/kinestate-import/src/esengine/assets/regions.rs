//! A list of named states, which `.esfsm` and `.esanimator` files have alike.

use std::collections::HashMap;

use kinestate_compiler::Json;
use kinestate_compiler::text::quote;

use super::AssetImporter;
use super::value::{AssetValue, Read};
use crate::json::optional;
use crate::{layout, names};

pub(super) struct AssetRegion<'d> {
    /// Each state, with the name that it will have.
    pub(super) states: Vec<(String, AssetValue<'d>)>,
    by_name: HashMap<&'d str, usize>,
}

impl AssetRegion<'_> {
    /// The positions of its states, if the editor has placed them all. `inside` has those of each one's own.
    pub(super) fn positions(
        &self,
        inside: Vec<Vec<layout::EditorNode>>,
    ) -> Read<Vec<layout::EditorNode>> {
        if self.states.iter().any(|(_, state)| state.get("x").is_none()) {
            return Ok(Vec::new());
        }
        let inside = inside.into_iter().chain(std::iter::repeat_with(Vec::new));
        let placed = self.states.iter().zip(inside).map(|((name, state), inside)| {
            Ok(layout::EditorNode { name: name.clone(), position: state.point()?, inside })
        });
        placed.collect()
    }
}

impl AssetImporter<'_> {
    pub(super) fn region<'d>(&mut self, owner: AssetValue<'d>) -> Read<AssetRegion<'d>> {
        owner.required("states")?;
        let states = owner.list("states")?;
        let name = |state: &AssetValue<'d>| state.required("name").and(state.text("name"));
        let wanted = states.iter().map(name).collect::<Read<Vec<_>>>()?;
        let states: Vec<_> = names::for_siblings(&wanted).into_iter().zip(states).collect();
        for ((name, state), wanted) in states.iter().zip(&wanted) {
            self.warnings.renamed(&state.required("name")?, "state", wanted, name);
        }
        // Of states with one name, ESEngine runs the last.
        Ok(AssetRegion { states, by_name: wanted.into_iter().zip(0..).collect() })
    }

    /// The name of the state that the member `key` refers to. If there is none, `instead` is reported.
    pub(super) fn state_named<'r>(
        &mut self,
        region: &'r AssetRegion<'_>,
        (owner, key): (AssetValue<'_>, &str),
        instead: &str,
    ) -> Read<Option<&'r str>> {
        let name = owner.text(key)?;
        let found = region.by_name.get(name).map(|&index| &*region.states[index].0);
        if found.is_none() {
            let difference = format!("there is no state {}", quote(name));
            self.warnings.add(&owner.get(key).unwrap_or(owner), &difference, instead);
        }
        Ok(found)
    }

    /// The `initialState`, unless that is the first.
    pub(super) fn initial(
        &mut self,
        region: &AssetRegion<'_>,
        owner: AssetValue<'_>,
        key: &str,
    ) -> Read<Json> {
        let Some((first, _)) = region.states.first() else { return Ok("".into()) };
        let initial = self.state_named(region, (owner, key), "it starts in the first")?;
        Ok(optional(initial.filter(|name| name != first)))
    }
}
