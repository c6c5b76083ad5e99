//! Driving a loaded instance, with a host.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use kinestate::{
    Action, Context, Cue, CueKind, Error, ErrorKind, Guard, Held, Host, InputId, InputValue,
    Instance, Key, Outcome, Pointer, Queued, Report, State, TriggerId, Value,
};

use crate::{knight, ms, names};

#[test]
fn inputs_go_by_name_or_by_id() -> Result<(), Error> {
    fn through<V: InputValue>(
        knight: &mut Instance,
        input: impl Key<InputId<V>> + Copy,
        value: V,
    ) -> Result<V, Error> {
        knight.set(input, value)?;
        knight.get(input)
    }
    let mut knight = knight();
    let (speed, pinned) = (knight.chart().number("speed")?, knight.chart().bool("pinned")?);
    let attack: TriggerId = knight.chart().trigger("attack")?;
    assert_eq!(through(&mut knight, speed, 2.0)?, 2.0);
    assert_eq!(through(&mut knight, &String::from("smile"), 0.25)?, 0.25);
    assert!(through(&mut knight, pinned, true)?);
    knight.fire(attack)?;
    assert!(knight.get::<bool>(attack)?);
    for pointer in [Pointer::Exit, Pointer::Enter, Pointer::Down, Pointer::Up] {
        knight.pointer(pointer);
    }
    assert_eq!((knight.get("hovered")?, knight.get(pinned)?), (true, false));

    let refusals = [knight.fire("sneeze"), knight.set("speed", true), knight.set(speed, f32::NAN)];
    assert_eq!(
        refusals.map(|refusal| refusal.unwrap_err().kind()),
        [ErrorKind::UnknownName, ErrorKind::WrongType, ErrorKind::NotFinite]
    );
    Ok(())
}

#[test]
fn calls_move_it_and_states_can_be_read() -> Result<(), Error> {
    let mut knight = knight();
    assert_eq!(knight.start(&mut ()).outcome, Outcome::Refused);
    knight.update(ms(100), &mut ());
    assert_eq!(knight.time_in("Body/move")?, Some(ms(100)));
    let Report { outcome, overflowed, .. } = knight.send("PAUSE", &mut ())?;
    assert_eq!((outcome, overflowed, knight.overflows()), (Outcome::Taken, false, 0));
    assert_eq!(names(knight.suspended_states()), ["Flow/play"]);

    assert_eq!(knight.request("Body/hurt", &mut ())?.outcome, Outcome::Taken);
    assert_eq!(knight.restart("Body/move", &mut ())?.outcome, Outcome::Unchanged);
    assert_eq!(knight.active("Body")?, knight.active_states().next());
    assert_eq!(knight.previous("Body")?.unwrap(), "Body/move");
    assert!(knight.is_active("Body/hurt")? && knight.is_running() && !knight.is_finished());

    let (mut twin, hasher) = (knight.clone(), RandomState::new());
    assert_eq!(hasher.hash_one(&twin), hasher.hash_one(&knight));
    knight.stop(&mut ());
    twin.reset();
    assert!(!knight.is_running() && !twin.is_running());
    Ok(())
}

#[test]
fn properties_are_read_and_held() -> Result<(), Error> {
    let mut knight = knight();
    assert!(
        Vec::from_iter(knight.changed())
            .into_iter()
            .any(|(property, value)| property == "Label.text" && value == Value::Text("ready"))
    );
    assert_eq!(knight.changed().count(), 0);
    assert_eq!(knight.value("Label.bold")?, Some(Value::Bool(false)));

    knight.hold("Sword.angle", 5.0)?;
    knight.hold("Label.bold", Held::from(true))?;
    knight.hold("Sprite.texture", "idle.png")?;
    knight.hold("Sprite.texture", Arc::<str>::from("rest.png"))?;
    assert_eq!(knight.value("Sword.angle")?, Some(Value::Number(5.0)));
    assert_eq!(knight.value("Sprite.texture")?.and_then(Value::as_text), Some("rest.png"));

    let values = [Value::from(1.5), Value::from(true), Value::from("a")];
    assert_eq!(names(values), ["1.5", "true", "a"]);
    assert_eq!((values[0].as_number(), values[1].as_bool()), (Some(1.5), Some(true)));
    Ok(())
}

