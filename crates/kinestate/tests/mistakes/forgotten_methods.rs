kinestate::machine! {
    Door { Shut { on Open if has_key() => Shut do creak; } }
}

struct Game;

impl DoorHost for Game {}

fn main() {}
