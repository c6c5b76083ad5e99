//! Every conformance scenario, played in the library and in an app side by side.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_kinestate::prelude::*;
use bevy_time::{Fixed, Time, TimeUpdateStrategy, Virtual};
use kinestate::{Chart, Instance, Loader, Save};
use kinestate_compiler::Source;
use kinestate_compiler::document::{Literal, Scalar};
use kinestate_core::tables::TableIndex;
use kinestate_scenario::{CallKind, JournalEntry, Operation, Script, Session, SessionEvent};

use crate::support::Game;

#[derive(Resource, Default)]
struct Log(Vec<String>);

#[derive(Resource, Default)]
struct GuardAnswers(HashMap<String, bool>);

/// A game with one machine. The machine is frozen except in the frames that stand for an `update`.
struct Player {
    game: Game,
    entity: Entity,
    chart: Chart,
    saves: HashMap<String, StateMachine>,
}

impl Player {
    /// An app takes far longer to build than a scenario to play, so all share one.
    fn game() -> Game {
        let mut game = Game::new();
        let app = game.app.init_resource::<Log>().init_resource::<GuardAnswers>();
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        // Or a delta of a day would run `FixedUpdate` five million times.
        app.insert_resource(Time::<Fixed>::from_duration(Duration::MAX));
        macro_rules! log {
            ($($word:literal $event:ident |$it:ident| $name:expr;)*) => {$(
                app.add_observer(|$it: On<$event>, mut log: ResMut<Log>| {
                    log.0.push(format!("{} {}", $word, $name));
                });
            )*};
        }
        log! {
            "Enter" Entered |event| event.state;
            "Exit" Exited |event| event.state;
            "Suspend" Suspended |event| event.state;
            "Resume" Resumed |event| event.state;
            "Do" Acted |event| event.action;
            "Cue" Cued |event| event.cue().name;
        }
        game
    }

    fn new(mut game: Game, chart: &Chart) -> Self {
        let app = game.app.insert_resource(GuardAnswers::default());
        for guard in chart.guards() {
            let name = guard.name().to_owned();
            app.add_guard(guard.name(), move |_: In<Entity>, answers: Res<GuardAnswers>| {
                answers.0.get(&name) == Some(&true)
            });
        }
        let entity = app.world_mut().spawn(StateMachine::from_chart(chart).with_seed(0)).id();
        Self { game, entity, chart: chart.clone(), saves: HashMap::new() }
    }

    fn machine(&mut self) -> Mut<'_, StateMachine> {
        self.game.machine(self.entity)
    }

    fn instance(&self) -> &Instance {
        self.game.get::<StateMachine>(self.entity).instance().unwrap()
    }

    fn frame(&mut self, delta: Option<Duration>) {
        let scale = MachineTimeScale(if delta.is_some() { 1.0 } else { 0.0 });
        self.game.app.world_mut().entity_mut(self.entity).insert(scale);
        self.game
            .app
            .insert_resource(TimeUpdateStrategy::ManualDuration(delta.unwrap_or_default()));
        self.game.frames(1);
    }

    /// Returns the log, or `None` for a call that only the instance has, which triggers no events.
    fn call(&mut self, call: CallKind, is_first: bool) -> Option<Vec<String>> {
        let chart = self.chart.clone();
        let state = |index| chart.states().nth(index).unwrap().name();
        let mut delta = None;
        match call {
            CallKind::Start if is_first => {}
            CallKind::Start | CallKind::Stop | CallKind::Reset => {
                let answers = self.game.app.world().resource::<GuardAnswers>().0.clone();
                self.machine().instance_mut().unwrap().make(call, &mut GuardAnswers(answers));
                return None;
            }
            CallKind::Send(id, values) => {
                let names = &chart.compiled().names;
                let fields = names.fields[id.index()].iter().enumerate();
                let fields: Vec<_> =
                    fields.map(|(index, name)| (name, values.get(index))).collect();
                self.machine().send_with(names.events.name(id.index()), &fields)
            }
            CallKind::Request(id) => self.machine().request(state(id.index())),
            CallKind::Restart(id) => self.machine().restart(state(id.index())),
            CallKind::Update(micros) => delta = Some(Duration::from_micros(micros)),
        }
        self.frame(delta);
        Some(std::mem::take(&mut self.game.app.world_mut().resource_mut::<Log>().0))
    }

    /// Plays a line that makes no call.
    fn give(&mut self, operation: &Operation) {
        let chart = self.chart.clone();
        let input = |index| chart.compiled().names.inputs.name(index);
        match operation {
            Operation::Set(id, Scalar::Bool(flag)) => self.machine().set(input(id.index()), *flag),
            Operation::Set(id, Scalar::Number(to)) => self.machine().set(input(id.index()), *to),
            Operation::SetEnum(id, position) => {
                let value = chart.compiled().names.values[id.index()].name((*position).into());
                self.machine().set_enum(input(id.index()), value);
            }
            Operation::Seed(seed) => self.machine().instance_mut().unwrap().seed(*seed),
            Operation::Add(id, amount) => {
                let sum = self.instance().get::<f32>(input(id.index())).unwrap() + amount;
                self.machine().set(input(id.index()), sum);
            }
            // The component would hold it back until the machine is no longer frozen.
            Operation::Pointer(pointer) => self.machine().instance_mut().unwrap().pointer(*pointer),
            Operation::Guard(id, answers) => {
                let name = chart.guards().nth(id.index()).unwrap().name().to_owned();
                let &[answer] = &answers[..] else { panic!("answers in turn are not played") };
                self.game.app.world_mut().resource_mut::<GuardAnswers>().0.insert(name, answer);
            }
            Operation::Hold(name, value) => {
                let mut machine = self.machine();
                let instance = machine.instance_mut().unwrap();
                _ = match value {
                    Literal::Number(number) => instance.hold(&**name, *number),
                    Literal::Bool(flag) => instance.hold(&**name, *flag),
                    Literal::Text(text) => instance.hold(&**name, std::sync::Arc::from(&**text)),
                };
            }
            Operation::Save(name) => {
                let copy = self.machine().clone();
                self.saves.insert(name.clone(), copy);
            }
            Operation::Restore(name) => {
                let copy = self.saves[name].clone();
                *self.machine() = copy;
            }
            other => panic!("{other:?} is not played"),
        }
        self.frame(None);
    }
}

