//! Looking inside charts and machines.

use kinestate::view::{ChartView, InputType, MachineView, StateView, TransitionTarget};
use kinestate::{Easing, Instance, Value};
use kinestate_random::Style;

use crate::invariants::for_each_case;
use crate::support::{chart, in_memory, ms, names, started};

kinestate::machine! {
    Knight {
        inputs { speed: f32 = 1.5, armed: bool = true, jump: trigger(100ms) }
        layer Legs {
            Idle { when speed > 3.0 || !armed => Run over 200ms ease_out_back; interrupt on Hit if weak() => push Stunned do groan; }
            Run { properties { Sprite.color.a: 0.5 } Slow { when jump => exit; } Fast {} on done => Idle; }
            Stunned { after 1s => pop; }
            _ { on Rest do sigh; }
        }
        layer Arms { initial Low; High {} Low {} }
    }
}

fn outline(chart: ChartView<'_>) -> Vec<String> {
    let inputs = chart.inputs().map(|it| {
        format!("{it}: {:?} = {} {:?}", it.input_type(), it.default_value(), it.buffer())
    });
    let regions = chart.regions().map(|it| {
        format!(
            "{it}: {:?} from {}",
            Vec::from_iter(it.states().map(StateView::name)),
            it.initial_state()
        )
    });
    let transitions =
        chart.transitions().map(|it| format!("#{} {it} {}", it.list_index(), it.label()));
    let named = chart
        .events()
        .chain(chart.guards())
        .chain(chart.actions())
        .chain(chart.properties().map(|it| it.name()));
    inputs.chain(regions).chain(transitions).chain([Vec::from_iter(named).join(" ")]).collect()
}

#[test]
fn a_macro_and_its_file_show_the_same_chart() {
    let (knight, loaded) = (Knight::new(), chart(Knight::JSON));
    let mut lines = outline(MachineView::of(&knight).chart());
    assert_eq!(lines, outline(loaded.view()));
    lines.sort();
    let expected = [
        "#0 Legs/Idle → Legs/Run when speed > 3.0 || !armed",
        "#0 Legs/Run → Legs/Idle on __done__",
        "#0 Legs/Run/Slow → __exit__ when jump",
        "#0 Legs/Stunned → __pop__ after 1s",
        "#0 __any__ (no target) on Rest",
        "#1 Legs/Idle → Legs/Stunned on Hit when weak()",
        r#"Arms: ["Arms/High", "Arms/Low"] from Arms/Low"#,
        "Hit Rest weak groan sigh Sprite.color.a",
        r#"Legs/Run: ["Legs/Run/Slow", "Legs/Run/Fast"] from Legs/Run/Slow"#,
        r#"Legs: ["Legs/Idle", "Legs/Run", "Legs/Stunned"] from Legs/Idle"#,
        "armed: Bool = true None",
        "jump: Trigger = false Some(100ms)",
        "speed: Number = 1.5 None",
    ];
    assert_eq!(lines, expected);

    let run = loaded.view().state("/Legs/Idle").unwrap().transitions().nth(1).unwrap();
    assert_eq!(run.target(), TransitionTarget::State(loaded.view().state("Legs/Run").unwrap()));
    assert_eq!((run.duration(), run.easing()), (ms(200), Easing::OutBack));
    assert_eq!(loaded.view().input("jump").unwrap().input_type(), InputType::Trigger);
    assert!(loaded.view().transition(loaded.view().transitions().len()).is_none());
}

#[test]
fn an_or_beside_other_conditions_keeps_its_meaning() {
    let chart = chart(
        "{inputs: [{name: 'hp', type: 'number'}], states: {a: {transitions: [
        {conditions: [{inputName: 'hp', comparator: 'gt', value: 0}], when: 'x() || y()'}, {}]}}}",
    );
    let causes = Vec::from_iter(chart.view().transitions().map(|it| it.label().to_string()));
    assert_eq!(causes, ["when hp > 0 && (x() || y())", "always"]);
}

