//! How much faster than its peers Surefoot is meant to be.

use crate::options::label;
use crate::peers::PeerName;
use crate::report::{Finding, Row, Target};
use crate::scene::SceneName;

const SPEED_UPS: &[(SceneName, PeerName, f64)] = &[
    (SceneName::Terrain, PeerName::Rapier, 25.0),
    (SceneName::Level, PeerName::Rapier, 25.0),
    #[cfg(feature = "jolt")]
    (SceneName::Box, PeerName::Jolt, 3.0),
    #[cfg(feature = "jolt")]
    (SceneName::Terrain, PeerName::Jolt, 10.0),
    #[cfg(feature = "jolt")]
    (SceneName::Level, PeerName::Jolt, 15.0),
    #[cfg(feature = "jolt")]
    (SceneName::LevelIdle, PeerName::Jolt, 50.0),
    #[cfg(feature = "jolt")]
    (SceneName::Stairs, PeerName::Jolt, 4.0),
    #[cfg(feature = "jolt")]
    (SceneName::Platforms, PeerName::Jolt, 3.0),
    #[cfg(feature = "jolt")]
    (SceneName::Crowd, PeerName::Jolt, 5.0),
];

/// A finding, under its scene's name, for each target whose two peers were run.
pub fn against_peers(rows: &[Row]) -> Vec<(String, Finding)> {
    let figures = |scene, peer| rows.iter().find(|row| (row.scene, row.peer) == (scene, peer)).map(|row| row.figures);
    let mut findings = Vec::new();
    for &(scene, peer, factor) in SPEED_UPS {
        let Some((ours, theirs)) = figures(scene, PeerName::Surefoot).zip(figures(scene, peer)) else { continue };
        let ratio = theirs.micros_per_tick / ours.micros_per_tick;
        let speed = Finding::new(format!("{}'s time ÷ Surefoot's", label(peer)), ratio);
        findings.push((label(scene), speed.against(Target::AtLeast(factor))));
        // A controller that gets stuck has less to do, so a ratio means little unless both went as far.
        if scene != SceneName::LevelIdle {
            let gap = (ours.metres_walked / theirs.metres_walked - 1.0).abs();
            let distance = Finding::new(format!("% between its distance and {}'s", label(peer)), 100.0 * gap);
            findings.push((label(scene), distance.against(Target::AtMost(10.0))));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::tests::row;

    #[test]
    fn speed_and_distance_are_judged_apart() {
        let findings = against_peers(&[row(PeerName::Surefoot, 2.0, 8.0), row(PeerName::Rapier, 60.0, 10.0)]);
        let judged: Vec<_> = findings.iter().map(|(_, found)| (found.value.round(), found.verdict())).collect();
        assert_eq!(judged, [(30.0, "at least 25: met".into()), (20.0, "at most 10: MISSED".into())]);
        assert!(against_peers(&[row(PeerName::Rapier, 60.0, 10.0)]).is_empty());
    }
}
