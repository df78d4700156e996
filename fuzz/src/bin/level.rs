//! Levels, in the format that their first byte suggests.
#![no_main]

use surefoot_scene::Level;

libfuzzer_sys::fuzz_target!(init: surefoot_fuzz::write_seeds().unwrap(), |data: &[u8]| {
    // A text that may begin an absolute path, plainly or with escapes, would have the fuzzer read this machine's files.
    let mut texts = data.split(|&byte| byte == b'"').skip(1);
    if texts.any(|text| matches!(text, [b'/' | b'\\' | b'%', ..]) && !text.starts_with(b"/nodes/")) {
        return;
    }
    // No other buffer can be found in a folder that does not exist.
    let path = match data {
        [b'{', ..] => "no such folder/level.gltf",
        [b'g', b'l', b'T', b'F', ..] => "no such folder/level.glb",
        _ => "no such folder/level.obj",
    };
    match Level::from_bytes(data, path) {
        Ok(level) => {
            assert!(level.triangles().take(10_000).flatten().all(|corner| corner.is_finite()));
            drop((level.bounds(), level.hints()));
        }
        Err(error) => drop(error.to_string()),
    }
});
