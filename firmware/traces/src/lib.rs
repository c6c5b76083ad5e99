//! Scripted runs of a logic machine, two animated ones and the actor game, each reduced to a hash.
//!
//! `firmware/check` requires the same hashes on the desktop and on a Cortex-M0.

#![no_std]

mod animated;
mod game;
mod logic;
mod skeletal;

use core::fmt;

use kinestate::Value;

/// What both platforms print for the three machines.
pub fn report() -> impl fmt::Display {
    fmt::from_fn(|f| {
        writeln!(f, "logic {:016x}\nanimated {:016x}", logic::run(), animated::run())?;
        write!(f, "skeletal {:016x}", skeletal::run())
    })
}

/// What both platforms print for the game.
pub fn game_report() -> impl fmt::Display {
    fmt::from_fn(|f| {
        let (game, frames) = game::run();
        let (transitions, overflows) = (game.journal().count(), game.actor().overflows());
        write!(f, "game {frames:016x} (transitions {transitions}, overflows {overflows})")
    })
}

/// A hash of everything that happens (FNV-1a), and the random numbers that script the run.
struct Trace {
    hash: u64,
    dice: u32,
}

impl Trace {
    const fn new() -> Self {
        Self { hash: 0xCBF2_9CE4_8422_2325, dice: 1 }
    }

    fn note(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    }

    fn note_value(&mut self, property: u8, value: Value<'_>) {
        self.note(&[property]);
        match value {
            Value::Number(number) => self.note(&number.to_le_bytes()),
            other => self.note(&[u8::from(other == Value::Bool(true))]),
        }
    }

    /// A number below `sides`.
    fn roll(&mut self, sides: u32) -> u32 {
        self.dice = self.dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.dice >> 16) % sides
    }

    /// An uneven frame of about 1/60 s.
    fn frame(&mut self) -> core::time::Duration {
        core::time::Duration::from_nanos(u64::from(12_000_000 + 151 * self.roll(60_000)))
    }
}
