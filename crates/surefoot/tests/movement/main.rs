//! Walking, falling, riding and colliding, against figures from arithmetic.

#[path = "../support/mod.rs"]
mod support;

mod walking;
