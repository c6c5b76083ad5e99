//! Properties and clips.

use std::collections::HashMap;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::Arc;

use kinestate::Value;
use kinestate_binding::Kind;

use crate::arguments::{ListBuffer, c_string, kinestate_name, output, text};
use crate::instance::{Running, kinestate_instance};
use crate::names::Names;
use crate::status::{guarded, kinestate_status};

/// How many strings of its own an instance keeps before it forgets those that it no longer holds.
const MAX_OWN_TEXTS: usize = 256;

/// Which field of a `kinestate_value` counts.
#[repr(C)]
pub enum kinestate_value_type {
    /// Nothing has given the property a value.
    KinestateNone,
    KinestateNumber,
    KinestateBool,
    KinestateText,
}

/// The value of a property.
#[repr(C)]
pub struct kinestate_value {
    value_type: kinestate_value_type,
    number: f32,
    flag: bool,
    /// One that the game has held lasts until it holds another. Any other lasts as a name does.
    text: *const c_char,
}

/// A property whose value has changed.
#[repr(C)]
pub struct kinestate_change {
    property: kinestate_name,
    /// Among the chart's properties, from 0.
    index: usize,
    value: kinestate_value,
}

/// A timeline that has weight.
#[repr(C)]
pub struct kinestate_clip {
    name: kinestate_name,
    /// The play position within the timeline itself.
    position: f64,
    /// It leaves out the weight of its layer.
    weight: f32,
    state: kinestate_name,
    layer: kinestate_name,
}

fn to_c(
    value: Option<Value<'_>>,
    names: &Names,
    own: &mut HashMap<Arc<str>, CString>,
) -> kinestate_value {
    use kinestate_value_type::*;
    let blank = kinestate_value {
        value_type: KinestateNone,
        number: 0.0,
        flag: false,
        text: std::ptr::null(),
    };
    match value {
        Some(Value::Number(number)) => {
            kinestate_value { value_type: KinestateNumber, number, ..blank }
        }
        Some(Value::Bool(flag)) => kinestate_value { value_type: KinestateBool, flag, ..blank },
        Some(Value::Text(text)) => {
            let known = Some(names.of(text).0)
                .filter(|it| !it.is_null())
                .or_else(|| Some(own.get(text)?.as_ptr()));
            let text =
                known.unwrap_or_else(|| own.entry(text.into()).or_insert(c_string(text)).as_ptr());
            kinestate_value { value_type: KinestateText, text, ..blank }
        }
        _ => blank,
    }
}

/// The value that a property shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_get_value(
    instance: kinestate_instance,
    property: kinestate_name,
    value: Option<&mut MaybeUninit<kinestate_value>>,
) -> kinestate_status {
    let read = |Running { machine, names, own_texts }: &mut Running| {
        // SAFETY: As for this function.
        Ok(to_c(machine.value(unsafe { names.key(Kind::Property, property) }?)?, names, own_texts))
    };
    guarded(|| output(value, || instance.with(read)))
}

/// The properties whose value differs from when this last gave them. At first, that is all known ones.
/// `count` is how many were written. Those that do not fit come with the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_changed(
    instance: kinestate_instance,
    changes: *mut kinestate_change,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> kinestate_status {
    let fill = |Running { machine, names, own_texts }: &mut Running| {
        // SAFETY: As for this function.
        let mut buffer = unsafe { ListBuffer::new(changes, capacity) }?;
        for (property, value) in machine.instance_mut().changed().take(capacity) {
            let (index, value) = (property.index(), to_c(Some(value), names, own_texts));
            buffer.push(kinestate_change {
                property: names.at(Kind::Property, index),
                index,
                value,
            });
        }
        Ok(buffer.count)
    };
    guarded(|| output(count, || instance.with(fill)))
}

/// Supplies a property's number for while no state sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_hold_number(
    instance: kinestate_instance,
    property: kinestate_name,
    value: f32,
) -> kinestate_status {
    guarded(|| {
        instance.with(|it| {
            // SAFETY: As for this function.
            Ok(it.machine.hold(unsafe { it.names.key(Kind::Property, property) }?, value.into())?)
        })
    })
}

/// Supplies a property's bool for while no state sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_hold_bool(
    instance: kinestate_instance,
    property: kinestate_name,
    value: bool,
) -> kinestate_status {
    guarded(|| {
        instance.with(|it| {
            // SAFETY: As for this function.
            Ok(it.machine.hold(unsafe { it.names.key(Kind::Property, property) }?, value.into())?)
        })
    })
}

/// Supplies a property's text for while no state sets it. Text that is new to the instance is copied, which allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_hold_text(
    instance: kinestate_instance,
    property: kinestate_name,
    value: *const c_char,
) -> kinestate_status {
    let hold = |Running { machine, names, own_texts }: &mut Running| {
        // SAFETY: As for this function.
        let (property, value) = unsafe { (names.key(Kind::Property, property)?, text(value)?) };
        let shared = own_texts
            .get_key_value(value)
            .map_or_else(|| value.into(), |(shared, _)| shared.clone());
        machine.hold_shared(property, shared.clone().into())?;
        if own_texts.len() >= MAX_OWN_TEXTS {
            own_texts.retain(|text, _| Arc::strong_count(text) > 1);
        }
        own_texts.entry(shared).or_insert_with_key(|text| c_string(text));
        Ok(())
    };
    guarded(|| instance.with(hold))
}

/// Every timeline that has weight, for a game that poses a skeleton. `count` is how many there are, even if fewer fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_clips(
    instance: kinestate_instance,
    clips: *mut kinestate_clip,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> kinestate_status {
    let fill = |Running { machine, names, .. }: &mut Running| {
        // SAFETY: As for this function.
        let mut buffer = unsafe { ListBuffer::new(clips, capacity) }?;
        for clip in machine.instance().clips() {
            buffer.push(kinestate_clip {
                name: names.of(clip.name()),
                position: clip.position().as_secs_f64(),
                weight: clip.weight(),
                state: names.at(Kind::State, clip.state().index()),
                layer: names.at(Kind::Region, clip.layer().index()),
            });
        }
        Ok(buffer.count)
    };
    guarded(|| output(count, || instance.with(fill)))
}

/// The `weight` of a cross-fading layer now. It is 1 for any other region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_layer_weight(
    instance: kinestate_instance,
    layer: kinestate_name,
    weight: Option<&mut MaybeUninit<f32>>,
) -> kinestate_status {
    let read = |it: &mut Running| {
        // SAFETY: As for this function.
        Ok(it.machine.layer_weight(unsafe { it.names.key(Kind::Region, layer) }?)?)
    };
    guarded(|| output(weight, || instance.with(read)))
}
