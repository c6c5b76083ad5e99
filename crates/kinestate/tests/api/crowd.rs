//! A crowd's own behaviour: sleep, refusals, allocation and reused slots.

use kinestate::{Chart, Context, Crowd, CrowdHost, ErrorKind, Guard, InstanceId, Outcome, State};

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
