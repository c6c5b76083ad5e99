//! Copies the README and the manual for the doctests. The examples name files from the top of the
//! repository, but doctests run in this folder, so the copies get paths that start here.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("docs/tests");
    fs::create_dir_all(&out)?;
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("..")? {
        pages.push(Path::new("..").join(entry?.file_name()));
    }
    for page in pages.iter().filter(|page| page.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(page)?;
        fs::write(out.join(page), text.replace("\"machines/", "\"../../machines/"))?;
    }
    println!("cargo::rerun-if-changed=../../README.md");
    println!("cargo::rerun-if-changed=..");
    Ok(())
}
