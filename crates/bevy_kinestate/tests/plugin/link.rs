//! An editor that attaches to an app.

use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use bevy_kinestate::LinkServer;
use bevy_kinestate::prelude::*;
use bevy_transform::components::Transform;
use kinestate::link::Server;
use kinestate_compiler::Source;
use kinestate_scenario::attach::{LinkEvent, Scanner};
use kinestate_scenario::{Script, Session};

use crate::support::{Game, machine};

const LIFT: &str = "{
    inputs: [{name: 'floor', type: 'number'}],
    states: {
        waiting: {transitions: [{event: 'GO', when: 'floor == 3 && is_clear()', target: 'moving'}]},
        moving: {timeline: 'rise.estl'}
    }
}";
const RISE: &str = "{duration: 1, tracks: [{type: 'property', component: 'Transform', channels: [
    {property: 'position.y', keyframes: [{time: 0, value: 5}]}]}]}";

kinestate::machine! {
    Lamp { Off { after 300ms => On; } On { after 300ms => Off; } }
}

struct Editor {
    scanner: Scanner,
    session: Option<Session>,
    lines: String,
    is_gone: bool,
}

fn linked() -> (Game, Editor) {
    let (mut game, server) = (Game::new(), Server::listen(0..=0).unwrap());
    let scanner = Scanner::new(server.address().port()..=server.address().port());
    game.app.insert_resource(LinkServer(server)).add_plugins(KinestateLinkPlugin::default());
    game.app.add_state_machine::<Lamp>();
    (game, Editor { scanner, session: None, lines: String::new(), is_gone: false })
}

impl Editor {
    fn names(&self) -> Vec<String> {
        self.scanner.machines().into_iter().map(|listed| listed.name).collect()
    }

    fn attach(&mut self, game: &mut Game, name: &str) {
        game.until(|_| self.names().iter().any(|listed| listed == name));
        let listed = self.scanner.machines().into_iter().find(|listed| listed.name == name);
        self.scanner.watch(listed.map(|listed| listed.id));
        game.until(|_| self.checksum().is_some());
    }

    fn checksum(&mut self) -> Option<u64> {
        for news in self.scanner.poll() {
            match (news, &mut self.session) {
                (LinkEvent::Chart { chart, .. }, session) => *session = Some(Session::new(&chart)),
                (LinkEvent::Lines(lines), session) => {
                    let session = session.as_mut().unwrap();
                    self.lines += &lines;
                    let script = Script::following(Source::new("lines", lines).unwrap(), session);
                    for step in script.unwrap().steps {
                        session.play(&step.operation, &mut |_, _| Ok(())).unwrap();
                    }
                }
                (LinkEvent::Gone(_), _) => self.is_gone = true,
            }
        }
        self.session.as_ref().map(|session| session.instance().checksum())
    }

    /// Waits, with the game standing still, for the replay to come to `checksum`.
    #[track_caller]
    fn comes_to(&mut self, checksum: u64) {
        Game::new().until(|_| self.checksum() == Some(checksum));
    }

    fn loads(&self) -> usize {
        self.lines.matches("load {").count()
    }
}

#[test]
fn an_entity_is_followed_through_guards_a_rollback_a_reload_and_its_end() {
    let (mut game, mut editor) = linked();
    game.app.add_guard("is_clear", |_: In<Entity>| true);
    game.write("lift.fsm.json", LIFT);
    game.write("rise.estl", RISE);
    let assets = game.app.world().resource::<AssetServer>().clone();
    let lift = StateMachine::new(assets.load("lift.fsm.json"));
    let lift = game.start(lift, (Transform::default(), Name::new("Lift")));
    let checksum = |game: &mut Game| game.machine(lift).instance().unwrap().checksum();
    editor.attach(&mut game, "Lift");

    let earlier = game.machine(lift).clone();
    game.machine(lift).set("floor", 3.0);
    game.send(lift, "GO");
    game.frames(5);
    editor.comes_to(checksum(&mut game));
    assert!(
        editor.lines.contains("set floor 3\nguard is_clear true\nsend GO\n"),
        "{}",
        editor.lines
    );
    let shown = editor.session.as_ref().unwrap().instance().value("Transform.position.y");
    assert_eq!((shown, editor.loads()), (Ok(Some(5.0.into())), 1));

    *game.machine(lift) = earlier;
    game.frames(1);
    editor.comes_to(checksum(&mut game));

    game.write("lift.fsm.json", &LIFT.replace("waiting", "parked"));
    assets.reload("lift.fsm.json");
    game.until(|game| game.machine(lift).is_active("parked"));
    editor.comes_to(checksum(&mut game));
    assert_eq!(editor.session.as_ref().unwrap().innermost_states(), ["parked"]);

    game.app.world_mut().despawn(lift);
    game.until(|_| editor.checksum().is_some() && editor.is_gone && editor.names().is_empty());
}

#[test]
fn a_typed_machine_is_listed_by_its_type_and_watching_does_not_change_it() {
    let (mut game, mut editor) = linked();
    let lamp = StateMachine::typed(Lamp::new());
    let [watched, twin] = [(); 2].map(|()| game.app.world_mut().spawn(lamp.clone()).id());
    editor.attach(&mut game, &format!("Lamp {watched}"));
    game.frames(7);
    let [watched, twin] = [watched, twin].map(|lamp| **game.get::<StateMachine<Lamp>>(lamp));
    editor.comes_to(watched.checksum());
    assert_eq!((watched, editor.loads()), (twin, 1));
}

#[test]
fn a_horde_leaves_room_in_the_list_for_whoever_has_a_name() {
    let (mut game, editor) = linked();
    let idler = machine("{name: 'Idler', states: {idle: {}}}");
    let spawn = |game: &mut Game, name: &str| {
        game.app.world_mut().spawn((idler.clone(), Name::new(name.to_owned()))).id()
    };
    let count = |start: &str| editor.names().iter().filter(|name| name.starts_with(start)).count();
    for _ in 0..1000 {
        spawn(&mut game, "Goblin");
        game.app.world_mut().spawn(idler.clone());
    }
    let hero = spawn(&mut game, "Hero");
    game.until(|_| {
        (count("Goblin "), count("Idler "), count("Hero"), count("")) == (25, 25, 1, 51)
    });

    game.app.world_mut().entity_mut(hero).insert(Name::new("King"));
    (0..500).for_each(|number| _ = spawn(&mut game, &format!("Villager {number}")));
    game.until(|_| (count("Idler "), count("King"), count("")) == (0, 1, 250));
}
