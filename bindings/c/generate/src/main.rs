//! Writes the C header, the C# declarations and the listing of the interface, from the crate's source.
//!
//! With `--check` it writes nothing, and fails if a file is out of date. Either way it fails if a released line has
//! gone.

mod c;
mod csharp;
mod model;
mod parse;

use std::error::Error;
use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let is_check = match &arguments[..] {
        [] => false,
        [flag] if flag == "--check" => true,
        _ => return Err("usage: generate [--check]".into()),
    };
    let binding = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |name: &str| fs::read_to_string(binding.join(name)).map_err(|cause| format!("{name}: {cause}"));
    let interface = parse::interface(&binding.join("src"))?;

    let listing = c::listing(&interface);
    if let Some(gone) = read("released.txt")?.lines().find(|&old| !listing.lines().any(|line| line == old)) {
        return Err(format!("`{gone}` has been released, and cannot go or change").into());
    }
    let header = c::header(&interface, &read("generate/surefoot.h.in")?);
    let files = [
        ("released.txt", listing),
        ("include/surefoot.h", header),
        ("../csharp/Surefoot/Generated/Types.g.cs", csharp::types(&interface)),
        ("../csharp/Surefoot/Generated/Native.g.cs", csharp::functions(&interface)),
    ];
    for (name, text) in files {
        if !is_check {
            fs::write(binding.join(name), text)?;
        } else if !read(name)?.lines().eq(text.lines()) {
            return Err(format!("{name} is out of date: run `cargo run --release -p generate` in bindings/c").into());
        }
    }
    Ok(())
}