#[derive(Default)]
struct Diary(Vec<String>);

impl Host for Diary {
    fn enter(&mut self, state: State<'_>, context: &mut Context<'_>) {
        assert_eq!(context.time_in(state), Ok(Some(Duration::ZERO)));
        assert_eq!(context.active(state.region()), Ok(Some(state)));
        self.0.push(format!("enter {state}"));
    }

    fn exit(&mut self, state: State<'_>, context: &mut Context<'_>) {
        assert!(context.active_states().any(|active| active == state));
        self.0.push(format!("exit {state}"));
    }

    fn suspend(&mut self, state: State<'_>, context: &mut Context<'_>) {
        assert_eq!(context.request("Face/lively"), Ok(Queued::Unchanged));
        self.0.push(format!("suspend {state}"));
    }

    fn resume(&mut self, state: State<'_>, context: &mut Context<'_>) {
        assert_eq!(context.suspended_states().count(), 0);
        assert_eq!(context.previous("Flow").unwrap().unwrap(), "Flow/menu");
        self.0.push(format!("resume {state}"));
    }

    fn update(&mut self, _: State<'_>, dt: Duration, context: &mut Context<'_>) {
        context.set("smile", dt.as_secs_f32()).unwrap();
    }

    fn guard(&mut self, guard: Guard<'_>, context: &Context<'_>) -> bool {
        guard == context.chart().guard("vulnerable").unwrap()
            && context.get("hit points") == Ok(3.0)
            && context.is_active("Body/move") == Ok(true)
            && context.overflows() == 0
    }

    fn action(&mut self, action: Action<'_>, context: &mut Context<'_>) {
        let (event, source, target) = (context.event(), context.source(), context.target());
        self.0.push(format!(
            "{action} on {}: {} to {}",
            event.unwrap(),
            source.unwrap(),
            target.unwrap()
        ));
        context.fire("attack").unwrap();
        assert_ne!(context.send("HEAL"), Ok(Queued::TurnedAway));
        assert_eq!(context.restart("Face/lively"), Ok(Queued::Waiting));
    }

    fn cue(&mut self, cue: Cue<'_>, state: State<'_>, _: &mut Context<'_>) {
        let Cue { name, child_path, time, kind, .. } = cue;
        let details = match kind {
            CueKind::Marker { .. } => format!("in {state}"),
            CueKind::CustomEvent { payload, .. } => payload.replace(' ', ""),
            CueKind::Audio { volume, .. } => format!("{child_path} {volume}"),
            CueKind::SpriteAnim { .. } => "sprite".into(),
            CueKind::Spine { duration, looping, speed, blend_in, .. } => {
                format!("{duration:?} {looping} {speed} {blend_in:?}")
            }
            _ => String::new(),
        };
        self.0.push(format!("{name} {time:?} {details}"));
    }
}

#[test]
fn a_host_hears_of_states_and_performs_actions() -> Result<(), Error> {
    let (mut knight, mut diary) = (knight(), Diary::default());
    let host: &mut dyn Host = &mut diary;
    for event in ["HIT", "PAUSE", "BACK"] {
        knight.send(event, host)?;
    }
    let expected = [
        "exit Body/move",
        "grunt on HIT: Body/move to Body/hurt",
        "enter Body/hurt",
        "exit Face/lively",
        "enter Face/lively",
        "suspend Flow/play",
    ];
    assert_eq!(diary.0[..6], expected);
    assert_eq!(diary.0.last().unwrap(), "resume Flow/play");
    Ok(())
}

#[test]
fn a_host_hears_of_updates_and_cues() -> Result<(), Error> {
    let (mut knight, mut diary) = (knight(), Diary::default());
    knight.request("Body/slash", &mut ())?;
    knight.update(ms(250), &mut diary);
    assert_eq!(knight.get("smile"), Ok(0.25));
    let expected = [
        "begin 10ms in Body/slash",
        r#"shake 20ms {"power":2}"#,
        "whoosh.ogg 30ms Blade 0.5",
        "sparks 40ms sprite",
        "lunge 50ms 300ms true 2 100ms",
    ];
    assert_eq!(diary.0, expected);
    Ok(())
}
