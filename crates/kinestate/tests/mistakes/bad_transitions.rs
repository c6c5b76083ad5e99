kinestate::machine! {
    M1 { Idle { after 400 => Idle; } }
}

kinestate::machine! {
    M2 { layer A { On { on Go => B::Off; } } layer B { Off {} } }
}

kinestate::machine! {
    M3 { Idle { on Go => exit history deep; } }
}

kinestate::machine! {
    M4 { Idle { exit_time 2 => Idle; } }
}

kinestate::machine! {
    M5 { inputs { a: f32 } Idle { when a = 1 => Idle; } }
}

kinestate::machine! {
    M6 { Idle { when "yes" => Idle; } }
}

kinestate::machine! {
    M7 { Idle {} layer A { On {} } }
}

fn main() {}
