//! Views, and the reasons for a call.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use kinestate::view::{
    ChartView, InputType, InputView, MachineView, PropertyMeaning, PropertyPath, PropertyView,
    RegionView, StateView, TimelineView, TransitionTarget, TransitionView,
};
use kinestate::why::{
    ExplainedRound, ExplainedTransition, Explainer, Explanation, RoundCause, Verdict,
};
use kinestate::{AnyMachine, Easing, Instance, Outcome, Value};

use crate::{knight, ms, names};

kinestate::machine! {
    Gate {
        inputs { power: f32 = 1.0, knock: trigger(50ms) }
        Shut { properties { Lamp.glow: 0.5 } on Push after 1s when power > 2.0 && free() => Open over 200ms do creak; }
        Open { Wide {} }
        _ { on Slam => Shut; }
    }
}

struct Yard;

impl GateHost for Yard {
    fn free(&mut self, _: &GateContext<'_>) -> bool {
        true
    }

    fn creak(&mut self, _: &mut GateContext<'_>) {}
}

fn read_the_gate(machine: &impl AnyMachine) {
    let view: MachineView<'_> = MachineView::of(machine);
    let chart: ChartView<'_> = view.chart();
    assert_eq!((chart.name(), chart.has_listeners()), (Some("Gate"), false));
    assert_eq!(
        names(chart.events().chain(chart.guards()).chain(chart.actions())),
        ["Push", "Slam", "free", "creak"]
    );
    assert_eq!(
        (
            chart.inputs().len(),
            chart.regions().len(),
            chart.states().len(),
            chart.transitions().len()
        ),
        (2, 2, 3, 2)
    );

    let power: InputView<'_> = chart.input("power").unwrap();
    let range: Option<RangeInclusive<f32>> = power.tested_range();
    assert_eq!((power.name(), power.index(), range), ("power", 0, Some(2.0..=2.0)));
    assert_eq!(
        (power.default_value(), view.input(power)),
        (Value::Number(1.0), Some(Value::Number(1.0)))
    );
    assert_eq!(chart.input("knock").unwrap().buffer(), Some(ms(50)));
    assert!(!matches!(power.input_type(), InputType::Bool | InputType::Trigger));
    assert_eq!(power.input_type(), InputType::Number);

    let root: RegionView<'_> = chart.layers().next().unwrap();
    let [shut, open]: [StateView<'_>; 2] = Vec::from_iter(root.states()).try_into().unwrap();
    assert_eq!((root.owner(), root.initial_state(), root.wildcards().count()), (None, shut, 1));
    assert_eq!((open.parent(), open.region(), open.regions().count()), (None, root, 1));
    assert!(open.children().eq(["Open/Wide"]) && chart.state("Open") == Some(open));

    let push: TransitionView<'_> = shut.transitions().next().unwrap();
    assert_eq!(
        (push.source(), push.region(), push.list_index(), push.event()),
        (Some(shut), root, 0, Some("Push"))
    );
    assert_eq!(push.target(), TransitionTarget::State(open));
    assert!(!matches!(
        push.target(),
        TransitionTarget::None | TransitionTarget::Exit | TransitionTarget::Pop
    ));
    assert_eq!((push.time_conditions().count(), names(push.conditions()).len()), (1, 2));
    assert!(push.label().to_string().starts_with("on Push"));
    assert_eq!((push.duration(), push.easing()), (ms(200), Easing::Linear));
    assert_eq!(chart.transition(push.index()), Some(push));

    let glow: PropertyView<'_> = chart.property("Lamp.glow").unwrap();
    assert!(chart.properties().eq([glow]) && view.is_driven(glow));
    assert_eq!((glow.path().field, glow.texts().count()), ("Lamp.glow", 0));
    assert_eq!(HashSet::from([shut, open, shut]).len(), 2);
    assert_eq!(view.value(glow), Some(Value::Number(0.5)));
    assert!(view.is_running() && view.is_active(shut) && view.active_states().eq([shut]));
    assert_eq!((view.suspended_states().count(), view.previous(root)), (0, None));
    assert_eq!((view.time_in(shut), view.play_position(shut)), (Some(Duration::ZERO), None));
}

#[test]
fn one_function_views_either_kind_of_machine() {
    let (mut typed, mut loaded) = (Gate::new(), Instance::new(&Gate::JSON.parse().unwrap()));
    typed.start(&mut Yard);
    loaded.start(&mut ());
    read_the_gate(&typed);
    read_the_gate(&loaded);
    assert_eq!(MachineView::of(&typed).checksum(), loaded.checksum());
}

#[test]
fn timelines_are_viewed() {
    let mut knight = knight();
    let chart = knight.chart().clone();
    let timeline: TimelineView<'_> =
        chart.view().timelines().find(|it| it.properties().len() > 0).unwrap();
    let property = timeline.properties().next().unwrap();
    assert!(timeline.path().ends_with(".estl") && timeline.value_at(property, ms(0)).is_some());
    assert!(timeline.cues().all(|cue| cue.time <= timeline.duration()));
    assert!(timeline.state().timelines().any(|it| it.is_looping() == timeline.is_looping()));

    knight.request(timeline.state().name(), &mut ()).unwrap();
    assert_eq!(MachineView::of(&knight).timeline_position(timeline), Some(Duration::ZERO));
    assert_eq!(knight.play_position(timeline.state().name()), Ok(Some(Duration::ZERO)));
}

#[test]
fn well_known_paths_have_a_meaning() {
    for (path, meaning) in [
        ("enabled", PropertyMeaning::Enabled),
        ("Transform.position", PropertyMeaning::Position),
        ("Transform.rotation", PropertyMeaning::Rotation),
        ("Transform.scale", PropertyMeaning::Scale),
        ("Sprite.color", PropertyMeaning::Color),
        ("Sprite.texture", PropertyMeaning::Texture),
        ("Sprite.size", PropertyMeaning::SpriteSize),
        ("UIRect.size", PropertyMeaning::RectSize),
    ] {
        assert_eq!(PropertyPath::parse(path).meaning, Some(meaning));
    }
    let PropertyPath { child_path, field, part, .. } = PropertyPath::parse("Arm/Transform.scale.x");
    assert_eq!((child_path, field, part), ("Arm", "Transform.scale.x", "x"));
}

#[test]
fn calls_are_explained() {
    let mut gate = Explainer::new(Gate::new());
    gate.start(&mut Yard);
    gate.request(GateState::Open, &mut Yard);
    gate.restart(GateState::Open, &mut Yard);
    gate.send(GateEvent::Slam, &mut Yard);
    gate.update(ms(10), &mut Yard);
    gate.send(GateEvent::Push, &mut Yard);

    let why: Explanation<'_> = gate.why();
    let ExplainedRound { title, cause, outcome, transitions, .. } = why.rounds().remove(0);
    let ExplainedTransition { transition, verdict, reason, .. } = &transitions[0];
    assert_eq!(
        (outcome, *verdict, transition.event()),
        (Outcome::ConditionDenied, Verdict::Failed, Some("Push"))
    );
    assert!(why.to_string().contains(&title) && why.to_string().contains(reason));
    assert_eq!(
        why.about(transition.source().unwrap()).rounds()[0].transitions[1].verdict,
        Verdict::NotAsked
    );
    let shut = transition.source().unwrap();
    assert_eq!(cause, RoundCause::Event("Push"));
    let of_states = [RoundCause::Done, RoundCause::Request, RoundCause::Restart].map(|it| it(shut));
    assert!(
        !of_states.contains(&cause) && !matches!(cause, RoundCause::Start | RoundCause::Update)
    );
    let others = [
        Verdict::Fired,
        Verdict::AlreadyActive,
        Verdict::OnStack,
        Verdict::NothingToResume,
        Verdict::Dropped,
    ];
    assert!(!others.contains(verdict));
    gate.stop(&mut Yard);
    assert!(!gate.into_inner().is_running());

    let mut loaded = Explainer::new(Instance::new(&Gate::JSON.parse().unwrap()));
    loaded.start(&mut ());
    loaded.request("Open", &mut ()).unwrap();
    loaded.restart("Open", &mut ()).unwrap();
    assert_eq!(loaded.send("Slam", &mut ()).unwrap().outcome, loaded.why().rounds()[0].outcome);
}
