//! The parts of the benchmark that do not depend on Surefoot: scenes, peers, the clock and the reports.

pub mod chart;
pub mod options;
pub mod page;
pub mod peers;
pub mod report;
pub mod scene;
pub mod targets;
pub mod timing;
pub mod wander;
