//! Prints the hashes as the desktop computes them.

fn main() {
    println!("{}", kinestate_traces::report());
    println!("{}", kinestate_traces::game_report());
}
