//! Speed, smoothing, 2D blends, cross-fading layers, clips, sheets and models.

use std::fs;

use kinestate::build::{BlendEntry, Layer, Machine, State, Transition};
use kinestate::view::{ClipView, MachineView, PropertyMeaning, SheetView};
use kinestate::{BlendMode, Chart, Code, Crowd, Dropped, Instance, PropertyKind, Save, WrapMode};

use crate::{formats, ms, names};

kinestate::include_machine!(Animated = "formats/save-2/animated.fsm.json");

fn chart() -> Chart {
    Chart::load(formats("save-2/animated.fsm.json")).unwrap()
}

fn in_mid_fade() -> Instance {
    let mut machine = Instance::new(&chart());
    machine.start(&mut ());
    machine.set("x", 1.0).unwrap();
    machine.set("aim", 320.0).unwrap();
    machine.send("GO", &mut ()).unwrap();
    machine.update(ms(200), &mut ());
    machine
}

fn weights<'c>(clips: impl Iterator<Item = ClipView<'c>>) -> Vec<(&'c str, f32)> {
    clips.map(|clip| (clip.name(), clip.weight())).collect()
}

const WEIGHTS: [(&str, f32); 4] = [("Idle", 0.375), ("Walk", 0.375), ("Walk", 0.25), ("wave", 1.0)];

#[test]
fn a_save_in_mid_fade_opens_whole() {
    let save: Save = fs::read_to_string(formats("save-2/mid-fade.json")).unwrap().parse().unwrap();
    let mut restored = Instance::new(&chart());
    assert_eq!(save.restore(&mut restored), []);
    assert_eq!([restored.checksum(), in_mid_fade().checksum()], [14_401_356_117_875_374_399; 2]);

    let plain =
        "{inputs: [{name: 'x', type: 'number'}], layers: [{name: 'Body', states: {back: {}}}]}";
    let dropped = restored.reload(&plain.parse().unwrap());
    for expected in [
        Dropped::Position("Body/back".into()),
        Dropped::Smoothing("x".into()),
        Dropped::Crossfade("Body".into()),
    ] {
        assert!(dropped.contains(&expected), "{dropped:?}");
    }
}

#[test]
fn every_kind_of_machine_gives_its_clips() {
    assert_eq!(weights(in_mid_fade().clips()), WEIGHTS);

    let mut typed = Animated::new();
    typed.start(&mut ());
    typed.set_x(1.0).unwrap();
    typed.send(AnimatedEvent::Go, &mut ());
    typed.update(ms(200), &mut ());
    assert_eq!(weights(MachineView::of(&typed).clips()), WEIGHTS);

    let mut crowd = Crowd::new(&chart());
    let id = crowd.insert(&in_mid_fade());
    assert_eq!(weights(crowd.clips(id).unwrap()), WEIGHTS);
}

#[test]
fn the_views_show_layers_kinds_and_sheets() {
    let machine = in_mid_fade();
    let view = MachineView::of(&machine);
    let (chart, wave) = (view.chart(), view.clips().last().unwrap());
    let layer = wave.layer();
    assert_eq!(
        (wave.position(), wave.timeline().name(), wave.timeline().wrap_mode()),
        (ms(200), "wave", WrapMode::Once)
    );
    assert!(layer.is_crossfading() && layer.is_additive() && wave.state().layer() == layer);
    assert_eq!((names(layer.mask()), view.layer_weight(layer)), (vec!["Spine".into()], 0.5));
    assert_eq!(view.smoothed(chart.input("x").unwrap()), Some(0.5));

    let property = |path| chart.property(path).unwrap();
    let kinds = ["Gun.angle", "Gun.cell", "Gun.roll"].map(|path| property(path).kind());
    assert_eq!(kinds, [PropertyKind::Degrees, PropertyKind::Step, PropertyKind::Radians]);
    let meanings = ["Sprite.frame", "Sprite.rect.w", "Sprite.trim.y"]
        .map(|path| property(path).path().meaning);
    assert_eq!(
        meanings,
        [PropertyMeaning::Frame, PropertyMeaning::FrameRect, PropertyMeaning::FrameTrim].map(Some)
    );
    let sheet: SheetView<'_> = chart.sheet("hero.png").unwrap();
    assert!(sheet.canvas(1) == Some([16, 12]) && sheet.image().ends_with("save-2/hero.png"));
}

#[test]
fn the_builder_has_them() {
    let walk = BlendEntry::threshold(0.0)
        .clip("Walk", ms(1000))
        .wrap_mode(WrapMode::PingPong)
        .bind("lean", "x");
    let line = BlendEntry::position(0.0, 0.0)
        .speed(2.0)
        .blend_1d("x")
        .blend_mode(BlendMode::Smooth)
        .entry(walk);
    let plane = BlendEntry::position(1.0, 0.0)
        .blend_2d("x", "x")
        .blend_mode(BlendMode::Nearest)
        .entry(BlendEntry::position(0.0, 0.0));
    let moving = State::blend_2d("move", "x", "x")
        .blend_mode(BlendMode::Directional)
        .speed("1 + x")
        .offset(0.25)
        .entry(line)
        .entry(plane)
        .transition(Transition::to("jump").event("JUMP").sync());
    let jump = State::new("jump")
        .clip("Jump", ms(800))
        .bind("lean", "-x")
        .transition(Transition::to("move").event("LAND").offset(0.5));
    let machine = Machine::new()
        .number("x", 0.0)
        .input_smoothing("x", ms(100))
        .input_period("x", 360.0)
        .bind("lean", "x * 2")
        .property_kind("lean", PropertyKind::Degrees);
    let layer = Layer::new("Body")
        .crossfade()
        .weight(0.5)
        .additive()
        .mask("Hips")
        .state(moving)
        .state(jump);
    let mut machine = Instance::new(&machine.layer(layer).build().unwrap());
    machine.start(&mut ());
    machine.send("JUMP", &mut ()).unwrap();
    assert!(machine.clips().map(ClipView::position).eq([ms(200)]));

    let root =
        Machine::new().crossfade().weight("1").additive().mask("Hips").state(State::new("a"));
    assert!(root.build().unwrap().view().layers().all(|layer| layer.is_crossfading()));
}

#[test]
fn a_crowds_host_can_do_without_cues() {
    struct Deaf;
    impl kinestate::CrowdHost for Deaf {
        fn has_cue_hook(&self) -> bool {
            false
        }

        fn cue(
            &mut self,
            _: kinestate::InstanceId,
            _: kinestate::Cue<'_>,
            _: kinestate::State<'_>,
            _: &mut kinestate::Context<'_>,
        ) {
            unreachable!();
        }
    }
    let machine = "{states: {a: {timeline: {duration: 1, tracks: [{type: 'marker', markers: [{time: 0.1, name: 'step'}]}]}}}}";
    let mut crowd = Crowd::new(&machine.parse().unwrap());
    crowd.spawn(&mut Deaf);
    crowd.update(ms(200), &mut Deaf);
    assert_eq!(crowd.cues().count(), 1);
}

#[test]
fn the_codes_keep_their_words() {
    let words = [Code::MissingPropertyKind, Code::MixedWrapModes].map(Code::as_str);
    assert_eq!(words, ["missing-property-kind", "mixed-wrap-modes"]);
}
