//! Driving listeners from `bevy_picking`.

use bevy_app::{App, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_picking::PickingSystems;
use bevy_picking::events::{Cancel, DragEnd, Enter, Leave, Pointer, Press, Release};
use bevy_picking::pointer::{PointerAction, PointerButton, PointerId, PointerInput};
use kinestate::__private::Inspect;
use kinestate::Pointer::{Down, Exit, Up};

use crate::bind::Bindings;
use crate::{Kind, StateMachine};

type Machines<'w, 's, K> =
    Query<'w, 's, (&'static mut StateMachine<K>, Option<&'static mut Bindings<K>>)>;

pub(crate) fn follow_the_pointer<K: Kind>(app: &mut App) {
    listen::<K, Enter>(app, |_| Some(kinestate::Pointer::Enter));
    listen::<K, Leave>(app, |_| Some(Exit));
    listen::<K, Press>(app, |press| (press.button == PointerButton::Primary).then_some(Down));
    // A press also ends away from the entity, or nothing would ever let go of it.
    listen::<K, Release>(app, |release| (release.button == PointerButton::Primary).then_some(Up));
    listen::<K, DragEnd>(app, |end| (end.button == PointerButton::Primary).then_some(Up));
    listen::<K, Cancel>(app, |_| Some(Up));
    app.add_message::<PointerInput>()
        .add_systems(PreUpdate, end_unreported_presses::<K>.after(PickingSystems::Hover));
}

fn listen<K: Kind, E: std::fmt::Debug + Clone + bevy_reflect::Reflect>(
    app: &mut App,
    meaning: fn(&E) -> Option<kinestate::Pointer>,
) {
    app.add_observer(move |event: On<Pointer<E>>, mut machines: Machines<'_, '_, K>| {
        let (Some(pointer), Ok((mut machine, bindings))) =
            (meaning(&event.event().event), machines.get_mut(event.entity))
        else {
            return;
        };
        let pressed_by = (pointer == Down).then_some(event.pointer_id);
        let was_pressed_by = bindings
            .filter(|_| matches!(pointer, Down | Up))
            .map(|mut bindings| std::mem::replace(&mut bindings.pressed_by, pressed_by));
        if pointer != Up || was_pressed_by != Some(None) {
            tell(&mut machine, pointer);
        }
    });
}

/// Bevy reports a release only to what was hovered a frame earlier, so it leaves out that of a quick tap.
fn end_unreported_presses<K: Kind>(
    mut inputs: MessageReader<'_, '_, PointerInput>,
    mut machines: Query<'_, '_, (&mut StateMachine<K>, &mut Bindings<K>)>,
) {
    let mut released = Vec::<PointerId>::new();
    for input in inputs.read() {
        match input.action {
            PointerAction::Release(PointerButton::Primary) => released.push(input.pointer_id),
            PointerAction::Press(PointerButton::Primary) => {
                released.retain(|&pointer| pointer != input.pointer_id);
            }
            _ => {}
        }
    }
    for pointer in released {
        for (mut machine, mut bindings) in &mut machines {
            if bindings.pressed_by == Some(pointer) {
                bindings.pressed_by = None;
                tell(&mut machine, Up);
            }
        }
    }
}

/// Leaves a machine without listeners unchanged.
fn tell<K: Kind>(machine: &mut Mut<'_, StateMachine<K>>, pointer: kinestate::Pointer) {
    let instance = machine.instance.as_ref();
    if !instance.is_some_and(|instance| instance.__parts().0.listeners.is_empty()) {
        machine.pointer(pointer);
    }
}
