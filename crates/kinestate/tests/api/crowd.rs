//! A crowd's own behaviour: sleep, refusals, allocation and reused slots.

use kinestate::{
    Chart, Context, Crowd, CrowdHost, ErrorKind, Guard, Instance, InstanceId, Outcome, State,
};

use crate::support::{chart, ms};

fn runners(count: usize) -> (Crowd, Vec<InstanceId>) {
    let mut crowd = Crowd::new(&runner());
    let ids = (0..count).map(|_| crowd.spawn(&mut ())).collect();
    crowd.update(ms(16), &mut ());
    (crowd, ids)
}

fn runner() -> Chart {
    chart("{inputs: [{name: 'speed', type: 'number'}], states: {
        idle: {properties: {lean: 0}, transitions: [{when: 'speed > 1', target: 'run', duration: 0.2}, {when: 'speed < 0 && slips()', target: 'run'}]},
        run: {properties: {lean: 9}, transitions: [{after: 1, target: 'idle', duration: 0.2}]}
    }}")
}

#[test]
fn an_instance_wakes_for_a_threshold_a_deadline_or_a_guard_and_for_nothing_else() {
    let (mut crowd, ids) = runners(100);
    let mut frame = |speeds: &[(usize, f32)], dt| {
        speeds.iter().for_each(|&(slot, speed)| crowd.set(ids[slot], "speed", speed).unwrap());
        crowd.update(ms(dt), &mut ());
        crowd.awake()
    };
    assert_eq!(frame(&[(0, 0.5), (1, 1.0)], 16), 0);
    assert_eq!([frame(&[(0, 1.1)], 16), frame(&[(0, 0.0)], 16)], [1, 1]);
    // The first instance to be somewhere stays awake for one frame more, to see that nothing follows.
    assert_eq!([983, 1, 1, 5000].map(|dt| frame(&[], dt)), [0, 1, 1, 0]);
    assert_eq!(
        [frame(&[(7, -1.0)], 16), frame(&[], 16), frame(&[(7, 0.0)], 16), frame(&[], 16)],
        [1, 1, 1, 0]
    );
}

#[test]
fn what_is_refused_changes_nothing() {
    let (mut crowd, ids) = runners(9);
    assert!(crowd.despawn(ids[3]) && !crowd.despawn(ids[3]));
    let heir = crowd.spawn(&mut ());
    assert_eq!((heir.index(), crowd.contains(ids[3]), crowd.slots()), (3, false, 9));
    let mut column = [5.0; 9];
    column[2] = f32::INFINITY;
    let refusals = [
        crowd.set(ids[3], "speed", 5.0),
        crowd.set(heir, "speed", f32::NAN),
        crowd.set_all("speed", &column),
        crowd.set_all("speed", &[5.0; 8]),
    ];
    let kinds = refusals.map(|refusal| refusal.unwrap_err().kind());
    assert_eq!(
        kinds,
        [ErrorKind::Despawned, ErrorKind::NotFinite, ErrorKind::NotFinite, ErrorKind::WrongLength]
    );
    assert!(crowd.ids().all(|id| crowd.get(id, "speed") == Ok(0.0)));
}

#[test]
fn setting_each_is_setting_one_by_one_and_gives_the_first_refusal() {
    // Lists of every length around a batch, with slots in two shards and some of them twice.
    for len in [0, 1, 127, 128, 129, 256, 700] {
        let (mut crowd, ids) = runners(4100);
        let mut singly = crowd.clone();
        let pairs = (0..len).map(|at: usize| (ids[4099 - at % 300 * 13], (at % 7) as f32 - 2.0));
        crowd.set_each("speed", pairs.clone()).unwrap();
        pairs.for_each(|(id, speed)| singly.set(id, "speed", speed).unwrap());
        crowd.update(ms(16), &mut ());
        singly.update(ms(16), &mut ());
        assert_eq!((crowd.checksum(), crowd.awake()), (singly.checksum(), singly.awake()), "{len}");
    }

    let (mut crowd, ids) = runners(3);
    let beyond = InstanceId::from_bits(1 << 32 | 1 << 20).unwrap();
    let refusals = [(beyond, 1.0, ErrorKind::Despawned), (ids[1], f32::NAN, ErrorKind::NotFinite)];
    for (first, (id, speed, kind)) in [4.0, 5.0].into_iter().zip(refusals) {
        let refusal = crowd
            .set_each("speed", [(ids[0], first), (id, speed), (beyond, 0.0), (ids[2], -first)]);
        assert_eq!(refusal.unwrap_err().kind(), kind);
        assert!(
            crowd.ids().map(|id| crowd.get::<f32>(id, "speed").unwrap()).eq([first, 0.0, -first])
        );
    }
}

