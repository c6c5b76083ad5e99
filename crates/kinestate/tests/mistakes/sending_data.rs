kinestate::machine! {
    M1 { events { Go, Hit { damage: u8 } } Idle { on Go send Hit; } }
}

fn main() {}
