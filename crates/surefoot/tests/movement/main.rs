//! Walking, falling, riding and colliding, against figures from arithmetic.

#[path = "../support/mod.rs"]
mod support;

mod crowds;
mod drawing;
mod leaving;
mod presets;
mod pushing;
mod riding;
mod shapes;
mod soaked;
mod steps;
mod terrain;
mod volumes;
mod walking;
mod worlds;