#[test]
fn a_column_may_have_anything_in_its_empty_slots() {
    let (mut crowd, ids) = runners(9);
    crowd.despawn(ids[3]);
    crowd.despawn(ids[4]);
    let mut column = [5.0; 9];
    column[3] = f32::NAN;
    crowd.set_all("speed", &column).unwrap();
    crowd.update(ms(16), &mut ());
    assert_eq!(crowd.transitions().count(), 7);
    assert!(crowd.ids().all(|id| crowd.get(id, "speed") == Ok(5.0)));
}

#[test]
fn in_steady_state_nothing_is_allocated_whatever_comes_and_goes() {
    let (mut crowd, mut ids) = runners(5000);
    let mut snapshot = crowd.snapshot();
    let mut frames = |count: usize| {
        for frame in 0..count {
            for slot in (frame % 100..ids.len()).step_by(100) {
                crowd.set(ids[slot], "speed", 2.0).unwrap();
                crowd.despawn(ids[slot * 7 % 5000]);
                ids[slot * 7 % 5000] = crowd.spawn(&mut ());
            }
            crowd.update(ms(50), &mut ());
            crowd.snapshot_into(&mut snapshot);
        }
    };
    frames(300);
    assert_eq!(allocation_counter::measure(|| frames(300)).count_total, 0);
}

#[test]
fn a_game_can_prepare_a_reused_slot_before_the_first_hook() {
    struct Names {
        by_slot: [&'static str; 1],
        entered: Vec<&'static str>,
    }
    impl CrowdHost for Names {
        fn enter(&mut self, id: InstanceId, _: State<'_>, _: &mut Context<'_>) {
            self.entered.push(self.by_slot[id.index()]);
        }
    }
    let (mut crowd, mut host) =
        (Crowd::new(&runner()), Names { by_slot: ["orc"], entered: Vec::new() });
    let orc = crowd.spawn(&mut host);
    crowd.despawn(orc);

    let elf = crowd.spawn_stopped();
    crowd.update(ms(16), &mut host);
    host.by_slot[elf.index()] = "elf";
    let outcomes = [(); 2].map(|()| crowd.start(elf, &mut host).unwrap().outcome);
    assert_eq!(outcomes, [Outcome::Taken, Outcome::Refused]);
    assert_eq!(crowd.start(orc, &mut host).unwrap_err().kind(), ErrorKind::Despawned);
    assert_eq!(host.entered, ["orc", "elf"]);
}

#[cfg(feature = "parallel")]
mod parallel {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    struct Slippery(AtomicUsize);

    impl CrowdHost for &Slippery {
        fn guard(&mut self, id: InstanceId, _: Guard<'_>, _: &Context<'_>) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed);
            id.index().is_multiple_of(3)
        }
    }

    #[test]
    fn threads_give_the_same_results_in_the_same_order() {
        let play = |parallel| {
            let ((mut crowd, _), host, mut told) = (runners(9000), Slippery(0.into()), Vec::new());
            for frame in 0..12 {
                crowd
                    .set_all(
                        "speed",
                        &Vec::from_iter(
                            (0..9000).map(|slot| ((slot * 7 + frame) % 5) as f32 - 1.0),
                        ),
                    )
                    .unwrap();
                if parallel {
                    crowd.par_update(ms(150), &host)
                } else {
                    crowd.update(ms(150), &mut &host)
                }
                told.extend(
                    crowd.transitions().map(|taken| {
                        (taken.instance, taken.target.map(|state| state.index() as f32))
                    }),
                );
                told.extend(crowd.changed().map(|(id, _, value)| (id, value.as_number())));
            }
            (told, host.0.into_inner())
        };
        let (told, asked) = play(false);
        assert!(told.len() > 9000 && asked > 0 && play(true) == (told, asked));
    }
}

#[test]
fn a_polled_guard_is_asked_once_an_update_and_sees_the_instance_as_it_is_then() {
    /// Sees from the frame that is the instance's index on.
    struct Lookout(usize, Vec<String>);
    impl CrowdHost for Lookout {
        fn guard(&mut self, id: InstanceId, guard: Guard<'_>, context: &Context<'_>) -> bool {
            let (time, tap) =
                (context.time_in("calm").unwrap(), context.get::<bool>("tap").unwrap());
            self.1.push(format!("{} {guard} {:?} {tap}", id.index(), time.unwrap()));
            guard == "is_awake" || self.0 > id.index()
        }
    }
    let mut crowd = Crowd::new(&chart(
        "{inputs: [{name: 'tap', type: 'trigger'}], states: {
            calm: {transitions: [{when: 'is_awake() && sees()', target: 'alert'}]}, alert: {}
        }}",
    ));
    let ids = [(); 2].map(|()| crowd.spawn(&mut ()));
    let frame = |crowd: &mut Crowd, number| {
        let mut lookout = Lookout(number, Vec::new());
        crowd.update(ms(10), &mut lookout);
        lookout.1
    };
    assert_eq!(frame(&mut crowd, 0).len(), 4);
    crowd.fire(ids[1], "tap").unwrap();
    assert_eq!(
        frame(&mut crowd, 1),
        ["0 is_awake 20ms false", "0 sees 20ms false", "1 is_awake 20ms true", "1 sees 20ms true"]
    );
    assert_eq!(frame(&mut crowd, 1), ["1 is_awake 30ms false", "1 sees 30ms false"]);
    assert!(crowd.ids_in("alert").unwrap().eq([ids[0]]));
}

