//! What only a hook can do.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kinestate::Queued;
use kinestate_binding::{Call, Kind, LentContext};

use crate::arguments::{kinestate_name, optional_output, output, text};
use crate::calls::{kinestate_field, with_fields};
use crate::host::kinestate_context;
use crate::status::{CallResult, guarded, kinestate_status};

/// What became of a call that a hook asked for. A pointer to one may always be null.
#[repr(C)]
pub enum kinestate_queued {
    /// It runs as a round of its own when the current one has ended.
    KinestateWaiting,
    /// The state is active already.
    KinestateAlreadyActive,
    /// The chain is full.
    KinestateTurnedAway,
}

/// The round that a hook is called in. Each is null if the round has none.
#[repr(C)]
pub struct kinestate_round {
    event: kinestate_name,
    /// The outermost state that the current transition exits or suspends.
    source: kinestate_name,
    /// The state that it targets or resumes.
    target: kinestate_name,
}

fn queue(
    context: &mut LentContext<'_, '_>,
    call: Call<'_>,
    output: Option<&mut MaybeUninit<kinestate_queued>>,
) -> CallResult {
    let queued = match context.queue(call)? {
        Queued::Unchanged => kinestate_queued::KinestateAlreadyActive,
        Queued::TurnedAway => kinestate_queued::KinestateTurnedAway,
        _ => kinestate_queued::KinestateWaiting,
    };
    optional_output(output, queued);
    Ok(())
}

/// The event, source and target of the current round.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_context_round(
    context: kinestate_context,
    round: Option<&mut MaybeUninit<kinestate_round>>,
) -> kinestate_status {
    let read = || {
        context.machine.with_context(|context, names| {
            let (context, event) = (context.get(), context.get().event().map(|it| it.index()));
            let [source, target] = [context.source(), context.target()]
                .map(|state| names.at_or_null(Kind::State, state.map(|it| it.index())));
            Ok(kinestate_round { event: names.at_or_null(Kind::Event, event), source, target })
        })
    };
    guarded(|| output(round, read))
}

/// A field of the current round's event. It is NaN if there is none with that name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_context_field(
    context: kinestate_context,
    name: *const c_char,
    value: Option<&mut MaybeUninit<f32>>,
) -> kinestate_status {
    let read = || {
        context.machine.with_context(|context, _| {
            // SAFETY: As for this function.
            Ok(context.get().field(unsafe { text(name) }?).unwrap_or(f32::NAN))
        })
    };
    guarded(|| output(value, read))
}

/// Queues an event, with `count` fields. Those may be null if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_context_send(
    context: kinestate_context,
    event: kinestate_name,
    fields: *const kinestate_field,
    count: usize,
    queued: Option<&mut MaybeUninit<kinestate_queued>>,
) -> kinestate_status {
    guarded(|| {
        // SAFETY: As for this function.
        context.machine.with_context(|context, names| unsafe {
            with_fields(fields, count, |fields| {
                queue(context, Call::Send(names.key(Kind::Event, event)?, fields), queued)
            })
        })
    })
}

/// Queues a move to a state. It replaces any that waits for a state of the same region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_context_request(
    context: kinestate_context,
    state: kinestate_name,
    queued: Option<&mut MaybeUninit<kinestate_queued>>,
) -> kinestate_status {
    guarded(|| {
        context.machine.with_context(|context, names| {
            // SAFETY: As for this function.
            queue(context, Call::Request(unsafe { names.key(Kind::State, state) }?), queued)
        })
    })
}

/// Queues an exit and entry of a state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_context_restart(
    context: kinestate_context,
    state: kinestate_name,
    queued: Option<&mut MaybeUninit<kinestate_queued>>,
) -> kinestate_status {
    guarded(|| {
        context.machine.with_context(|context, names| {
            // SAFETY: As for this function.
            queue(context, Call::Restart(unsafe { names.key(Kind::State, state) }?), queued)
        })
    })
}
