//! The manual's examples, run as tests.
