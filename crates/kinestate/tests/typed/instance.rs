//! The generated instance: its size, its enums, and its being plain data.

use std::time::Duration;

use kinestate::{ErrorKind, Outcome, Value};

kinestate::machine! {
    Actor {
        inputs { moving: bool }
        Idle   { when moving => Walk;  on Strike => Attack; }
        Walk   { when !moving => Idle; on Strike => Attack; }
        Attack { after 400ms => Idle;  on Strike => Attack; }
        Hurt   { after 600ms => Idle; }
        _      { on Hit => Hurt; }
    }
}

kinestate::machine! {
    Pet {
        layer Activity {
            Idle      { on Greet => Attentive; after 10s => Curious; }
            Curious   { on Greet => Attentive; }
            Attentive { after 5s => Idle; }
        }
        layer Expression {
            Idle  { on Greet => Happy; }
            Happy { after 8s => Idle; }
        }
    }
}

kinestate::machine! {
    Lamp {
        inputs { start: bool, r#type: f32 = -1.5, flick: trigger(100ms) }
        Off { when flick && start => On over 200ms; }
        On  { properties { Light.power: 2, Sprite.texture: "lit.png" } }
    }
}

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[test]
fn an_actor_fits_24_bytes_and_a_pet_40() {
    assert!(size_of::<Actor>() <= 24, "{}", size_of::<Actor>());
    assert!(size_of::<Pet>() <= 40, "{}", size_of::<Pet>());
}

#[test]
fn constants_bound_the_transitions_of_a_round() {
    assert_eq!((Actor::MAX_ROWS_PER_ROUND, Pet::MAX_ROWS_PER_ROUND), (3, 3));
    assert_eq!(Pet::MAX_ROWS_PER_CALL, 48);
}

#[test]
fn a_copy_is_a_snapshot() {
    const NEW: Actor = Actor::new();
    let mut actor = NEW;
    actor.start(&mut ());
    actor.send(ActorEvent::Strike, &mut ());
    let mut copy = actor;
    actor.update(ms(400), &mut ());
    assert_ne!(actor, copy);
    copy.update(ms(400), &mut ());
    assert_eq!(actor, copy);
    assert_eq!(
        (actor.active(), actor.previous()),
        (Some(ActorState::Idle), Some(ActorState::Attack))
    );
    actor.reset();
    assert_eq!(actor, NEW);
}

#[test]
fn each_region_has_an_enum_of_its_own() {
    let mut pet = Pet::new();
    assert_eq!(pet.active::<PetActivity>(), None);
    pet.start(&mut ());
    assert_eq!(
        pet.active_states().collect::<Vec<_>>(),
        [PetState::ActivityIdle, PetState::ExpressionIdle]
    );
    pet.send(PetEvent::Greet, &mut ());
    pet.update(ms(5_000), &mut ());
    assert_eq!((pet.active(), pet.active()), (Some(PetActivity::Idle), Some(PetExpression::Happy)));
    assert_eq!(pet.request(PetExpression::Idle, &mut ()).outcome, Outcome::Taken);
    assert_eq!(
        (PetState::Happy.to_string(), format!("{pet:?}")),
        ("Expression/Happy".into(), "Pet [ActivityIdle, ExpressionIdle]".into())
    );
}

#[test]
fn inputs_have_typed_methods_that_hide_no_call() {
    let mut lamp = Lamp::new();
    assert_eq!((lamp.start_(), lamp.r#type()), (false, -1.5));
    assert!(lamp.set_type(f32::NAN).is_err());
    assert_eq!(lamp.r#type(), -1.5);
    lamp.start(&mut ());
    lamp.fire_flick();
    lamp.update(ms(50), &mut ());
    lamp.set_start(true);
    lamp.update(ms(50), &mut ());
    assert!(lamp.is_active(LampState::On) && !lamp.flick());
}

#[test]
fn properties_are_held_faded_and_reported() {
    let mut lamp = Lamp::new();
    lamp.hold(LampProperty::LightPower, 0.0).unwrap();
    lamp.hold(LampProperty::SpriteTexture, "dark.png").unwrap();
    assert_eq!(
        lamp.hold(LampProperty::LightPower, "dim").unwrap_err().kind(),
        ErrorKind::WrongType
    );
    lamp.start(&mut ());
    let unread = lamp;
    assert_eq!(
        lamp.changed().map(|(_, value)| value).collect::<Vec<_>>(),
        [Value::Number(0.0), Value::Text("dark.png")]
    );
    assert_eq!(lamp, unread, "reading is no change of state");
    lamp.set_start(true);
    lamp.fire_flick();
    lamp.update(ms(1), &mut ());
    assert_eq!(
        lamp.changed().collect::<Vec<_>>(),
        [(LampProperty::SpriteTexture, Value::Text("lit.png"))]
    );
    lamp.update(ms(50), &mut ());
    assert_eq!(
        lamp.changed().collect::<Vec<_>>(),
        [(LampProperty::LightPower, Value::Number(0.5))]
    );
}

#[test]
fn a_string_that_is_no_longer_held_makes_no_difference() {
    let (mut plain, mut used) = (Lamp::new(), Lamp::new());
    used.hold(LampProperty::SpriteTexture, "own.png").unwrap();
    assert_ne!(plain, used);
    plain.hold(LampProperty::SpriteTexture, "lit.png").unwrap();
    used.hold(LampProperty::SpriteTexture, "lit.png").unwrap();
    assert_eq!(std::collections::HashSet::from([plain, used]).len(), 1);
}
