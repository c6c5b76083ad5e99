//! A game of reflexes for one lamp and one button: press while it is lit.

#![cfg_attr(not(test), no_std)]

use core::time::Duration;

kinestate::machine! {
    Reflex {
        inputs { score: f32 }
        Dark { after 1s => Lit; on Press set score 0.0; }
        Lit { after 300ms => Dark; on Press => Dark add score 1.0; }
    }
}

/// The score of a player who presses at these milliseconds.
pub fn play(presses: &[u32]) -> f32 {
    let mut game = Reflex::new();
    game.start(&mut ());
    for now in 1..5000 {
        game.update(Duration::from_millis(1), &mut ());
        if presses.contains(&now) {
            game.send(ReflexEvent::Press, &mut ());
        }
    }
    game.score()
}

#[cfg(not(test))]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

#[test]
fn pressing_early_loses_the_score() {
    assert_eq!([play(&[1100, 2200]), play(&[1100, 1200])], [2.0, 0.0]);
}
