kinestate::machine! {
    M1 { Idle {} Idle {} }
}

kinestate::machine! {
    M2 { inputs { a: bool, a: f32 } Idle {} }
}

kinestate::machine! {
    M3 { events { Go, Go } Idle {} }
}

kinestate::machine! {
    M4 { Idle { on Go => Idle on Stop => Idle; } }
}

fn main() {}
