//! The built-in course.

use crate::Scenario;

impl Scenario {
    /// An island with platforms, stairs, slopes, a ship and a station for each mode, at 60 ticks a second.
    ///
    /// Its first character stands where players start and has their settings. The others, in pairs, show one
    /// rule each.
    pub fn course() -> Self {
        Self::parse(include_str!("course.toml")).expect("the course is checked by a test")
    }
}

#[cfg(test)]
mod tests;
