//! Machines from the macros.

use std::collections::HashSet;
use std::time::Duration;

use kinestate::{Chart, Cue, NotFinite, Outcome, Pointer, Queued, RegionState, Value};

use crate::{ms, names};

kinestate::include_machine!(pub(crate) Knight = "formats/machine-1/knight.fsm.json");
kinestate::include_machine!(Lamp = "formats/esengine/level.esscene", entity = "Lamp");
kinestate::include_machine!(Menus = "formats/save-1/machine.fsm.json", events { Quit { code: u8 } });

/// The knight's host.
pub(crate) struct Squire;

impl KnightHost for Squire {
    fn vulnerable(&mut self, knight: &KnightContext<'_>) -> bool {
        knight.hit_points() > 0.0
    }

    fn grunt(&mut self, knight: &mut KnightContext<'_>) {
        knight.fire_attack();
    }

    fn cue(&mut self, cue: Cue<'_>, state: KnightState, knight: &mut KnightContext<'_>) {
        knight.set_pinned((cue.name, state) == ("begin", KnightState::Slash));
    }
}

kinestate::machine! {
    /// Every word of the table.
    pub(crate) Robot {
        inputs { armed: bool, charge: f32 = 1.5, poke: trigger, jump: trigger(100ms) }
        #[derive(Debug, PartialEq)]
        events { Pause, Back, Stop, Boost(u8), Hit { damage: u8, from: char } }
        listeners {
            pointer_enter => set armed;
            pointer_exit => reset charge 0.5;
            pointer_down => toggle armed;
            pointer_up => set jump;
        }
        properties { Sprite.color.a: 1.0, "Arm/Sprite.texture": "arm.png" }

        layer Legs {
            initial Stand;
            Fall {
                enter add charge -1.0, fire poke;
                exit set armed false, request Flow::Play;
                exit_time 0.8 after 400ms before 1.5s => Stand over 200ms;
            }
            /// At rest.
            Stand {
                when jump && !in(Fall) => Fall over 200ms ease_out_back;
                on Boost(power) do boost(power);
            }
            _ { interrupt on Hit { damage, from: foe } if is_enemy(foe) => Fall reenter true do hurt(damage), send Pause; }
        }
        layer Flow {
            Play {
                on Pause => push Menu history deep;
                on Stop => ::Flow::Menu::Top history shallow;
            }
            Menu {
                properties { Sprite.color.a: 0.5 }
                on done => pop;
                Top { on Back => exit; }
            }
        }
    }
}

#[derive(Default)]
struct Diary(Vec<String>);

impl RobotHost for Diary {
    fn is_enemy(&mut self, foe: &char, robot: &RobotContext<'_>) -> bool {
        robot.event() == Some(&RobotEvent::Hit { damage: 2, from: *foe }) && robot.overflows() == 0
    }

    fn hurt(&mut self, damage: &u8, robot: &mut RobotContext<'_>) {
        self.0.push(format!(
            "hurt {damage}: {} to {}",
            robot.source().unwrap(),
            robot.target().unwrap()
        ));
        assert_eq!(robot.send(RobotEvent::Boost(1)), Queued::Waiting);
        assert_eq!(robot.request(RobotFlow::Play), Queued::Unchanged);
    }

    fn boost(&mut self, power: &u8, robot: &mut RobotContext<'_>) {
        robot.set_charge(robot.charge() + f32::from(*power)).unwrap();
        robot.restart(RobotState::Stand);
    }

    fn enter(&mut self, state: RobotState, robot: &mut RobotContext<'_>) {
        assert!(robot.is_active(state) && robot.time_in(state) == Some(Duration::ZERO));
    }

    fn exit(&mut self, state: RobotState, robot: &mut RobotContext<'_>) {
        assert!(robot.active_states().any(|active| active == state));
    }

    fn suspend(&mut self, state: RobotState, robot: &mut RobotContext<'_>) {
        self.0.push(format!("suspend {state} in {:?}", robot.active::<RobotLegs>().unwrap()));
    }

    fn resume(&mut self, state: RobotState, robot: &mut RobotContext<'_>) {
        assert_eq!(
            (robot.previous(), robot.suspended_states().count()),
            (Some(RobotFlow::Menu), 0)
        );
        self.0.push(format!("resume {state}"));
    }

