//! Prints the hashes as the desktop computes them.

fn main() {
    println!("{}", kinestate_traces::report());
}
