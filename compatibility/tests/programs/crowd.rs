//! Many instances of one chart.

use std::time::Duration;

use kinestate::{
    Action, Context, Crowd, CrowdHost, CrowdSnapshot, CrowdTransition, Cue, Error, ErrorKind,
    Guard, InstanceId, Outcome, State, Value,
};

use crate::{knight, ms, names};

fn pair() -> (Crowd, [InstanceId; 2]) {
    let mut crowd = Crowd::new(knight().chart());
    let ids = [crowd.spawn(&mut ()), crowd.insert(&knight())];
    (crowd, ids)
}

#[test]
fn instances_come_and_go() -> Result<(), Error> {
    let (mut crowd, [first, second]) = pair();
    assert_eq!((crowd.chart().name(), second.index()), (Some("knight"), 1));
    let mut snapshot: CrowdSnapshot = crowd.snapshot();
    crowd.edit(second, |instance| instance.set("speed", 4.0))??;
    crowd.snapshot_into(&mut snapshot);

    assert!(crowd.despawn(first) && !crowd.contains(first) && !crowd.is_empty());
    crowd.shrink_to_fit();
    assert_eq!((crowd.len(), crowd.slots(), crowd.ids().next()), (1, 2, Some(second)));
    assert_eq!(crowd.instance(first).unwrap_err().kind(), ErrorKind::Despawned);
    crowd.restore(&snapshot);
    assert_eq!((crowd.len(), crowd.instance(second)?.get("speed")?), (2, 4.0));
    Ok(())
}

#[test]
fn a_crowd_is_driven_and_read() -> Result<(), Error> {
    let (mut crowd, [first, second]) = pair();
    assert_eq!(crowd.set_all("smile", &[1.0]).unwrap_err().kind(), ErrorKind::WrongLength);
    crowd.set_all("smile", &[0.5, 1.0])?;
    crowd.set(second, "pinned", true)?;
    crowd.fire(first, "attack")?;
    crowd.update(ms(10), &mut ());
    assert_eq!((crowd.awake(), crowd.get(second, "pinned")?), (2, true));
    let CrowdTransition { instance, source, target, .. } = crowd.transitions().last().unwrap();
    assert_eq!(
        (instance, names(source.into_iter().chain(target))),
        (first, names(["Body/move", "Body/slash"]))
    );

    crowd.par_update(ms(10), &());
    let cues = crowd.cues().map(|(id, cue, state)| format!("{} {} {state}", id.index(), cue.name));
    assert_eq!(names(cues), ["0 begin Body/slash"]);
    assert!(crowd.changed().any(|(id, property, _)| id == first && property == "Sword.angle"));
    assert_eq!(crowd.value(second, "Mouth.curve")?, Some(Value::Number(2.0)));
    assert_eq!(crowd.values("Mouth.curve")?, [1.0, 2.0]);
    assert_eq!(crowd.values_of(["Sprite.color.a", "Mouth.curve"])?, [[1.0, 1.0], [1.0, 2.0]]);
    assert_eq!(crowd.time_in(second, "Body/move")?, Some(ms(20)));
    assert_eq!(crowd.active(first, "Body")?.unwrap(), "Body/slash");

    crowd.send_all("PAUSE", &mut ())?;
    assert_eq!(crowd.send(first, "BACK", &mut ())?.outcome, Outcome::Taken);
    assert_eq!(crowd.request(first, "Flow/play", &mut ())?.outcome, Outcome::Unchanged);
    assert_eq!(crowd.restart(first, "Flow/play", &mut ())?.outcome, Outcome::Taken);
    assert!(crowd.is_active(second, "Flow/menu")?);
    assert_eq!(crowd.time_in(second, "Flow/play")?, Some(ms(20)));
    Ok(())
}

/// The names of the hooks that were called, each once.
#[derive(Default)]
struct Heard(std::collections::BTreeSet<&'static str>);

impl CrowdHost for Heard {
    fn has_state_hooks(&self) -> bool {
        true
    }

    fn enter(&mut self, _: InstanceId, _: State<'_>, _: &mut Context<'_>) {
        self.0.insert("enter");
    }

    fn exit(&mut self, _: InstanceId, _: State<'_>, _: &mut Context<'_>) {
        self.0.insert("exit");
    }

    fn suspend(&mut self, _: InstanceId, _: State<'_>, _: &mut Context<'_>) {
        self.0.insert("suspend");
    }

    fn resume(&mut self, _: InstanceId, _: State<'_>, _: &mut Context<'_>) {
        self.0.insert("resume");
    }

    fn update(&mut self, _: InstanceId, _: State<'_>, _: Duration, _: &mut Context<'_>) {
        self.0.insert("update");
    }

    fn guard(&mut self, _: InstanceId, _: Guard<'_>, _: &Context<'_>) -> bool {
        self.0.insert("guard")
    }

    fn action(&mut self, _: InstanceId, _: Action<'_>, _: &mut Context<'_>) {
        self.0.insert("action");
    }

    fn cue(&mut self, _: InstanceId, _: Cue<'_>, _: State<'_>, _: &mut Context<'_>) {
        self.0.insert("cue");
    }
}

#[test]
fn a_crowd_has_every_hook() -> Result<(), Error> {
    let (mut crowd, mut heard) =
        (Crowd::with_update_hooks(knight().chart(), ["Body/slash"])?, Heard::default());
    let id = crowd.spawn(&mut heard as &mut dyn CrowdHost);
    crowd.request(id, "Body/slash", &mut heard)?;
    crowd.update(ms(10), &mut heard);
    for event in ["HIT", "PAUSE", "BACK"] {
        crowd.send(id, event, &mut heard)?;
    }
    assert_eq!(names(heard.0).join(" "), "action cue enter exit guard resume suspend update");
    Ok(())
}
