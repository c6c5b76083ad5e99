//! The calls that make rounds, and asking why.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kinestate::Outcome;
use kinestate_binding::{Call, Error, Fields, Key, Kind, Machine, POINTERS, report};

use crate::arguments::{
    array, kinestate_name, optional_output, optional_text, output, owned_text, text,
};
use crate::host::{CHost, kinestate_host};
use crate::instance::{Running, kinestate_instance};
use crate::names::Names;
use crate::status::{CallResult, guarded, kinestate_status};

/// What a call did. A machine that does not move is no failure.
#[repr(C)]
pub enum kinestate_outcome {
    /// A transition was taken.
    KinestateTaken,
    /// Some transition on the event was asked, and none was enabled.
    KinestateConditionDenied,
    /// No active state has a transition on the event.
    KinestateNotInTable,
    /// There was nothing to do.
    KinestateUnchanged,
    /// The instance is not running or, for a start, is.
    KinestateRefused,
}

/// What came of a call. A pointer to one may always be null.
#[repr(C)]
pub struct kinestate_report {
    outcome: kinestate_outcome,
    /// Whether hooks and actions asked for more than a chain holds.
    overflowed: bool,
}

/// The value of one field of an event.
#[repr(C)]
pub struct kinestate_field {
    /// With null for every name, the values are in the order in which the event declares its fields.
    name: *const c_char,
    value: f32,
}

/// What the pointer did.
#[repr(C)]
#[expect(dead_code, reason = "C passes it as a number, which is then checked")]
pub enum kinestate_pointer_event {
    KinestatePointerEnter,
    KinestatePointerExit,
    KinestatePointerDown,
    KinestatePointerUp,
}

pub(crate) unsafe fn with_fields<R>(
    fields: *const kinestate_field,
    count: usize,
    send: impl FnOnce(Fields<'_>) -> CallResult<R>,
) -> CallResult<R> {
    // SAFETY: The caller of the exported function promises that many.
    let given = unsafe { array(fields, count) }?;
    let (mut named, mut values) = ([("", 0.0); 4], [0.0; 4]);
    let is_in_order = given.iter().all(|field| field.name.is_null());
    if count > values.len() {
        return Err(Error::TooManyFields.into());
    }
    for (index, field) in given.iter().enumerate() {
        // SAFETY: The caller of the exported function promises text.
        let name = if is_in_order { "" } else { unsafe { text(field.name) }? };
        (named[index], values[index]) = ((name, field.value), field.value);
    }
    send(if is_in_order {
        Fields::InOrder(&values[..count])
    } else {
        Fields::Named(&named[..count])
    })
}

unsafe fn make(
    (machine, names): (&mut Machine, &Names),
    call: Call<'_>,
    host: *const kinestate_host,
    report: Option<&mut MaybeUninit<kinestate_report>>,
) -> CallResult {
    use kinestate_outcome::*;
    // SAFETY: The caller of the exported function promises a sound host.
    let made = machine.call(call, &mut unsafe { CHost::new(host, names) }, names)?;
    let outcome = match made.outcome {
        Outcome::Taken => KinestateTaken,
        Outcome::ConditionDenied => KinestateConditionDenied,
        Outcome::NotInTable => KinestateNotInTable,
        Outcome::Unchanged => KinestateUnchanged,
        _ => KinestateRefused,
    };
    optional_output(report, kinestate_report { outcome, overflowed: made.overflowed });
    Ok(())
}

fn on(
    instance: kinestate_instance,
    work: impl FnOnce(&mut Machine, &Names) -> CallResult,
) -> kinestate_status {
    guarded(|| instance.with(|Running { machine, names, .. }| work(machine, names)))
}

/// Enters the initial states.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_start(
    instance: kinestate_instance,
    host: *const kinestate_host,
    report: Option<&mut MaybeUninit<kinestate_report>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    on(instance, |machine, names| unsafe { make((machine, names), Call::Start, host, report) })
}

