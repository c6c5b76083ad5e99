//! The builder can write every key of the format.

use std::collections::BTreeSet;

use kinestate_compiler::keys::{ObjectKind, ValueType};

use super::*;
use crate::{BlendMode, Easing};

/// Keys that the builder has no use for. `when` can say all that `conditions` can.
const NOT_BUILT: [&str; 5] = [
    "machine.version",
    "transition.conditions",
    "condition.inputName",
    "condition.comparator",
    "condition.value",
];

/// Writes every key. The result is only written, so it need not compile.
fn everything() -> Machine {
    let second = Duration::from_secs(1);
    let transition = Transition::to("a")
        .event("E")
        .when("n > 0")
        .after_frames("n")
        .before_seconds("n")
        .chance(1.0)
        .carry()
        .sync()
        .exit_time(0.5)
        .action("do it")
        .duration(second)
        .easing(Easing::InQuad)
        .interrupt()
        .reenter(true)
        .deep_history()
        .push();
    let layer = || {
        Layer::new("L")
            .crossfade()
            .weight(1)
            .additive()
            .mask("m")
            .initial("a")
            .state(State::new("a"))
    };
    let state = State::blend_2d("a", "n", "n")
        .blend_mode(BlendMode::Nearest)
        .speed("n")
        .offset(0.5)
        .bind("y", "n")
        .entry(
            BlendEntry::position(0.0, 1.0)
                .speed(2.0)
                .blend_2d("n", "n")
                .blend_mode(BlendMode::Nearest)
                .entry(BlendEntry::position(0.0, 0.0)),
        )
        .transition(transition)
        .cooldown(second)
        .formerly("b")
        .include("b.fsm.json")
        .with("p", 1.0)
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
        .frame_rate(30.0)
        .param("p", 1.0)
        .include("b.fsm.json")
        .with("p", 1.0)
        .number("n", 1.0)
        .input_formerly("n", "m")
        .input_smoothing("n", second)
        .input_period("n", 360.0)
        .property_kind("x", PropertyKind::Step)
        .crossfade()
        .weight("n")
        .additive()
        .mask("m")
        .enum_input("e", &["a"], "a")
        .event_with_fields("F", &["x"])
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
        Json::List(_) if matches!(of, ValueType::Point) => {}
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
