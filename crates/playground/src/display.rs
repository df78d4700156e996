//! Finding out, before a window is asked for, that there is nowhere to put one.

/// What to do instead of opening a window.
pub const HEADLESS_ADVICE: &str = "\
Without a window, `cargo run --release` plays the built-in scenarios and plots them,
and `cargo run --release -- run SCENARIO` plays one of yours.";

/// Why no window can be opened, if that is plain.
#[cfg(target_os = "linux")]
pub fn missing() -> Option<String> {
    match std::env::var("DISPLAY") {
        Ok(display) if !display.is_empty() => {
            // Opening a second event loop is not allowed, so ask the X server directly.
            x11rb::connect(None).err().map(|cause| format!("the display {display} cannot be opened: {cause}"))
        }
        _ => Some("there is no display (DISPLAY is not set; Wayland needs XWayland)".into()),
    }
}

/// Other systems always have a display.
#[cfg(not(target_os = "linux"))]
pub fn missing() -> Option<String> {
    None
}
