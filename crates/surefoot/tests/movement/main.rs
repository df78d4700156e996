//! Walking, falling, riding and colliding, against figures from arithmetic.

#[path = "../support/mod.rs"]
mod support;

mod caching;
mod corners;
mod crowds;
mod drawing;
mod flat_feet;
mod forecast;
mod leaving;
mod presets;
mod pushing;
mod riding;
mod shapes;
mod soaked;
mod stairs;
mod steps;
mod terrain;
mod volumes;
mod walking;
mod worlds;
