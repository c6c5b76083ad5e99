//! States and inputs. These functions also take the `machine` of a context.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kinestate::{State, Value};
use kinestate_binding::{Error, Key, Kind, Reader, Writer};

use crate::arguments::{ListBuffer, kinestate_name, output, text};
use crate::instance::kinestate_instance;
use crate::names::Names;
use crate::status::{CallResult, guarded, kinestate_status};

unsafe fn read<T>(
    instance: kinestate_instance,
    (kind, name): (Kind, kinestate_name),
    value: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce(Reader<'_, '_>, Key<'_>, &Names) -> Result<T, Error>,
) -> kinestate_status {
    guarded(|| {
        output(value, || {
            // SAFETY: The caller of the exported function promises text.
            instance.read(|it, names| Ok(work(it, unsafe { names.key(kind, name) }?, names)?))
        })
    })
}

unsafe fn write(
    instance: kinestate_instance,
    input: kinestate_name,
    work: impl FnOnce(Writer<'_, '_>, Key<'_>) -> CallResult,
) -> kinestate_status {
    // SAFETY: The caller of the exported function promises text.
    guarded(|| instance.write(|it, names| work(it, unsafe { names.key(Kind::Input, input) }?)))
}

unsafe fn list(
    instance: kinestate_instance,
    (states, capacity): (*mut kinestate_name, usize),
    count: Option<&mut MaybeUninit<usize>>,
    work: impl FnOnce(Reader<'_, '_>, &mut dyn FnMut(State<'_>)),
) -> kinestate_status {
    let fill = |it: Reader<'_, '_>, names: &Names| {
        // SAFETY: The caller of the exported function promises that much room.
        let mut buffer = unsafe { ListBuffer::new(states, capacity) }?;
        work(it, &mut |state| buffer.push(names.at(Kind::State, state.index())));
        Ok(buffer.count)
    };
    guarded(|| output(count, || instance.read(fill)))
}

/// Sets a number. NaN and the infinities are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_set_number(
    instance: kinestate_instance,
    input: kinestate_name,
    value: f32,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { write(instance, input, |it, input| Ok(it.set(input, value.into())?)) }
}

/// Sets a bool. On a trigger, true fires it and false drops it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_set_bool(
    instance: kinestate_instance,
    input: kinestate_name,
    value: bool,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { write(instance, input, |it, input| Ok(it.set(input, value.into())?)) }
}

/// Sets an enum to the value with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_set_enum(
    instance: kinestate_instance,
    input: kinestate_name,
    value: *const c_char,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { write(instance, input, |it, input| Ok(it.set(input, Value::Text(text(value)?))?)) }
}

/// Fires a trigger. It is true up to and including the next update's pass, or until it is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_fire(
    instance: kinestate_instance,
    input: kinestate_name,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { write(instance, input, |it, input| Ok(it.fire(input)?)) }
}

/// The value of a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_get_number(
    instance: kinestate_instance,
    input: kinestate_name,
    value: Option<&mut MaybeUninit<f32>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { read(instance, (Kind::Input, input), value, |it, input, _| it.number(input)) }
}

/// The value of a bool or a trigger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_get_bool(
    instance: kinestate_instance,
    input: kinestate_name,
    value: Option<&mut MaybeUninit<bool>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { read(instance, (Kind::Input, input), value, |it, input, _| it.bool(input)) }
}

/// The name of the value that an enum has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_get_enum(
    instance: kinestate_instance,
    input: kinestate_name,
    value: Option<&mut MaybeUninit<kinestate_name>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe {
        read(instance, (Kind::Input, input), value, |it, input, names| {
            Ok(names.of(it.get_enum(input)?))
        })
    }
}

/// Whether a state is active. A suspended one is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_is_active(
    instance: kinestate_instance,
    state: kinestate_name,
    is_active: Option<&mut MaybeUninit<bool>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { read(instance, (Kind::State, state), is_active, |it, state, _| it.is_active(state)) }
}

/// The time in a state. It is -1 if that is neither active nor suspended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_time_in(
    instance: kinestate_instance,
    state: kinestate_name,
    time: Option<&mut MaybeUninit<f64>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe {
        read(instance, (Kind::State, state), time, |it, state, _| {
            Ok(it.time_in(state)?.unwrap_or(-1.0))
        })
    }
}

/// How far into its timeline a state is. It is -1 if it has none, or is neither active nor suspended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_play_position(
    instance: kinestate_instance,
    state: kinestate_name,
    position: Option<&mut MaybeUninit<f64>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe {
        read(instance, (Kind::State, state), position, |it, state, _| {
            Ok(it.play_position(state)?.unwrap_or(-1.0))
        })
    }
}

/// How long the `cooldown` of a state will still keep transitions out of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_cooldown_left(
    instance: kinestate_instance,
    state: kinestate_name,
    left: Option<&mut MaybeUninit<f64>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { read(instance, (Kind::State, state), left, |it, state, _| it.cooldown_left(state)) }
}

/// The active state of a region. It is null if that has finished, or its owner is not active.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_active(
    instance: kinestate_instance,
    region: kinestate_name,
    state: Option<&mut MaybeUninit<kinestate_name>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe {
        read(instance, (Kind::Region, region), state, |it, region, names| {
            Ok(names.at_or_null(Kind::State, it.active(region)?.map(State::index)))
        })
    }
}

/// The state that a region left last, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_previous(
    instance: kinestate_instance,
    region: kinestate_name,
    state: Option<&mut MaybeUninit<kinestate_name>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe {
        read(instance, (Kind::Region, region), state, |it, region, names| {
            Ok(names.at_or_null(Kind::State, it.previous(region)?.map(State::index)))
        })
    }
}

/// The active states in entry order. `count` is how many there are, even if fewer fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_active_states(
    instance: kinestate_instance,
    states: *mut kinestate_name,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { list(instance, (states, capacity), count, |it, each| it.active_states(each)) }
}

/// The suspended states, bottom first. `count` is how many there are, even if fewer fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_suspended_states(
    instance: kinestate_instance,
    states: *mut kinestate_name,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    unsafe { list(instance, (states, capacity), count, |it, each| it.suspended_states(each)) }
}

/// How many chains have overflowed, up to 255.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_overflows(
    instance: kinestate_instance,
    count: Option<&mut MaybeUninit<u8>>,
) -> kinestate_status {
    guarded(|| output(count, || instance.read(|it, _| Ok(it.overflows()))))
}

/// Whether it has been started, and not stopped or reset since.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_is_running(
    instance: kinestate_instance,
    is_running: Option<&mut MaybeUninit<bool>>,
) -> kinestate_status {
    guarded(|| output(is_running, || instance.with(|it| Ok(it.machine.instance().is_running()))))
}

/// Whether it is running, and every layer has taken `__exit__`.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_is_finished(
    instance: kinestate_instance,
    is_finished: Option<&mut MaybeUninit<bool>>,
) -> kinestate_status {
    guarded(|| output(is_finished, || instance.with(|it| Ok(it.machine.instance().is_finished()))))
}
