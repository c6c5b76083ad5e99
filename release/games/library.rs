//! A player finds a key on the third try, and saves halfway through the gate.

use std::time::Duration;

use kinestate::{Chart, Instance, Outcome, Save, Value};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let chart = Chart::load("machines/gate.fsm.json")?;
    let mut gate = Instance::new(&chart);
    gate.start(&mut ());

    let mut tries = 1.0;
    while gate.send("PUSH", &mut ())?.outcome == Outcome::ConditionDenied {
        tries += 1.0;
        gate.set("keys", tries / 3.0)?;
    }
    gate.update(Duration::from_millis(250), &mut ());

    let mut next_day = Instance::new(&chart);
    Save::of(&gate).to_string().parse::<Save>()?.restore(&mut next_day);
    assert_eq!((tries, next_day.value("Transform.position.y")?), (3.0, Some(Value::Number(50.0))));
    Ok(())
}
