//! Compiles Jolt and the shim over it, for the instruction set that the Rust code is built for.

fn main() {
    println!("cargo::rerun-if-changed=shim");
    #[cfg(feature = "jolt")]
    jolt::compile();
}

#[cfg(feature = "jolt")]
mod jolt {
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    /// Rust's name for an x86 feature, the C++ compiler's flag and Jolt's switch.
    const FEATURES: [(&str, &str, Option<&str>); 12] = [
        ("sse4.1", "-msse4.1", Some("JPH_USE_SSE4_1")),
        ("sse4.2", "-msse4.2", Some("JPH_USE_SSE4_2")),
        ("popcnt", "-mpopcnt", None),
        ("avx", "-mavx", Some("JPH_USE_AVX")),
        ("avx2", "-mavx2", Some("JPH_USE_AVX2")),
        ("bmi1", "-mbmi", Some("JPH_USE_TZCNT")),
        ("lzcnt", "-mlzcnt", Some("JPH_USE_LZCNT")),
        ("f16c", "-mf16c", Some("JPH_USE_F16C")),
        ("fma", "-mfma", Some("JPH_USE_FMADD")),
        ("avx512f", "-mavx512f", None),
        ("avx512vl", "-mavx512vl", None),
        ("avx512dq", "-mavx512dq", Some("JPH_USE_AVX512")),
    ];

    pub fn compile() {
        let root = sources();
        let mut build = cc::Build::new();
        build.cpp(true).std("c++17").include(&root).include("shim").file(one_unit(&root));
        build.opt_level(3).debug(false).warnings(false).define("NDEBUG", None);
        // Jolt's own build turns contraction off too: its collision code depends on that.
        for flag in ["-ffp-contract=off", "-fno-rtti", "-fno-exceptions", "-fvisibility=hidden"] {
            build.flag_if_supported(flag);
        }
        let enabled = env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
        for (feature, flag, switch) in FEATURES {
            if enabled.split(',').any(|name| name == feature) {
                build.flag_if_supported(flag);
                if let Some(switch) = switch {
                    build.define(switch, None);
                }
            }
        }
        build.compile("jolt_shim");
    }

    /// `joltc-sys` has no `links` key through which to announce its folder, so Cargo is asked.
    fn sources() -> PathBuf {
        let output =
            Command::new(env!("CARGO")).args(["metadata", "--format-version", "1"]).output().expect("cargo runs");
        assert!(output.status.success(), "cargo metadata failed: {}", String::from_utf8_lossy(&output.stderr));
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).expect("cargo prints JSON");
        let packages = metadata["packages"].as_array().expect("metadata lists packages");
        let package = packages.iter().find(|package| package["name"] == "joltc-sys").expect("joltc-sys is listed");
        Path::new(package["manifest_path"].as_str().expect("a path")).with_file_name("JoltC").join("JoltPhysics")
    }

    /// All of Jolt as one translation unit, which inlines across files as link-time optimisation would, with any linker.
    fn one_unit(root: &Path) -> PathBuf {
        let mut text = String::new();
        for entry in walkdir::WalkDir::new(root.join("Jolt")).sort_by_file_name() {
            let path = entry.expect("Jolt's sources are readable").into_path();
            // The rigid-body character is not used, and its private helpers clash with the ragdoll's.
            if path.extension().is_some_and(|extension| extension == "cpp") && !path.ends_with("Character.cpp") {
                text += &format!("#include \"{}\"\n", path.display());
            }
        }
        text += "#include \"jolt.cpp\"\n";
        let unit = Path::new(&env::var("OUT_DIR").expect("Cargo sets OUT_DIR")).join("all.cpp");
        fs::write(&unit, text).expect("OUT_DIR is writable");
        unit
    }
}
