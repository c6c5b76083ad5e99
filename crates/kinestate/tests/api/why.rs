//! The reasons that a game can get for its last call.

use kinestate::view::MachineView;
use kinestate::why::{Explainer, Explanation, Verdict};
use kinestate::{Instance, Outcome};

use crate::support::{Log, chart, ms};

kinestate::machine! {
    Hero {
        inputs { hp: f32 = 3.0, jump: trigger }
        Ground {
            on Pause => push Ground;
            on Pause => pop;
            on Pause => push Menu send Beep;
            on Pause => Air;
            after 100ms when jump => Air;
        }
        Air {}
        Menu { on Beep set hp 0.0; }
        _ { when hp <= 0.0 => Menu; when hp < 1.0 => Air; }
    }
}

fn verdicts(why: Explanation<'_>) -> Vec<(Outcome, Vec<Verdict>)> {
    let rounds = why.rounds().into_iter();
    rounds
        .map(|round| (round.outcome, round.transitions.iter().map(|it| it.verdict).collect()))
        .collect()
}

#[test]
fn each_round_of_a_chain_gives_its_verdicts_for_a_macro_and_for_a_file() {
    let (mut typed, mut loaded) =
        (Explainer::new(Hero::new()), Explainer::new(Instance::new(&chart(Hero::JSON))));
    let mut log = Log::default();
    typed.start(&mut ());
    loaded.start(&mut log);
    typed.send(HeroEvent::Pause, &mut ());
    loaded.send("Pause", &mut log).unwrap();
    let pause = vec![Verdict::OnStack, Verdict::NothingToResume, Verdict::Fired, Verdict::NotAsked];
    assert_eq!(
        verdicts(typed.why()),
        [(Outcome::Taken, pause), (Outcome::Taken, vec![Verdict::Fired])]
    );
    assert_eq!(typed.why().to_string(), loaded.why().to_string());
    assert_eq!(log.take(), ["enter Ground", "suspend Ground", "enter Menu"]);

    typed.update(ms(16), &mut ());
    assert_eq!(
        verdicts(typed.why()),
        [(Outcome::Unchanged, vec![Verdict::AlreadyActive, Verdict::NotAsked])]
    );
}

#[test]
fn a_press_that_came_too_early_is_named() {
    let mut hero = Explainer::new(Hero::new());
    hero.start(&mut ());
    hero.fire_jump();
    hero.update(ms(50), &mut ());
    assert_eq!(hero.why().rounds()[0].transitions[0].reason, "after 100ms: 50ms to go");
    hero.update(ms(50), &mut ());
    assert_eq!(
        hero.why().rounds()[0].transitions[0].to_string(),
        "Ground → Air: jump: jump is false (jump had already dropped at 50ms, unused)"
    );
}

#[test]
fn a_reload_leaves_nothing_of_the_old_chart_to_explain() {
    let mut hero = Explainer::new(Instance::new(&chart(Hero::JSON)));
    hero.start(&mut ());
    hero.fire("jump").unwrap();
    hero.update(ms(16), &mut ());
    let old = hero.chart().clone();
    hero.reload(&chart("{states: {Ground: {}}}"));
    assert!(hero.why().rounds().is_empty());

    hero.update(ms(16), &mut ());
    assert_eq!(hero.why().to_string(), "update pass: no transition was asked\n");
    assert!(hero.why().about(old.view().state("Air").unwrap()).rounds().is_empty());
    assert!(MachineView::of(&hero.into_inner()).is_running());
}