#[test]
fn every_state_and_transition_is_reached_once_from_the_layers() {
    fn walk<'c>(
        region: kinestate::view::RegionView<'c>,
        states: &mut Vec<&'c str>,
        transitions: &mut Vec<usize>,
    ) {
        assert!(region.wildcards().all(|it| it.source().is_none() && it.region() == region));
        transitions.extend(region.wildcards().map(|it| it.index()));
        for state in region.states() {
            assert_eq!((state.region(), state.parent()), (region, region.owner()));
            assert!(state.transitions().all(|it| it.source() == Some(state)));
            states.push(state.name());
            transitions.extend(state.transitions().map(|it| it.index()));
            state.regions().for_each(|inner| walk(inner, states, transitions));
        }
    }
    for_each_case(&[Style::Ordinary], |_, chart, _| {
        let (mut states, mut transitions) = (Vec::new(), Vec::new());
        chart.view().layers().for_each(|layer| walk(layer, &mut states, &mut transitions));
        transitions.sort_unstable();
        assert_eq!(states, names(chart.states()));
        assert_eq!(transitions, Vec::from_iter(0..chart.view().transitions().len()));
    });
}

#[test]
fn a_view_reads_what_the_instance_does() {
    for_each_case(&[Style::Ordinary], |_, chart, calls| {
        let mut machine = Instance::new(chart);
        for call in calls.iter().take(60) {
            call.make(&mut machine, &mut ());
            let view = MachineView::of(&machine);
            assert!(view.active_states().eq(names(machine.active_states())));
            assert!(view.suspended_states().eq(names(machine.suspended_states())));
            assert_eq!(
                (view.is_running(), view.checksum()),
                (machine.is_running(), machine.checksum())
            );
            for state in view.chart().states() {
                assert_eq!(Ok(view.time_in(state)), machine.time_in(state.name()));
                assert_eq!(Ok(view.play_position(state)), machine.play_position(state.name()));
            }
            for property in view.chart().properties() {
                assert_eq!(Ok(view.value(property)), machine.value(property.name()));
            }
        }
    });
}

#[test]
fn a_view_from_another_chart_stands_for_its_name() {
    let machine =
        started("{inputs: [{name: 'hp', type: 'number', defaultValue: 7}], states: {b: {}}}");
    let other = chart(
        "{inputs: [{name: 'mp', type: 'number'}, {name: 'hp', type: 'bool'}], states: {a: {}, b: {}, c: {}}}",
    );
    let view = MachineView::of(&machine);
    assert_eq!(
        Vec::from_iter(other.view().states().map(|it| view.is_active(it))),
        [false, true, false]
    );
    assert_eq!(
        Vec::from_iter(other.view().inputs().map(|it| view.input(it))),
        [None, Some(Value::Number(7.0))]
    );
}

#[test]
fn a_play_position_wraps_follows_the_heavier_entry_and_stands_still_while_suspended() {
    let timeline =
        |seconds| format!(r#"{{"version": "1.2", "duration": {seconds}, "tracks": []}}"#);
    let files = [("walk.estl", timeline(1)), ("run.estl", timeline(2))];
    let text = "{inputs: [{name: 'speed', type: 'number', defaultValue: 1}], layers: [
        {name: 'A', states: {walk: {timeline: 'walk.estl', timelineWrapMode: 'loop'}, still: {}}},
        {name: 'B', states: {
            move: {type: 'blend1d', blendInput: 'speed', transitions: [{event: 'PAUSE', target: 'menu', push: true}],
                   blendStates: [{timeline: 'walk.estl', threshold: 0}, {timeline: 'run.estl', threshold: 1}]},
            menu: {}}}]}";
    let mut machine = Instance::new(&in_memory(&files).parse("m.json", text).unwrap());
    machine.start(&mut ());
    machine.update(ms(1500), &mut ());
    let positions = |it: &Instance| {
        ["A/walk", "A/still", "B/move"].map(|state| it.play_position(state).unwrap())
    };
    assert_eq!(positions(&machine), [Some(ms(500)), None, Some(ms(1500))]);

    machine.set("speed", 0.25).unwrap();
    machine.send("PAUSE", &mut ()).unwrap();
    machine.update(ms(100), &mut ());
    assert_eq!(positions(&machine), [Some(ms(600)), None, Some(ms(750))]);
    let view = MachineView::of(&machine);
    let each = view.chart().timelines().map(|it| (it.path(), view.timeline_position(it).unwrap()));
    assert!(each.eq([("walk.estl", ms(600)), ("walk.estl", ms(750)), ("run.estl", ms(1500))]));
    assert_eq!(view.chart().input("speed").unwrap().tested_range(), Some(0.0..=1.0));
}