#[test]
fn a_whole_column_wakes_the_instances_whose_number_crosses_a_threshold() {
    for when in ["n > 1", "n > 1 && n < 3", "n > 1 && n < 3 && n != 2", "n * n > 1"] {
        let chart = chart(&format!(
            "{{inputs: [{{name: 'n', type: 'number'}}], states: {{
                a: {{transitions: [{{when: '{when}', target: 'b'}}]}},
                b: {{transitions: [{{when: '!({when})', target: 'a'}}]}}
            }}}}"
        ));
        let (mut crowd, mut random) = (Crowd::new(&chart), fastrand::Rng::with_seed(1));
        let mut single = Instance::new(&chart);
        single.start(&mut ());
        // More than two runs of lanes that are compared together, and some left over.
        let mut singles = Vec::from_iter((0..75).map(|_| (crowd.insert(&single), single.clone())));
        for _ in 0..20 {
            let column = Vec::from_iter(singles.iter().map(|_| f32::from(random.u8(..8)) / 2.0));
            crowd.set_all("n", &column).unwrap();
            crowd.update(ms(1), &mut ());
            for (id, single) in &mut singles {
                single.set("n", column[id.index()]).unwrap();
                single.update(ms(1), &mut ());
                assert_eq!(crowd.instance(*id).unwrap().checksum(), single.checksum(), "{when}");
            }
        }
    }
}

#[test]
fn a_negative_zero_beneath_a_blend_has_the_sign_that_it_has_in_an_instance() {
    let chart = chart(
        "{inputs: [{name: 'mix', type: 'number'}], properties: {y: -0.0}, states: {
            a: {type: 'blend1d', blendInput: 'mix', blendStates: [{properties: {x: 0}}, {threshold: 1, properties: {x: 1}}]},
            b: {properties: {y: 1}},
        }}",
    );
    let (mut crowd, mut single) = (Crowd::new(&chart), Instance::new(&chart));
    single.start(&mut ());
    let id = crowd.insert(&single);
    for mix in [0.0, 0.5, 1.0] {
        assert_eq!(crowd.set(id, "mix", mix), single.set("mix", mix));
        crowd.update(ms(1), &mut ());
        assert_eq!(format!("{:?}", crowd.value(id, "y")), format!("{:?}", single.value("y")));
    }
}

#[test]
fn a_blend_of_any_size_plays_as_in_an_instance() {
    let (line, plane) =
        ("type: 'blend1d', blendInput: 'n'", "type: 'blend2d', blendInput: 'n', blendInputY: 'n'");
    let nearest = &format!("{line}, blendMode: 'nearest'");
    let kinds = [
        (line, "threshold: #", 256),
        (nearest, "threshold: #", 255),
        (plane, "position: [#, @]", 16),
        ("type: 'blendDirect'", "mixValue: #", 16),
    ];
    // Each kind has the most entries that a crowd keeps, and one more. A `nearest` blend may have 256 at most.
    for (kind, place, len) in kinds
        .into_iter()
        .flat_map(|(kind, place, most)| [most, most + 1].map(|len| (kind, place, len)))
    {
        let entry = |at: usize| {
            let [x, y] = [at, at * 7 % len].map(|it| (it as f32 / len as f32).to_string());
            let place = place.replace('#', &x).replace('@', &y);
            format!("{{{place}, properties: {{x: {at}}}, timeline: {{duration: 1}}}}")
        };
        let entries = Vec::from_iter((0..len).map(entry)).join(", ");
        let chart = chart(&format!(
            "{{inputs: [{{name: 'n', type: 'number'}}], states: {{a: {{{kind}, blendStates: [{entries}]}}}}}}"
        ));
        let (mut crowd, mut single) = (Crowd::new(&chart), Instance::new(&chart));
        single.start(&mut ());
        let id = crowd.insert(&single);
        for n in [0.0, 0.503, 0.994, 2.0, 0.5].into_iter().flat_map(|n: f32| [n; 3]) {
            crowd.set(id, "n", n).unwrap();
            single.set("n", n).unwrap();
            crowd.update(ms(16), &mut ());
            single.update(ms(16), &mut ());
            assert_eq!(crowd.value(id, "x"), single.value("x"), "{kind}, {len} at {n}");
            let clips = crowd.clips(id).unwrap().map(|it| (it.weight(), it.position()));
            assert!(clips.eq(single.clips().map(|it| (it.weight(), it.position()))));
        }
    }
}