impl kinestate::Host for GuardAnswers {
    fn guard(&mut self, guard: kinestate::Guard<'_>, _: &kinestate::Context<'_>) -> bool {
        self.0.get(guard.name()) == Some(&true)
    }
}

/// Returns the game without the machine, and how many checks were made.
fn play(game: Game, path: &Path) -> (Game, usize) {
    let source = Source::new(path, std::fs::read_to_string(path).unwrap()).unwrap();
    let script = Script::with_its_machine(source, &mut Loader::new()).unwrap();
    let (mut session, mut player) = (Session::new(&script.chart), Player::new(game, &script.chart));
    let lines = script.steps.iter().map(|step| (step.line, &step.operation));
    let mut compared = 0;
    for (line, operation) in [(0, &Session::START)].into_iter().chain(lines) {
        let place = format!("{}:{line}", path.display());
        let mut compare = |session: &Session, session_event: SessionEvent<'_>| {
            match session_event {
                SessionEvent::Called { call, entries, .. } => {
                    let expected = entries.iter().filter_map(|entry| match entry {
                        JournalEntry::Log(it) => {
                            Some(format!("{:?} {}", it.kind, it.name(&script.chart)))
                        }
                        JournalEntry::Trace(_) => None,
                    });
                    if let Some(log) = player.call(call, line == 0) {
                        assert_eq!(log, expected.collect::<Vec<_>>(), "{place}");
                    }
                }
                SessionEvent::Given(_) | SessionEvent::Restored(_) => player.give(operation),
                SessionEvent::Checked(result) => assert!(result.is_ok(), "{place}"),
                SessionEvent::Calling(_) | SessionEvent::Asked(_) => return Ok(()),
            }
            assert_eq!(Save::of(player.instance()), Save::of(session.instance()), "{place}");
            compared += 1;
            Ok(())
        };
        session.play(operation, &mut compare).unwrap();
    }
    player.game.app.world_mut().despawn(player.entity);
    (player.game, compared)
}

fn scenarios(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance").join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "scenario")).collect()
}

#[test]
fn a_machine_has_the_same_events_and_state_in_bevy_as_in_the_library() {
    let paths = ["logic", "animation", "games", "gameplay", "playback"].map(scenarios).concat();
    let (_, compared) = paths.iter().fold((Player::game(), 0), |(game, sum), path| {
        let (game, compared) = play(game, path);
        (game, sum + compared)
    });
    assert!(paths.len() >= 150 && compared >= 2000, "{} scenarios, {compared} checks", paths.len());
}
