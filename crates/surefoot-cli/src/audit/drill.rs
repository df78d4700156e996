//! A fixed input on known scenery, with a goal that follows from arithmetic.

use glam::DVec3;
use surefoot::{Button, Input, Pose, Spawn, math};

use super::findings::Kind;
use super::play::{Fault, Sample};

/// In the axes of its lane, which runs along X with Y up.
#[derive(Clone, Copy, Debug)]
pub struct Drill {
    pub start: DVec3,
    /// Degrees from X toward Z.
    pub heading: f64,
    pub push: f64,
    pub held: u32,
    pub press: Option<Press>,
    pub seconds: f64,
    /// The least X and Y that the feet must reach in that time, and what to say if they do not.
    pub goal: Option<([f64; 2], &'static str)>,
    /// A mode that must last, once it has begun, until the goal is reached.
    pub lasting: Option<&'static str>,
    /// The least level speed after the press, in m/s.
    pub least_speed: f64,
    /// The highest that the feet may get.
    pub highest: f64,
}

/// A button that goes down once the feet pass `x`, and then up and down every `beat` seconds.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    pub button: Button,
    pub x: f64,
    pub beat: f64,
}

impl Drill {
    /// Straight ahead at a full push, with nothing to reach.
    pub fn new(start: DVec3, seconds: f64) -> Self {
        let (press, goal, lasting) = (None, None, None);
        Self { start, heading: 0.0, push: 1.0, held: 0, press, seconds, goal, lasting, least_speed: 0.0, highest: 1e9 }
    }
}

pub enum Progress {
    Going,
    Done,
    Failed(Fault),
}

/// One go at a drill whose lane lies at `frame`.
pub struct Attempt {
    drill: Drill,
    frame: Pose,
    seconds: f64,
    pressed_at: Option<f64>,
    has_begun: bool,
}

impl Attempt {
    pub fn new(drill: Drill, frame: Pose) -> Self {
        Self { drill, frame, seconds: 0.0, pressed_at: None, has_begun: false }
    }

    pub fn spawn(&self) -> Spawn {
        Spawn::at(self.frame.point_to_world(self.drill.start)).with_up(self.frame.rotation * DVec3::Y)
    }

    pub fn input(&self) -> Input {
        let (sin, cos) = math::sin_cos(self.drill.heading);
        let [way, up] = [DVec3::new(cos, 0.0, sin), DVec3::Y].map(|axis| self.frame.rotation * axis);
        let input = Input::default().moving(way * self.drill.push).facing(math::forward_to_yaw(way, up));
        let is_down = |(press, since): &(Press, f64)| (((self.seconds - since) / press.beat) as u64).is_multiple_of(2);
        let pressed = self.drill.press.zip(self.pressed_at).filter(is_down);
        input.with_buttons(self.drill.held | pressed.map_or(0, |(press, _)| press.button.bit()))
    }

    pub fn watch(&mut self, now: &Sample) -> Progress {
        let (drill, feet) = (&self.drill, self.frame.point_to_local(now.feet));
        self.seconds += now.dt;
        let seconds = self.seconds;
        let failed = |kind, why| Progress::Failed(Fault { kind, why, seconds });
        if feet.y > drill.highest {
            return failed(Kind::Gained, "it climbed one wall by jumping");
        }
        if self.pressed_at.is_some() && now.level_speed() < drill.least_speed {
            return failed(Kind::Stuck, "a riser stopped a jump");
        }
        if drill.press.is_some_and(|press| feet.x >= press.x) {
            self.pressed_at.get_or_insert(seconds);
        }
        let has_ended = self.has_begun && (drill.lasting != Some(now.mode) || now.has_changed_mode);
        self.has_begun |= drill.lasting == Some(now.mode);
        match drill.goal {
            Some(([x, y], _)) if feet.x >= x && feet.y >= y => Progress::Done,
            Some((_, why)) if has_ended || seconds > drill.seconds => failed(Kind::StoppedShort, why),
            _ if seconds > drill.seconds => Progress::Done,
            _ => Progress::Going,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a run at 5 m/s along a lane that points down Z comes to, once `change` has had its way with it.
    fn fault(drill: Drill, change: impl Fn(&mut Sample, f64)) -> Option<Kind> {
        let mut attempt = Attempt::new(drill, Pose::new([7.0, 0.0, 0.0], math::turn(DVec3::Y, -90.0)));
        assert!(attempt.input().movement().distance(DVec3::Z) < 1e-3);
        for time in (1..).map(|tick| f64::from(tick) * 0.1) {
            let mut now =
                Sample { feet: DVec3::new(7.0, 0.0, 5.0 * time), velocity: DVec3::Z * 5.0, ..Sample::idle(0.1) };
            change(&mut now, time);
            match attempt.watch(&now) {
                Progress::Going => {}
                Progress::Done => break,
                Progress::Failed(fault) => return Some(fault.kind),
            }
        }
        None
    }

    #[test]
    fn each_demand_of_a_drill_can_fail() {
        let press = Some(Press { button: Button::JUMP, x: 2.0, beat: 1.0 });
        let (goal, lasting) = (Some(([9.0, -1.0], "short")), Some("walking"));
        let drill = Drill { goal, lasting, press, least_speed: 2.0, highest: 1.0, ..Drill::new(DVec3::ZERO, 2.0) };
        assert_eq!(fault(drill, |_, _| {}), None);
        assert_eq!(fault(drill, |now, _| now.feet.z *= 0.8), Some(Kind::StoppedShort));
        assert_eq!(fault(drill, |now, _| now.feet.y = -2.0), Some(Kind::StoppedShort));
        assert_eq!(fault(drill, |now, time| now.has_changed_mode = time > 1.0), Some(Kind::StoppedShort));
        assert_eq!(fault(drill, |now, time| now.feet.y = time), Some(Kind::Gained));
        assert_eq!(fault(drill, |now, time| now.velocity.z = if time > 1.0 { 0.0 } else { 5.0 }), Some(Kind::Stuck));
        assert_eq!(fault(drill, |now, time| now.velocity.z = 10.0 * time), None);
    }
}
