//! Plays the actor game on scripted buttons, and prints the hash of the frames that it draws.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    cortex_m_semihosting::hprintln!("{}", kinestate_traces::game_report());
    kinestate_cortex_m0::exit(true)
}
