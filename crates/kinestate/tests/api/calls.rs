//! Random calls, as data, so that several instances can be given the same ones.

use std::time::Duration;

use kinestate::{Chart, Held, Host, Instance, Pointer, PropertyId, Report, StateId};

use kinestate_random::{EVENTS, NUMBERS, Random, STANCES};

#[derive(Clone, Debug)]
pub(crate) enum CallKind {
    Start,
    Stop,
    Reset,
    Update(Duration),
    Send(&'static str, Vec<(&'static str, f32)>),
    Stance(&'static str),
    Request(StateId),
    Restart(StateId),
    Number(&'static str, f32),
    Fire(&'static str),
    Click,
    Hold(PropertyId, Held),
}

impl CallKind {
    /// A start, and then about 200 calls.
    pub(crate) fn script(random: &mut Random, chart: &Chart) -> Vec<Self> {
        let states: Vec<_> = chart.states().map(|state| state.id()).collect();
        let properties: Vec<_> = chart.properties().collect();
        let mut calls = vec![Self::Start];
        while calls.len() < 200 {
            if random.chance(2) {
                calls.push(random.pick(&[Self::Stop, Self::Reset]));
            }
            if random.chance(15) {
                calls.push(Self::Start);
            }
            if random.chance(10) && !properties.is_empty() {
                let property = random.pick(&properties);
                let held = match property.name() {
                    "Sprite.texture" => random.pick(&["a.png", "mine.png", "yours.png"]).into(),
                    "Sprite.flip" | "Hitbox/enabled" => random.chance(50).into(),
                    _ => random.number().into(),
                };
                calls.push(Self::Hold(property.id(), held));
            }
            calls.push(if random.chance(40) {
                Self::Update(random.delta())
            } else if random.chance(50) {
                let event = random.pick(&EVENTS);
                Self::Send(event, random.fields(chart, event))
            } else {
                let choices = [
                    Self::Request(random.pick(&states)),
                    Self::Restart(random.pick(&states)),
                    Self::Number(random.pick(&NUMBERS), random.number()),
                    Self::Fire(random.pick(&["tap", "jump"])),
                    Self::Click,
                    Self::Stance(random.pick(&STANCES)),
                ];
                random.pick(&choices)
            });
        }
        calls
    }

    pub(crate) fn make(&self, machine: &mut Instance, host: &mut impl Host) -> Option<Report> {
        match *self {
            Self::Start => return Some(machine.start(host)),
            Self::Update(delta) => return Some(machine.update(delta, host)),
            Self::Send(event, ref fields) => {
                return Some(machine.send_with(event, fields, host).unwrap());
            }
            Self::Stance(value) => machine.set_enum("stance", value).unwrap(),
            Self::Request(state) => return Some(machine.request(state, host).unwrap()),
            Self::Restart(state) => return Some(machine.restart(state, host).unwrap()),
            Self::Stop => machine.stop(host),
            Self::Reset => machine.reset(),
            Self::Number(input, number) => machine.set(input, number).unwrap(),
            Self::Fire(trigger) => machine.fire(trigger).unwrap(),
            Self::Click => machine.pointer(Pointer::Down),
            Self::Hold(property, ref held) => machine.hold(property, held.clone()).unwrap(),
        }
        None
    }
}