    fn update(&mut self, state: RobotState, dt: Duration, _: &mut RobotContext<'_>) {
        self.0.push(format!("update {state} {dt:?}"));
    }
}

#[test]
fn a_table_runs() {
    fn active<R: RegionState<Machine = Robot>>(robot: &Robot) -> Option<R> {
        robot.active()
    }
    const NEW: Robot = Robot::new();
    let (mut robot, mut diary) = (NEW, Diary::default());
    assert_eq!(robot.start(&mut diary).outcome, Outcome::Taken);
    robot.send(RobotEvent::Boost(2), &mut diary);
    robot.send(RobotEvent::Hit { damage: 2, from: 'o' }, &mut diary);
    assert_eq!((robot.charge(), robot.poke(), robot.overflows()), (2.5, true, 0));
    assert_eq!((active(&robot), robot.previous()), (Some(RobotLegs::Fall), Some(RobotLegs::Stand)));
    assert_eq!(names(robot.suspended_states()), ["Flow/Play"]);

    robot.send(RobotEvent::Back, &mut diary);
    robot.update(ms(100), &mut diary);
    assert_eq!(robot.time_in(RobotLegs::Fall), Some(ms(100)));
    let expected = [
        "hurt 2: Legs/Stand to Legs/Fall",
        "suspend Flow/Play in Fall",
        "resume Flow/Play",
        "update Legs/Fall 100ms",
        "update Flow/Play 100ms",
    ];
    assert_eq!(diary.0, expected);

    robot.request(RobotLegs::Stand, &mut diary);
    assert_eq!(robot.restart(RobotState::Stand, &mut diary).outcome, Outcome::Taken);
    assert_eq!(Vec::from_iter(robot.active_states()), [RobotState::Stand, RobotState::Play]);
    assert!(robot.is_running() && !robot.is_finished());
    robot.stop(&mut diary);
    assert!(!robot.is_active(RobotState::Play));
}

#[test]
fn a_typed_instance_is_plain_data() {
    let mut robot = Robot::default();
    robot.start(&mut Diary::default());
    let before = robot;
    robot.pointer(Pointer::Up);
    robot.set_armed(true);
    robot.fire_poke();
    assert!(
        robot.jump()
            && robot.armed()
            && matches!(robot.set_charge(f32::NAN), Err(NotFinite { .. }))
    );
    assert_eq!(HashSet::from([before, robot, before]).len(), 2);
    assert_ne!(robot.checksum(), before.checksum());
    robot.restore(&before);
    assert_eq!(robot.checksum(), before.checksum());
    robot.reset();
    assert!(!robot.is_running());
}

#[test]
fn a_typed_machine_describes_itself() {
    assert_eq!(
        names(Robot::JSON.parse::<Chart>().unwrap().states()),
        RobotState::ALL.map(|state| state.name())
    );
    assert_eq!(RobotState::from(RobotMenu::Top).to_string(), "Flow/Menu/Top");
    assert_eq!(RobotProperty::ArmSpriteTexture.name(), "Arm/Sprite.texture");
    assert_eq!(MenusEvent::Quit { code: 1 }.name(), "QUIT");
    assert_eq!(LampState::ALL, [LampState::Dark, LampState::Lit]);
    const { assert!(Robot::MAX_ROWS_PER_ROUND <= Robot::MAX_ROWS_PER_CALL) };
}

#[test]
fn an_included_file_is_animated() {
    let mut knight = Knight::new();
    knight.start(&mut Squire);
    knight.hold(KnightProperty::SwordAngle, 5.0).unwrap();
    assert_eq!(knight.value(KnightProperty::SwordAngle), Some(Value::Number(5.0)));
    knight.request(KnightBody::Slash, &mut Squire);
    knight.update(ms(10), &mut Squire);
    assert!(
        knight
            .changed()
            .any(|change| change == (KnightProperty::SpriteTexture, Value::Text("raise.png")))
    );
    assert!(knight.pinned());
    assert_eq!(knight.send(KnightEvent::Hit, &mut Squire).outcome, Outcome::Taken);
    assert!(knight.attack());
}
