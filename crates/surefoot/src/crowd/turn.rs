//! One character's turn: its own move, behind the planes that stand for the others.

use glam::DVec3;

use super::bystander::mask_of;
use super::grid::Grid;
use super::member::Member;
use super::pair::separation;
use super::proxy::{Kind, Proxy, keep_nearest};

use crate::character::Character;
use crate::collision::SeparatingPlane;
use crate::data::{Event, GroundKind, Input};
use crate::geometry::{closest, math};
use crate::limits;
use crate::modes::{Game, Mode};
use crate::motor::Motor;
use crate::tolerances::{PRESSED, SAME_FRAME, SKIN};
use crate::world::{BodyId, Tick, World};

/// What moves the characters, with one entry for each.
#[derive(Clone, Copy)]
pub(super) enum Orders<'a> {
    Inputs(&'a [Input]),
    Velocities(&'a [DVec3]),
}

/// What a tick is given.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub orders: Orders<'a>,
    pub world: &'a dyn World,
    pub tick: Tick,
}

impl Stage<'_> {
    #[inline]
    pub fn dt(&self) -> f64 {
        self.tick.dt().min(limits::TIME_STEP)
    }

    /// Changes a character's tick after its own move.
    pub fn amend<G: Game>(&self, character: &mut Character<G>, change: impl FnOnce(&mut Motor<'_>)) {
        character.amend(matches!(self.orders, Orders::Inputs(_)), self.world, self.tick, change);
    }

    /// Whether a character's tick would change nothing, unless another is near.
    #[inline]
    pub fn lets_sleep<G: Game>(&self, place: usize, character: &Character<G>) -> bool {
        matches!(self.orders, Orders::Inputs(inputs) if character.sleeps_through(&inputs[place], self.world, self.tick))
    }

    /// How far a character is likely to go at the most. One that goes further is parted from the others afterwards.
    #[inline]
    pub fn reach<G: Game>(&self, place: usize, character: &Character<G>) -> f64 {
        let (state, config) = (&character.state, character.config());
        let input = match self.orders {
            Orders::Inputs(inputs) => &inputs[place],
            // A slope makes the way longer than the velocity says.
            Orders::Velocities(velocities) => return (2.0 * velocities[place].length() * self.dt()).min(limits::MOVE),
        };
        let enabled = |is_on: bool, speed: f64| if is_on { speed } else { 0.0 };
        let top_speed =
            config.walk.sprint_speed.max(config.walk.speed).max(enabled(config.fly.enabled, config.fly.sprint_speed));
        let speed = (top_speed * state.speed_scale())
            .max(state.velocity.length())
            .max(enabled(config.dash.enabled, config.dash.speed));
        let layered: f64 = state.moves().map(|layered| layered.top_speed(state.position)).sum();
        let speed = speed + layered + config.slide.impulse.max(config.jump.speed);
        (speed * self.dt() + input.root_motion().map_or(0.0, DVec3::length)).min(limits::MOVE)
    }
}

/// The frozen picture that everybody moves in.
pub(super) struct Picture<'a> {
    pub stage: Stage<'a>,
    pub proxies: &'a [Proxy],
    pub grid: &'a Grid,
}

impl Picture<'_> {
    #[inline]
    pub fn play<G: Game>(
        &self,
        place: usize,
        character: &mut Character<G>,
        member: &mut Member,
        planes: &mut Vec<SeparatingPlane>,
    ) {
        let (own, Stage { orders, world, tick }) = (&self.proxies[place], self.stage);
        let (mut may_overlap, mut neighbours) = (false, 0);
        planes.clear();
        self.grid.visit_near(place, |other| {
            let (plane, is_loose) = own.plane(&self.proxies[other]);
            may_overlap |= is_loose;
            neighbours += usize::from(is_loose || plane.is_some());
            if let Some(plane) = plane {
                planes.push(plane);
                if planes.len() == 2 * limits::NEIGHBOURS {
                    keep_nearest(planes);
                }
            }
        });
        if let Some((rider, room)) = member.ceiling {
            let ceiling = self.proxies[rider as usize].plane_at(own.head(), -own.up, room, room);
            planes.push(SeparatingPlane { velocity: character.base_velocity, ..ceiling });
        }
        if character.runtime.sleep.is_some() {
            if neighbours == 0 && planes.is_empty() {
                return;
            }
            // The ride that it slept through moves nobody, so the picture is right.
            character.ride(None, world, tick);
        }
        keep_nearest(planes);
        if neighbours > limits::NEIGHBOURS {
            character.runtime.outcome.emit(Event::CutShort);
            may_overlap = true;
        }
        let from = character.position;
        character.runtime.cache.swap_planes(planes);
        member.intent = match orders {
            Orders::Inputs(inputs) => character.act(inputs[place], world, tick),
            Orders::Velocities(velocities) => character.act_at(velocities[place], world, tick),
        };
        character.runtime.cache.swap_planes(planes);

        member.carried = from - character.runtime.outcome.from.position;
        let head = character.state.ground.filter(|ground| ground.kind == GroundKind::Character);
        member.stands_on = head.map_or(BodyId::ANONYMOUS, |head| head.body);
        member.has_strayed = has_strayed(character, from, own, planes);
        member.may_overlap = may_overlap || member.has_strayed;
        if !character.is_grounded() && !planes.is_empty() {
            self.share_frame(place, character);
        }
    }

    /// Makes a fall relative to the ground of the nearest neighbour, if it is going along with that ground. The
    /// picture is frozen between the carry and the own move, so two who differ in what is carry see each other askew.
    fn share_frame<G: Game>(&self, place: usize, character: &mut Character<G>) {
        let Orders::Inputs(inputs) = self.stage.orders else { return };
        let (own, level) = (&self.proxies[place], math::across(character.state.velocity, character.up));
        let is_free_fall = character.base.is_none() && character.mode().traits().has_gravity;
        let is_led = character.moves[0].is_some() || inputs[place].root_motion().is_some();
        if !is_free_fall || is_led || level.length_squared() < SAME_FRAME * SAME_FRAME {
            return;
        }
        let mut nearest = None;
        self.grid.visit_near(place, |other| {
            let other = &self.proxies[other];
            if other.kind == Kind::Member && other.is_on_foot && own.meets(other) {
                let key = (separation(&own.capsule, &other.capsule).gap, other.id);
                if nearest.is_none_or(|(least, _)| key < least) {
                    nearest = Some((key, other.ground_velocity()));
                }
            }
        });
        let Some((_, ground)) = nearest else { return };
        let change = math::across(ground - character.base_velocity, character.up);
        if level.distance(change) < 0.5 * level.length() {
            character.state.velocity -= change;
            character.state.base_velocity += change;
        }
    }
}

/// Whether a character has left the room that the others counted on, by a fast move or a change of shape.
#[inline]
fn has_strayed<G: Game>(character: &Character<G>, from: DVec3, own: &Proxy, planes: &[SeparatingPlane]) -> bool {
    let capsule = character.capsule();
    let is_beyond = |plane: &SeparatingPlane| {
        closest(&plane.primitive.geometry, &capsule).distance < capsule.radius + SKIN - PRESSED
    };
    character.position.distance_squared(from) > own.reach * own.reach
        || capsule.radius > own.capsule.radius
        || capsule.form != own.capsule.form
        || capsule.axis.length_squared() > own.capsule.axis.length_squared()
        || character.up != own.up
        || mask_of(character) != own.mask
        || planes.iter().any(is_beyond)
}
