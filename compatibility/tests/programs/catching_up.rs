//! Restoring into an edited machine with a host, and starting a crowd's instance in two steps.

use kinestate::{Chart, Crowd, Dropped, Instance, InstanceId, Outcome, Save};

const ARMED: &str = "{inputs: [{name: 'ammo', type: 'number'}], layers: [
    {name: 'Body', states: {idle: {}}}, {name: 'Gun', states: {loaded: {onEnter: ['set ammo 6']}}}
]}";

#[test]
fn a_restore_and_a_reload_catch_up_with_an_edit() {
    let armed: Chart = ARMED.parse().unwrap();
    let mut old = Instance::new(&"{layers: [{name: 'Body', states: {idle: {}}}]}".parse().unwrap());
    old.start(&mut ());
    let mut new = Instance::new(&armed);
    let dropped: Vec<Dropped> = Save::of(&old).restore_with(&mut new, &mut ());
    assert_eq!(dropped, [Dropped::NewRegion("Gun".into())]);
    assert_eq!(old.reload_with(&armed, &mut ()), dropped);
    assert_eq!((old.get("ammo"), new.get("ammo")), (Ok(6.0), Ok(6.0)));
}

#[test]
fn each_report_names_its_subject() {
    for kind in [Dropped::NewRegion, Dropped::Finished, Dropped::Done, Dropped::Phase] {
        assert!(kind("Gun".into()).to_string().contains("Gun"));
    }
}

#[test]
fn a_crowd_gives_an_id_before_it_starts_the_instance() {
    let mut crowd = Crowd::new(&ARMED.parse().unwrap());
    let id: InstanceId = crowd.spawn_stopped();
    assert_eq!(crowd.get(id, "ammo"), Ok(0.0));
    assert_eq!(crowd.start(id, &mut ()).unwrap().outcome, Outcome::Taken);
    assert_eq!(crowd.get(id, "ammo"), Ok(6.0));
}
