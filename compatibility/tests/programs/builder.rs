//! Building a machine at run time.

use kinestate::build::{BlendEntry, Layer, Machine, State, Transition, Write};
use kinestate::{Easing, Error, Instance, Pointer, Value};

use crate::{formats, ms, names};

fn body() -> Layer {
    let timeline = formats("machine-1/walk-1.0.estl").display().to_string();
    let stride = State::blend_1d("stride", "speed")
        .entry(BlendEntry::threshold(0.0).property("Leg.angle", 0.0))
        .entry(BlendEntry::threshold(1.0).timeline(&timeline).looping())
        .transition(Transition::to("jump").when("jump").after(ms(10)).before(ms(900)));
    let jump = State::new("jump")
        .timeline(&timeline)
        .looping()
        .property("Body.airborne", true)
        .on_enter("fire thud")
        .on_exit("do land")
        .transition(
            Transition::to("stride").exit_time(0.5).duration(ms(100)).easing(Easing::OutQuad),
        );
    let heal = Transition::stay().event("HEAL").action("add speed 1").interrupt();
    Layer::new("Body").state(jump).state(stride).initial("stride").any(heal)
}

fn flow() -> Layer {
    let page = State::new("page").transition(Transition::exit().event("QUIT"));
    let menu = State::new("menu")
        .layer(Layer::new("Pages").state(page))
        .transition(Transition::pop().done());
    let play = State::blend_direct("play")
        .entry(BlendEntry::mix_value(0.5).property("Light.power", 2.0))
        .entry(BlendEntry::mix_input("speed").property("Light.range", 4.0))
        .state(State::new("calm"))
        .initial("calm")
        .any(Transition::to("calm").event("HEAL").reenter(false).shallow_history())
        .transition(Transition::to("menu").event("PAUSE").push().deep_history());
    Layer::new("Flow").state(play).state(menu)
}

#[test]
fn a_built_machine_runs() -> Result<(), Error> {
    let machine = Machine::new()
        .name("built")
        .bool("hovered", false)
        .number("speed", 0.0)
        .trigger("thud")
        .buffered_trigger("jump", ms(100))
        .event("HEAL")
        .event("PAUSE")
        .event("QUIT")
        .listener(Pointer::Enter, "hovered", Write::Toggle)
        .listener(Pointer::Down, "jump", Write::Bool(true))
        .listener(Pointer::Up, "speed", Write::Number(0.5))
        .property("Label.text", "built")
        .layer(body())
        .layer(flow());
    assert!(machine.to_json().contains("blendDirect"));

    let mut built = Instance::new(&machine.build().unwrap());
    built.start(&mut ());
    [Pointer::Enter, Pointer::Down, Pointer::Up]
        .into_iter()
        .for_each(|pointer| built.pointer(pointer));
    built.update(ms(20), &mut ());
    built.send("PAUSE", &mut ())?;
    built.send("QUIT", &mut ())?;
    assert_eq!(names(built.active_states()), ["Body/jump", "Flow/play", "Flow/play/calm"]);
    assert_eq!(built.value("Light.range")?, Some(Value::Number(2.0)));
    Ok(())
}

#[test]
fn the_root_can_be_a_region() {
    let machine = Machine::default().state(State::new("a")).state(State::new("b")).initial("b");
    let mut built = Instance::new(&machine.any(Transition::to("a").event("GO")).build().unwrap());
    built.start(&mut ());
    built.send("GO", &mut ()).unwrap();
    assert_eq!(built.previous("").unwrap().unwrap(), "b");
}

#[test]
fn every_when_must_hold() {
    let leave = Transition::to("b").when("false").when("false || true");
    let machine = Machine::new().state(State::new("a").transition(leave)).state(State::new("b"));
    let mut built = Instance::new(&machine.build().unwrap());
    built.start(&mut ());
    built.update(ms(1), &mut ());
    assert_eq!(built.is_active("a"), Ok(true));
}

#[test]
fn every_easing_goes_from_0_to_1() {
    use Easing::*;
    for easing in [
        Linear,
        InQuad,
        OutQuad,
        InOutQuad,
        InCubic,
        OutCubic,
        InOutCubic,
        InBack,
        OutBack,
        InOutBack,
        InElastic,
        OutElastic,
        InOutElastic,
        OutBounce,
    ] {
        assert!(easing.at(0.0).abs() < 1e-6 && (easing.at(1.0) - 1.0).abs() < 1e-6, "{easing:?}");
    }
    assert_eq!(Easing::default(), Linear);
}
