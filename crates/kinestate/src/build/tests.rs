//! The builder can write every key of the format.

use std::collections::BTreeSet;

use kinestate_compiler::keys::{ObjectKind, ValueType};

use super::*;
use crate::Easing;

/// Keys that the builder has no use for. `when` can say all that `conditions` can.
const NOT_BUILT: [&str; 5] = [
    "machine.version",
    "transition.conditions",
    "condition.inputName",
    "condition.comparator",
    "condition.value",
];

/// Calls every method. The result is only written, so it need not compile.
fn everything() -> Machine {
    let second = Duration::from_secs(1);
    let transition = Transition::to("a")
        .event("E")
        .when("n > 0")
        .after(second)
        .before(second)
        .exit_time(0.5)
        .action("do it")
        .duration(second)
        .easing(Easing::InQuad)
        .interrupt()
        .reenter(true)
        .deep_history()
        .push();
    let layer = || Layer::new("L").initial("a").state(State::new("a"));
    let state = State::blend_1d("a", "n")
        .transition(transition)
        .on_enter("do it")
        .on_exit("do it")
        .property("x", 1.0)
        .timeline("a.estl")
        .looping()
        .entry(BlendEntry::threshold(0.0).property("x", 1.0).timeline("a.estl").looping())
        .entry(BlendEntry::mix_input("n"))
        .entry(BlendEntry::mix_value(1.0))
        .initial("a")
        .state(State::new("a"))
        .layer(layer());
    Machine::new()
        .name("m")
        .number("n", 1.0)
        .buffered_trigger("t", second)
        .event("E")
        .listener(Pointer::Down, "n", Write::Number(1.0))
        .property("x", 1.0)
        .initial("a")
        .state(state)
        .layer(layer())
}

/// Removes from `keys` each `object.key` that `json` has.
fn cross_off(json: &Json, of: ValueType, keys: &mut BTreeSet<String>) {
    match json {
        Json::List(items) => {
            for item in items {
                cross_off(item, of.element().unwrap(), keys);
            }
        }
        Json::Object(members) => {
            for (key, value) in members {
                if let Some(kind) = of.object() {
                    assert!(kind.key(key).is_some(), "{kind:?} has no key `{key}`");
                    keys.remove(&format!("{}.{key}", kind.spec().name));
                }
                if let Some(inner) = of.member(key) {
                    cross_off(value, inner, keys);
                }
            }
        }
        Json::Bare(_) | Json::String(_) => {}
    }
}

#[test]
fn every_key_has_a_method() {
    let specs = ObjectKind::all().into_iter().map(ObjectKind::spec);
    let mut missing = specs
        .flat_map(|spec| spec.keys.iter().map(move |key| format!("{}.{}", spec.name, key.name)))
        .collect();
    cross_off(&everything().0.into(), ValueType::Object(ObjectKind::Machine), &mut missing);
    assert_eq!(missing, NOT_BUILT.map(String::from).into());
}
