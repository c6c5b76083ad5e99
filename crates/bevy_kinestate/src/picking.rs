//! Driving listeners from `bevy_picking`.

use bevy_app::{App, PreUpdate};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_picking::PickingSystems;
use bevy_picking::events::{Cancel, DragEnd, Enter, Leave, Pointer, Press, Release};
use bevy_picking::pointer::{PointerAction, PointerButton, PointerId, PointerInput};
use kinestate::Pointer::{Down, Enter as Over, Exit, Up};

use crate::runtime::MachineRuntime;
use crate::{Kind, StateMachine};

type MachineData<K> = (&'static mut StateMachine<K>, &'static mut MachineRuntime<K>);
type Machines<'w, 's, K> = Query<'w, 's, MachineData<K>, Allow<Disabled>>;

/// The exit comes first, so that a button does not take the release for a click.
const CANCELLED: &[kinestate::Pointer] = &[Exit, Up];

pub(crate) fn add<K: Kind>(app: &mut App) {
    fn primary(button: PointerButton, events: &[kinestate::Pointer]) -> &[kinestate::Pointer] {
        if button == PointerButton::Primary { events } else { &[] }
    }
    observe::<K, Enter>(app, |_| &[Over]);
    observe::<K, Leave>(app, |_| &[Exit]);
    observe::<K, Press>(app, |press| primary(press.button, &[Down]));
    observe::<K, Release>(app, |release| primary(release.button, &[Up]));
    observe::<K, DragEnd>(app, |end| primary(end.button, &[Up]));
    observe::<K, Cancel>(app, |_| CANCELLED);
    app.add_observer(forget_removed_pointer::<K>)
        .add_message::<PointerInput>()
        .add_systems(PreUpdate, end_unreported_input::<K>.after(PickingSystems::Hover));
}

fn observe<K: Kind, E: std::fmt::Debug + Clone + bevy_reflect::Reflect>(
    app: &mut App,
    translate: fn(&E) -> &'static [kinestate::Pointer],
) {
    app.add_observer(move |event: On<Pointer<E>>, mut machines: Machines<'_, '_, K>| {
        if let Ok(machine) = machines.get_mut(event.entity) {
            forward(machine, event.pointer_id, translate(&event.event().event));
        }
    });
}

/// Reads the raw input for what Bevy tells no entity: the release of a quick tap, a lifted finger
/// leaving, and a cancelled touch.
fn end_unreported_input<K: Kind>(
    mut inputs: MessageReader<'_, '_, PointerInput>,
    mut machines: Machines<'_, '_, K>,
) {
    let mut ended = Vec::<(PointerId, &[_])>::new();
    for &PointerInput { pointer_id, action, .. } in inputs.read() {
        match action {
            PointerAction::Release(PointerButton::Primary) => {
                ended.push((pointer_id, if pointer_id.is_touch() { &[Up, Exit] } else { &[Up] }));
            }
            PointerAction::Cancel => ended.push((pointer_id, CANCELLED)),
            PointerAction::Press(PointerButton::Primary) => {
                ended.retain(|&(other, _)| other != pointer_id);
            }
            _ => {}
        }
    }
    for (pointer, events) in ended {
        for machine in &mut machines {
            forward(machine, pointer, events);
        }
    }
}

/// Bevy sends no `Leave` for a pointer that has been despawned.
fn forget_removed_pointer<K: Kind>(
    removed: On<Remove, PointerId>,
    pointers: Query<'_, '_, &PointerId>,
    mut machines: Machines<'_, '_, K>,
) {
    let Ok(&pointer) = pointers.get(removed.entity) else { return };
    for machine in &mut machines {
        forward(machine, pointer, CANCELLED);
    }
}

fn forward<K: Kind>(
    (mut machine, mut runtime): (Mut<'_, StateMachine<K>>, Mut<'_, MachineRuntime<K>>),
    pointer: PointerId,
    events: &[kinestate::Pointer],
) {
    for &event in events {
        // A machine without listeners is left alone, so that it does not count as changed.
        if runtime.pointers.record(pointer, event)
            && machine.machine_view().is_none_or(|view| view.chart().has_listeners())
        {
            machine.pointer(event);
        }
    }
}
