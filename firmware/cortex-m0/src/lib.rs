//! What the programs share: a panic handler, and stand-ins for a board's inputs and outputs.

#![no_std]

use core::hint::black_box;

use cortex_m as _;
use cortex_m_semihosting::debug;

/// Ends the emulator, with a status for `firmware/check`.
pub fn exit(success: bool) -> ! {
    loop {
        debug::exit(if success { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}

/// An input that the optimiser cannot predict, standing in for buttons or a timer.
pub fn read() -> u32 {
    black_box(0)
}

/// An output that the optimiser cannot drop.
pub fn show(value: u32) {
    black_box(value);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    exit(false)
}
