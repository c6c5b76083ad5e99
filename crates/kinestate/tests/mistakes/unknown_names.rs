kinestate::machine! {
    M1 { Idle { on Go => Wlak; } Walk { => Idel; } }
}

kinestate::machine! {
    M2 { inputs { moving: bool } Idle { when !movng => Idle; } }
}

kinestate::machine! {
    M3 { events { Strike } Idle { on Strik => Idle; } }
}

kinestate::machine! {
    M4 { Idle { when in(Hurtt) => Idle; } Hurt {} }
}

kinestate::machine! {
    M5 { initial Idel; Idle {} }
}

kinestate::machine! {
    M6 { Idle { => Rise; } Air { Rise {} } }
}

kinestate::machine! {
    M7 { inputs { hovered: bool } listeners { pointer_enter => set hoverd; } Idle {} }
}

fn main() {}
