//! The manual's examples, run as tests.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/characters.md")]
struct Characters;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/crowds.md")]
struct Crowds;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/worlds.md")]
struct Worlds;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/traversal.md")]
struct Traversal;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/custom-modes.md")]
struct CustomModes;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/moves.md")]
struct Moves;
