//! The manual's examples, run as tests.

#[doc = include_str!("../../../README.md")]
struct Readme;

#[doc = include_str!("../../../docs/characters.md")]
struct Characters;

#[doc = include_str!("../../../docs/worlds.md")]
struct Worlds;
