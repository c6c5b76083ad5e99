use super::PetActivity::{Attentive, Curious, Idle};
use super::PetExpression::{Happy, Neutral};
use super::*;

const GREET: Key = Key::Key1;

impl World {
    fn wait(&mut self, millis: u64) -> (PetActivity, PetExpression) {
        self.update(&Input::default(), Duration::from_millis(millis));
        self.mood()
    }

    fn press(&mut self, key: Key) -> (PetActivity, PetExpression) {
        self.update(&Input::press(key), Duration::ZERO);
        self.mood()
    }

    fn mood(&self) -> (PetActivity, PetExpression) {
        self.pet.active().zip(self.pet.active()).unwrap()
    }
}

#[test]
fn every_transition_changes_its_region() {
    let mut world = World::new();
    let moods = [
        world.mood(),
        world.press(GREET),
        world.wait(5_000),
        world.wait(3_000),
        world.wait(7_000),
        world.press(GREET),
    ];
    let mut moves: Vec<(PetState, PetState)> = Vec::new();
    for [before, after] in moods.array_windows() {
        moves.extend([(before.0.into(), after.0.into()), (before.1.into(), after.1.into())]);
    }
    moves.retain(|(from, to)| from != to);
    moves.sort();
    moves.dedup();
    assert_eq!(moves.len(), 6);
    assert_eq!(Pet::JSON.matches("\"target\"").count(), 6, "those are all the transitions");
}

#[test]
fn greeted_just_before_it_turns_curious_it_starts_its_wait_afresh() {
    let mut world = World::new();
    assert_eq!(world.wait(9_999), (Idle, Neutral));
    assert_eq!(world.press(GREET), (Attentive, Happy));
    assert_eq!(world.wait(4_999), (Attentive, Happy));
    assert_eq!(world.wait(1), (Idle, Happy), "it settles while it still looks happy");
    assert_eq!(world.wait(9_999), (Idle, Neutral));
    assert_eq!(world.wait(1), (Curious, Neutral));
}

#[test]
fn an_hour_takes_one_transition_in_each_region() {
    let mut world = World::new();
    world.press(GREET);
    assert_eq!(world.press(Key::H), (Idle, Neutral));
    assert_eq!(world.pet.time_in(Idle), Some(Duration::ZERO));
    assert_eq!(world.press(Key::H), (Curious, Neutral));
}

#[test]
fn codes_with_no_transition_change_nothing_and_unknown_ones_are_refused() {
    let mut world = World::new();
    world.wait(1_000);
    let before = world.pet;
    for (key, answer) in [
        (Key::Key0, Answer::NoAction),
        (Key::Key2, Answer::Accepted(PetEvent::Feed, Outcome::NotInTable)),
        (Key::Key9, Answer::Refused(9)),
    ] {
        world.press(key);
        assert_eq!((world.answer, world.pet), (Some(answer), before));
    }
}

#[test]
fn a_round_inspects_six_transitions_at_most_and_the_world_fits_96_bytes() {
    const { assert!(Pet::MAX_ROWS_PER_ROUND <= 6) };
    assert!(size_of::<World>() <= 96, "{}", size_of::<World>());
}
