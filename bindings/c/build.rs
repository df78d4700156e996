//! Names the shared library inside itself, so that a program looks for it by name and not by the path it was linked at.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android" | "freebsd") => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libsurefoot_c.so"),
        Ok("macos" | "ios") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libsurefoot_c.dylib"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
