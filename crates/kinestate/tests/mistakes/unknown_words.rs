kinestate::machine! {
    M1 { Idle { aftr 1s => Idle; } }
}

kinestate::machine! {
    M2 { Idle { on Go => Idle ovr 1s; } }
}

kinestate::machine! {
    M3 { Idle { on Go => Idle over 1s ease_out_bak; } }
}

kinestate::machine! {
    M4 { inputs { speed: f64 } Idle {} }
}

kinestate::machine! {
    M5 { input { moving: bool } Idle {} }
}

kinestate::machine! {
    M6 { Idle { on Go => Idle history dep; } }
}

kinestate::machine! {
    M7 { Idle { enter doo jump; } }
}

kinestate::machine! {
    M8 { inputs { a: bool } listeners { pointer_entr => set a; } Idle {} }
}

fn main() {}
