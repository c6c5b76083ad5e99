//! The actor game on an ESP32-C3, with an ST7735 display and six buttons. The wiring is in
//! `docs/firmware.md`. It links, but it has not run on a board.

#![no_std]
#![no_main]

use embedded_hal::delay::DelayNs;
use embedded_hal_bus::spi::ExclusiveDevice;
use esp_hal::clock::CpuClock;
use esp_hal::gpio::{Input, InputConfig, Level, Output, OutputConfig, Pull};
use esp_hal::spi::master::{Config, Spi};
use esp_hal::time::{Duration, Instant, Rate};
use kinestate_actor::{Buttons, Game, SCREEN};
use mipidsi::interface::SpiInterface;
use mipidsi::models::ST7735s;
use mipidsi::options::ColorOrder;

esp_bootloader_esp_idf::esp_app_desc!();

/// The panel's offset in the controller's memory. It differs from module to module.
const DISPLAY_OFFSET: (u16, u16) = (2, 1);
/// The shortest frame. Buttons are read once a frame, which is slow enough to debounce them.
const FRAME: Duration = Duration::from_millis(33);

#[esp_hal::main]
fn main() -> ! {
    let chip = esp_hal::init(esp_hal::Config::default().with_cpu_clock(CpuClock::max()));

    let pulled_up = InputConfig::default().with_pull(Pull::Up);
    let up = Input::new(chip.GPIO0, pulled_up);
    let down = Input::new(chip.GPIO1, pulled_up);
    let left = Input::new(chip.GPIO3, pulled_up);
    let right = Input::new(chip.GPIO4, pulled_up);
    let attack = Input::new(chip.GPIO5, pulled_up);
    let hurt = Input::new(chip.GPIO9, pulled_up);

    let bus = Spi::new(chip.SPI2, Config::default().with_frequency(Rate::from_mhz(15)))
        .expect("the SPI clock can be divided to this rate")
        .with_sck(chip.GPIO6)
        .with_mosi(chip.GPIO7);
    let chip_select = Output::new(chip.GPIO10, Level::High, OutputConfig::default());
    let data_or_command = Output::new(chip.GPIO21, Level::Low, OutputConfig::default());
    let Ok(device) = ExclusiveDevice::new(bus, chip_select, Spin);
    let mut outgoing = [0; 512];
    let interface = SpiInterface::new(device, data_or_command, &mut outgoing);
    let mut display = mipidsi::Builder::new(ST7735s, interface)
        .display_size(SCREEN.width as u16, SCREEN.height as u16)
        .display_offset(DISPLAY_OFFSET.0, DISPLAY_OFFSET.1)
        .color_order(ColorOrder::Bgr)
        .init(&mut Spin)
        .expect("the size and offset fit the controller");

    let (mut game, mut last_frame) = (Game::new(), Instant::now());
    loop {
        while last_frame.elapsed() < FRAME {}
        let now = Instant::now();
        let dt = now - core::mem::replace(&mut last_frame, now);
        let buttons = Buttons {
            up: up.is_low(),
            down: down.is_low(),
            left: left.is_low(),
            right: right.is_low(),
            attack: attack.is_low(),
            hurt: hurt.is_low(),
        };
        game.update(buttons, core::time::Duration::from_micros(dt.as_micros()));
        // Every frame is sent whole, so the next one mends a frame that failed.
        _ = game.draw_in_strips(&mut display);
    }
}

/// Waits by watching the system timer. esp-hal's own delay is not part of its stable API.
struct Spin;

impl DelayNs for Spin {
    fn delay_ns(&mut self, nanos: u32) {
        let start = Instant::now();
        while start.elapsed().as_micros() <= u64::from(nanos.div_ceil(1_000)) {}
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
