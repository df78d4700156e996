//! The built-in course.

use crate::Scenario;

impl Scenario {
    /// An island with platforms, stairs, slopes, a ship and a station for each mode, at 60 ticks a second.
    ///
    /// Its first character stands where players start and has their settings. The others ride the reference rig.
    pub fn course() -> Self {
        Self::parse(include_str!("course.toml")).expect("the course is checked by a test")
    }
}

#[cfg(test)]
mod tests {
    use crate::{Scenario, Scene};

    #[test]
    fn each_orange_rider_shows_the_rule_that_it_lacks() {
        let course = Scenario::course();
        let mut scene = Scene::new(&course).unwrap();
        while scene.tick().time() < 3.5 {
            scene.step().unwrap();
        }
        let rider = |name: &str| scene.characters().iter().find(|one| one.id() == course.id_of(name)).unwrap();
        for rig in ["ride", "jump"] {
            assert_eq!(rider(&format!("blue-{rig}")).base(), course.id_of(&format!("rig-{rig}-blue")));
            assert!(rider(&format!("orange-{rig}")).position().y < 0.1, "orange stayed on the {rig} deck");
        }
        assert!((rider("blue-turn").yaw() + 45.0).abs() < 0.01 && rider("orange-turn").yaw().abs() < 0.01);
        assert_eq!(rider("player").base(), course.id_of("ground"));
    }
}
