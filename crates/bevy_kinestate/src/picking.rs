//! Driving listeners from `bevy_picking`.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_picking::events::{Cancel, DragEnd, Enter, Leave, Pointer, Press, Release};
use bevy_picking::pointer::PointerButton;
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
        let is_deaf = machine
            .instance
            .as_ref()
            .is_some_and(|instance| instance.__parts().0.listeners.is_empty());
        let was_pressed = bindings
            .filter(|_| matches!(pointer, Down | Up))
            .map(|mut bindings| std::mem::replace(&mut bindings.pressed, pointer == Down));
        if !is_deaf && (pointer != Up || was_pressed != Some(false)) {
            machine.pointer(pointer);
        }
    });
}
