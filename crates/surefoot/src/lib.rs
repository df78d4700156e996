//! Kinematic character movement for games.
