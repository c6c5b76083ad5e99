//! Frames, times from data, enums, fields, chance, cooldowns, includes, and keeping a crowd.

use std::fs;

use bevy::prelude::{App, InMut};
use bevy_kinestate::prelude::*;
use kinestate::build::{Layer, Machine, State, Transition};
use kinestate::view::{InputType, MachineView};
use kinestate::why::{Explainer, Verdict};
use kinestate::{
    Action, Chart, Code, Context, Crowd, CrowdSave, Dropped, EnumId, Host, Instance, InstanceId,
    Pointer, Save,
};

use crate::{formats, ms, names};

fn chart() -> Chart {
    Chart::load(formats("save-2/machine.fsm.json")).unwrap()
}

#[test]
fn a_save_of_version_2_opens_whole() {
    let save: Save = fs::read_to_string(formats("save-2/running.json")).unwrap().parse().unwrap();
    let (mut restored, mut played) = (Instance::new(&chart()), Instance::new(&chart()));
    assert_eq!(save.restore(&mut restored), []);
    assert_eq!(
        (restored.get_enum("stance"), restored.cooldown_left("idle")),
        (Ok("high"), Ok(ms(1830)))
    );

    let stance: EnumId = played.chart().enum_input("stance").unwrap();
    played.seed(0);
    played.start(&mut ());
    played.set_enum(stance, "high").unwrap();
    played.send_with("HIT", &[("frames", 2.0)], &mut ()).unwrap();
    [20, 20, 130].into_iter().for_each(|dt| _ = played.update(ms(dt), &mut ()));
    assert_eq!([restored.checksum(), played.checksum()], [9_425_886_603_863_675_175; 2]);
    assert!(
        restored
            .reload(&"{states: {idle: {}}}".parse().unwrap())
            .contains(&Dropped::Cooldown("idle".into()))
    );
}

#[test]
fn a_crowd_save_of_version_1_opens_whole() {
    let mut played = Crowd::new(&chart()).with_seed(5);
    let ids = [(); 3].map(|()| played.spawn(&mut ()));
    played.despawn(ids[1]);
    played.seed(ids[0], 0).unwrap();
    played.set_enum(ids[2], "stance", "high").unwrap();
    played.send_with(ids[0], "HIT", &[("frames", 2.0)], &mut ()).unwrap();
    played.send_all_with("HIT", &[("frames", 9.0)], &mut ()).unwrap();
    let text = fs::read_to_string(formats("crowd-save-1/crowd.json")).unwrap();
    let (save, mut restored) = (text.parse::<CrowdSave>().unwrap(), Crowd::new(&chart()));
    assert_eq!(save.restore(&mut restored), []);
    assert_eq!([restored.checksum(), played.checksum()], [17_872_392_766_057_718_735; 2]);
    assert_eq!(serde_json::from_str::<CrowdSave>(&text).unwrap(), CrowdSave::of(&played));
    assert_eq!(
        restored.get_enum(InstanceId::from_bits(ids[2].to_bits()).unwrap(), "stance"),
        Ok("high")
    );
    assert_eq!(restored.reload(&chart()), []);
    assert_eq!(restored.ids_in("hurt").unwrap().next(), Some(ids[0]));
}

#[test]
fn the_views_and_why_tell_of_them() {
    let mut machine = Explainer::new(Instance::new(&chart()));
    machine.start(&mut ());
    machine.send_with("HIT", &[("frames", 2.0)], &mut ()).unwrap();
    assert_eq!(machine.why().rounds()[0].transitions[0].verdict, Verdict::LostTheDraw);
    let view = MachineView::of(&*machine);
    let (idle, stance) =
        (view.chart().state("idle").unwrap(), view.chart().input("stance").unwrap());
    assert_eq!((idle.cooldown(), view.cooldown_left(idle)), (Some(ms(2000)), ms(2000)));
    assert_eq!(
        (stance.input_type(), names(stance.values())),
        (InputType::Enum, names(["low", "high"]))
    );
    assert_eq!(names(view.chart().event_fields("HIT")), ["frames"]);
    let first = idle.transitions().next().unwrap();
    assert_eq!((first.chance(), first.carries()), (Some(1.0), false));
    let codes = [Code::LoneChance, Code::TimeAfterExit, Code::TimeBesideFrame];
    assert_eq!(codes.map(Code::as_str), ["lone-chance", "time-after-exit", "time-beside-frame"]);
}

