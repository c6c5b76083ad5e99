//! Copies an instance into a save, with names in place of ids.

use kinestate_compiler::words::EASINGS;
use kinestate_core::tables::{self, Id, InputId, Lists, PropertyId, RegionId, StateId, Tables};
use kinestate_core::{Kept, Machine, Reading};

use super::contents::{
    SavedFade, SavedInput, SavedInstance, SavedProperty, SavedRegion, SavedState, SavedTrigger,
    SavedValue,
};
use crate::held;
use crate::inspect::{Names, Table};

/// `text` gives the instance's held strings that the chart lacks.
pub(super) fn capture<'t, L: Lists>(
    tables: &'t Tables<L>,
    names: &dyn Names,
    store: &[u8],
    text: &dyn Fn(usize) -> &'t str,
) -> SavedInstance {
    let machine = Machine::new(tables, store);
    let name = |table, index| names.name(table, index).to_owned();
    let path = |state: StateId| name(Table::States, state.index());

    let region = |id: RegionId| {
        let occupant = |each: kinestate_core::Occupant| SavedState {
            state: path(each.state),
            micros: each.time,
            phase: each.phase,
        };
        let mut suspended: Vec<_> = machine.occupants(id).map(occupant).collect();
        let active = machine.active(id).and_then(|_| suspended.pop());
        let (previous, history) = (machine.previous(id).map(path), machine.history(id).map(path));
        let owner = tables.region(id).owner;
        let owner_is_live =
            owner.map_or(machine.is_running(), |owner| machine.time_in(owner).is_some());
        (owner_is_live || previous.is_some() || history.is_some()).then(|| {
            (
                name(Table::Regions, id.index()),
                SavedRegion { owner: owner.map(path), suspended, active, previous, history },
            )
        })
    };

    let input = |id: InputId| {
        let value = match machine.reading(id) {
            Reading::Bool(flag) => SavedInput::Bool(flag),
            Reading::Number(number) => SavedInput::Number(number),
            Reading::Trigger(None) => SavedInput::Idle,
            Reading::Trigger(Some(fired)) => {
                SavedInput::Fired(SavedTrigger { micros: fired.age, had_pass: fired.had_pass })
            }
        };
        (name(Table::Inputs, id.index()), value)
    };

    let property = |id: PropertyId| {
        let Kept { held, origin, fade } = machine.kept(id);
        let scalar = |value| SavedValue::from(held::value(tables, text, value));
        let held = held.filter(|_| !tables.animation.properties[id.index()].activation).map(scalar);
        let (frozen, fade) = match (origin, fade) {
            (Some(tables::Value::Number(from)), Some((fade, micros))) => {
                let tables::Fade { duration, easing } = tables.animation.fades[fade.index()];
                (
                    None,
                    Some(SavedFade {
                        from,
                        micros,
                        duration_micros: duration,
                        easing: EASINGS.word(easing).into(),
                    }),
                )
            }
            _ => (origin.map(scalar), None),
        };
        (held.is_some() || origin.is_some())
            .then(|| (name(Table::Properties, id.index()), SavedProperty { held, frozen, fade }))
    };

    SavedInstance {
        running: machine.is_running(),
        machine: names.machine().map(Into::into),
        overflows: machine.overflows(),
        regions: (0..tables.regions.len()).map(Id::new).filter_map(region).collect(),
        inputs: (0..tables.inputs.len()).map(Id::new).map(input).collect(),
        properties: (0..tables.animation.properties.len())
            .map(Id::new)
            .filter_map(property)
            .collect(),
        scenario: None,
    }
}
