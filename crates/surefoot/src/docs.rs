//! The manual's examples, run as tests.

#[doc = include_str!("../../../README.md")]
struct Readme;

#[doc = include_str!("../../../docs/characters.md")]
struct Characters;

#[doc = include_str!("../../../docs/worlds.md")]
struct Worlds;

#[doc = include_str!("../../../docs/traversal.md")]
struct Traversal;

#[doc = include_str!("../../../docs/custom-modes.md")]
struct CustomModes;
