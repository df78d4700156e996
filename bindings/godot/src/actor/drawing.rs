//! Where to draw a character between ticks.

use surefoot::glam::{DMat3, DQuat, DVec3};
use surefoot::{CoreState, Outcome, Placement, Pose, ViewSmoother, math};

use super::{Actor, Control};

#[derive(Default)]
pub struct Drawing {
    smoother: ViewSmoother,
    /// From the character's axes to its model's, which lean in a slide, at the start and the end of the tick.
    lean: [DQuat; 2],
    /// The degrees by which the last tick's input turned it.
    pub turned: f64,
    /// Whether it has played a tick since it was last put somewhere.
    is_following: bool,
    /// On a client, where the netcode draws it, and how far through the tick that is.
    pub online: Option<(Placement, f64)>,
}

impl Drawing {
    pub fn follow(&mut self, state: &CoreState, outcome: &Outcome, dt: f64) {
        self.smoother.follow(outcome, dt);
        self.lean = [self.lean[1], lean(state.placement(), state.body_forward(), state.body_up())];
        self.is_following = true;
    }

    pub fn cut(&mut self) {
        (self.is_following, self.smoother) = (false, ViewSmoother::default());
    }
}

fn lean(placement: Placement, forward: DVec3, up: DVec3) -> DQuat {
    let axes = |forward: DVec3, up: DVec3| DMat3::from_cols(forward.cross(up), up, -forward);
    DQuat::from_mat3(&(axes(placement.forward, placement.up).transpose() * axes(forward, up))).normalize()
}

impl Actor {
    /// The degrees by which input has turned it, and which interpolation does not show yet.
    pub fn turn_ahead(&self, fraction: f64) -> f64 {
        self.latch.pending_turn() + self.drawing.turned * (1.0 - fraction)
    }

    /// The pose of its model, or of the top of its head, a `fraction` of the way through its last tick.
    pub fn drawn(&self, fraction: f64, is_head: bool) -> Pose {
        let Drawing { smoother, lean: [before, after], is_following, online, .. } = &self.drawing;
        let fraction = online.map_or(fraction, |(_, fraction)| fraction);
        let placement = match online {
            Some((placement, _)) => *placement,
            None if !is_following => self.character.placement(),
            None if is_head => smoother.placement(self.outcome(), fraction),
            None => self.outcome().interpolate(fraction),
        };
        let ahead = if self.control == Control::Peer { 0.0 } else { self.turn_ahead(fraction) + self.node_turn() };
        let rotation = math::turn(placement.up, ahead) * placement.rotation();
        if is_head {
            let height = if *is_following { smoother.eye_height(fraction) } else { placement.height };
            let pitch = self.remote.as_ref().map_or(self.input.pitch(), |remote| remote.pitch);
            return Pose::new(placement.position + placement.up * height, rotation * math::turn(DVec3::X, pitch));
        }
        let remote = self.remote.as_ref().map(|remote| lean(remote.placement, remote.body_forward, remote.body_up));
        Pose::new(placement.position, rotation * remote.unwrap_or(before.slerp(*after, fraction)))
    }
}
