//! The loop of `actor.rs` with no machine in it, to subtract from its size.

#![no_std]
#![no_main]

use kinestate_cortex_m0::{read, show};

#[cortex_m_rt::entry]
fn main() -> ! {
    loop {
        show(read());
    }
}