/// Lets `dt` seconds pass, reports cues, calls the `update` hooks, and makes one pass over the transitions.
/// A delta rounds up to a microsecond, so write 0.016 and not 0.016f, which is a little more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_update(
    instance: kinestate_instance,
    dt: f64,
    host: *const kinestate_host,
    report: Option<&mut MaybeUninit<kinestate_report>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    on(instance, |machine, names| unsafe { make((machine, names), Call::Update(dt), host, report) })
}

/// Makes one pass for an event, at once. An event that no transition takes is not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_send(
    instance: kinestate_instance,
    event: kinestate_name,
    host: *const kinestate_host,
    report: Option<&mut MaybeUninit<kinestate_report>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    on(instance, |machine, names| unsafe {
        make(
            (machine, names),
            Call::Send(names.key(Kind::Event, event)?, Fields::NONE),
            host,
            report,
        )
    })
}

/// As `kinestate_send`, with values for the event's fields. One that is left out is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_send_with(
    instance: kinestate_instance,
    event: kinestate_name,
    fields: *const kinestate_field,
    count: usize,
    host: *const kinestate_host,
    report: Option<&mut MaybeUninit<kinestate_report>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    on(instance, |machine, names| unsafe {
        with_fields(fields, count, |fields| {
            make((machine, names), Call::Send(names.key(Kind::Event, event)?, fields), host, report)
        })
    })
}

/// Goes to a state, whatever the transitions say, unless it is active already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_request(
    instance: kinestate_instance,
    state: kinestate_name,
    host: *const kinestate_host,
    report: Option<&mut MaybeUninit<kinestate_report>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    on(instance, |machine, names| unsafe {
        make((machine, names), Call::Request(names.key(Kind::State, state)?), host, report)
    })
}

/// Exits and enters an active state again, with its time back at zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_restart(
    instance: kinestate_instance,
    state: kinestate_name,
    host: *const kinestate_host,
    report: Option<&mut MaybeUninit<kinestate_report>>,
) -> kinestate_status {
    // SAFETY: As for this function.
    on(instance, |machine, names| unsafe {
        make((machine, names), Call::Restart(names.key(Kind::State, state)?), host, report)
    })
}

/// Exits every state, with hooks, and then resets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_stop(
    instance: kinestate_instance,
    host: *const kinestate_host,
) -> kinestate_status {
    on(instance, |machine, names| {
        // SAFETY: As for this function.
        machine.stop(&mut unsafe { CHost::new(host, names) }, names);
        Ok(())
    })
}

/// Tears down with no hooks: states, history, times and inputs are as new.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_reset(instance: kinestate_instance) -> kinestate_status {
    on(instance, |machine, _| {
        machine.instance_mut().reset();
        Ok(())
    })
}

/// Seeds the generator behind `chance` and `random`. A new instance has the seed 0.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_seed(instance: kinestate_instance, seed: u64) -> kinestate_status {
    on(instance, |machine, _| {
        machine.instance_mut().seed(seed);
        Ok(())
    })
}

/// Runs the machine's listeners for a `kinestate_pointer_event`. They only write inputs.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_pointer(instance: kinestate_instance, event: u32) -> kinestate_status {
    on(instance, |machine, _| {
        machine.instance_mut().pointer(POINTERS.get(event as usize).ok_or(Error::BadPointer)?.1);
        Ok(())
    })
}

/// Has the instance keep what `kinestate_why` needs, or not. Its calls allocate while it does.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_set_explains(
    instance: kinestate_instance,
    explains: bool,
) -> kinestate_status {
    on(instance, |machine, _| {
        machine.set_explains(explains);
        Ok(())
    })
}

/// Why each transition did or did not fire in the last call, as lines of text or as JSON. Unless `about`
/// is null, it tells of every transition from and to that state. Free it with `kinestate_text_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_why(
    instance: kinestate_instance,
    about: kinestate_name,
    as_json: bool,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> kinestate_status {
    on(instance, |machine, _| {
        output(text, || {
            // SAFETY: As for this function.
            let why = machine.why(unsafe { optional_text(about.0) }?.map(Key::Name))?;
            Ok(if as_json { owned_text(report::explanation(why)) } else { owned_text(why) })
        })
    })
}
