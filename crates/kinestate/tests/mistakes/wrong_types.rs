kinestate::machine! {
    M1 { inputs { speed: f32 } Idle { when speed => Idle; } }
}

kinestate::machine! {
    M2 { inputs { on: bool } Idle { enter add on 1; } }
}

kinestate::machine! {
    M3 { inputs { a: bool } Idle { enter fire a; } }
}

kinestate::machine! {
    M4 { inputs { a: f32 } listeners { pointer_up => toggle a; } Idle {} }
}

kinestate::machine! {
    M5 { inputs { a: trigger = true } Idle {} }
}

kinestate::machine! {
    M6 { inputs { a: bool(1s) } Idle {} }
}

fn main() {}
