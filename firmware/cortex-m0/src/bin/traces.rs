//! Prints the hashes of the scripted runs.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    cortex_m_semihosting::hprintln!("{}", kinestate_traces::report());
    kinestate_cortex_m0::exit(true)
}
