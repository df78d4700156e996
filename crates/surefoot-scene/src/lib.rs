//! Levels, scenarios and config files for [Surefoot](surefoot).
//!
//! A [`Scenario`] is a TOML file of bodies, characters and their inputs. A [`Scene`] plays one:
//!
//! ```
//! use surefoot_scene::{Scenario, Scene};
//!
//! let scenario = Scenario::parse(
//!     r#"
//!     format = 1
//!     duration = 2
//!     body = [{ name = "deck", box = [2, 0.2, 2], position = [0, -0.1, 0], velocity = [1.5, 0, 0] }]
//!     character = [{ name = "hero" }]
//!     "#,
//! )?;
//! let mut scene = Scene::new(&scenario)?;
//! while !scene.is_over() {
//!     scene.step()?;
//! }
//! assert!((scene.characters()[0].position().x - 3.0).abs() < 1e-6);
//! # Ok::<(), surefoot_scene::Error>(())
//! ```
//!
//! A game that has its own characters takes only the world, from [`Scenario::world`] and [`Scenario::advance`].
//! [`Recording`] writes a scenario, [`ConfigFile`] reads and writes a character's settings, and [`Level`] reads the
//! triangles of a glTF or OBJ file.

mod config_file;
mod course;
mod document;
mod error;
mod files;
mod level;
pub mod limits;
mod mesh;
mod recording;
mod rounds;
#[cfg(feature = "net")]
pub mod rules;
mod scenario;
mod scene;
mod text;
mod values;

pub use config_file::ConfigFile;
pub use error::{Error, printable};
pub use files::OutputFile;
pub use level::{Level, NodeFilter};
pub use recording::{Recording, Take};
pub use scenario::{Actor, Prop, Scenario};
pub use scene::Scene;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/scenarios.md")]
struct ScenariosPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/levels.md")]
struct LevelsPage;