#[test]
fn the_builder_writes_them_and_a_host_reads_them() {
    struct Echo;
    impl Host for Echo {
        fn action(&mut self, _: Action<'_>, context: &mut Context<'_>) {
            let damage = context.field("damage").unwrap();
            context.set_enum("stance", "high").unwrap();
            context.send_with("ECHO", &[("amount", damage)]).unwrap();
        }
    }
    let part = formats("save-2/part.fsm.json");
    let idle = State::new("idle")
        .cooldown(ms(5))
        .formerly("rest")
        .transition(Transition::stay().event("HIT").before_frames(9).action("do echo"))
        .transition(
            Transition::to("attack")
                .event("ECHO")
                .when("amount == 3")
                .before_seconds("n + 1")
                .chance(1.0),
        )
        .transition(Transition::to("attack").after_frames("${wait}").duration_frames(2).carry())
        .transition(Transition::to("attack").after_seconds(9));
    let attack =
        State::new("attack").cooldown_frames(2).include(part.to_str().unwrap()).with("wait", "3f");
    let built = Machine::new()
        .frame_rate(30.0)
        .param("wait", 12.0)
        .number("n", 0.0)
        .input_formerly("n", "count")
        .enum_input("stance", &["low", "high"], "low")
        .enum_listener(Pointer::Down, "stance", "low")
        .buffered_trigger_frames("jump", 6)
        .event_with_fields("HIT", &["damage"])
        .event_with_fields("ECHO", &["amount"])
        .layer(Layer::new("Body").state(idle).state(attack));
    let mut machine = Instance::new(&built.build().unwrap());
    machine.start(&mut Echo);
    machine.send_with("HIT", &[("damage", 3.0)], &mut Echo).unwrap();
    assert_eq!(
        (machine.is_active("Body/attack/wind"), machine.get_enum("stance")),
        (Ok(true), Ok("high"))
    );
}

kinestate::machine! {
    Brawler {
        frame_rate 50;
        inputs { stun: f32 formerly daze, rate: f32 = 4, weapon: enum { Fists, Bow } = Bow }
        events { Hit { damage: u8, frames: f32 }, Taunt }
        Idle {
            cooldown 10f;
            on Hit when damage > 2 && weapon == Bow => Hurt set stun frames, set weapon Fists;
            on Taunt chance 1 => Idle send Hit { damage: 3, frames: min(rate % 3, 5) };
            on Taunt chance 3 => Attack set rate random(2, 3);
            after (1 / rate) seconds => Attack carry;
        }
        Hurt { formerly Dazed; after stun frames => Idle; }
        Attack { include "../../formats/save-2/part.fsm.json" with { wait: "2f" }; }
    }
}

kinestate::include_machine!(Included = "formats/save-2/machine.fsm.json");

#[test]
fn the_macros_have_them() {
    let mut brawler = Brawler::new();
    brawler.seed(3);
    brawler.start(&mut ());
    brawler.send(BrawlerEvent::Taunt, &mut ());
    assert_eq!(
        (brawler.is_active(BrawlerState::Hurt), brawler.stun(), brawler.weapon()),
        (true, 1.0, BrawlerWeapon::Fists)
    );
    brawler.set_weapon(BrawlerWeapon::Bow);
    brawler.update(ms(199), &mut ());
    assert!(brawler.is_active(BrawlerState::Hurt));
    brawler.update(ms(1), &mut ());
    brawler.update(ms(260), &mut ());
    assert_eq!(brawler.time_in(BrawlerState::Wind), Some(ms(10)));

    let mut included = Included::new();
    included.start(&mut ());
    included.send(IncludedEvent::Hit { frames: 2.0 }, &mut ());
    assert_eq!((included.stun(), included.stance()), (2.0, IncludedStance::Low));
}

#[test]
fn the_plugin_has_them() {
    let mut machine = StateMachine::from_chart(&chart()).with_seed(0);
    machine.set_enum("stance", "high");
    machine.send_with("HIT", &[("frames", 2.0)]);
    let mut app = App::new();
    app.add_plugins(KinestatePlugin::default()).add_action(
        "echo",
        |InMut(context): InMut<ActionContext>| {
            let frames = context.field("frames").unwrap_or_default();
            context.set_enum("stance", "low");
            context.send_with("HIT", &[("frames", frames)]);
        },
    );
    let entity = app.world_mut().spawn(machine).id();
    app.update();
    let machine = app.world().get::<StateMachine>(entity).unwrap();
    assert!(machine.is_active("hurt") && machine.field("frames").is_none());
}
