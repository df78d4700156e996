//! Characters among characters.

mod by_mass;
mod heads;
mod islands;
mod queries;

use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Context, Game};
use surefoot::{
    Body, BodyId, BuiltinWorld, Bystander, Capsule, Character, Config, Crowd, Input, Spawn, Tick, World, math,
};

use crate::riding::layer;
use crate::support::*;

struct Group {
    world: BuiltinWorld,
    members: Vec<Character>,
    crowd: Crowd,
    rate: f64,
    /// The deepest overlap between two at the end of any tick.
    deepest: f64,
    crushes: usize,
}

impl Group {
    fn new(ground: Body, config: &Config, places: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::of([ground], places.into_iter().map(|place| (config.clone(), place)))
    }

    /// The characters get the ids 100, 101 and so on.
    fn of(bodies: impl IntoIterator<Item = Body>, cast: impl IntoIterator<Item = (Config, [f64; 3])>) -> Self {
        let world = world_of(bodies);
        let spawn = |((config, place), id): ((Config, [f64; 3]), u32)| {
            Character::spawn(config, Spawn::at(place).with_id(BodyId(id)), &world).unwrap()
        };
        let members = cast.into_iter().zip(100..).map(spawn).collect();
        Self { members, world, crowd: Crowd::new(), rate: 60.0, deepest: 0.0, crushes: 0 }
    }

    fn advance(&mut self) -> Tick {
        let tick = Tick::at_rate(self.world.now().number() + 1, self.rate);
        self.world.advance(tick).unwrap();
        tick
    }

    fn run(&mut self, ticks: u32, input: impl Fn(&Character) -> Input, bystanders: &[Bystander]) {
        for _ in 0..ticks {
            let tick = self.advance();
            let inputs: Vec<_> = self.members.iter().map(&input).collect();
            self.crowd.step_among(&mut self.members, &inputs, bystanders, &self.world, tick).unwrap();
            for (place, member) in self.members.iter().enumerate() {
                self.deepest =
                    self.members[..place].iter().fold(self.deepest, |most, other| most.max(overlap(member, other)));
                self.crushes += member.outcome().events().iter().filter(|event| event.name() == "crushed").count();
            }
        }
    }

    fn wait(&mut self, ticks: u32) {
        self.run(ticks, |_| idle(), &[]);
    }

    fn at(&self, place: usize) -> DVec3 {
        self.members[place].position()
    }

    #[track_caller]
    fn assert_kept_apart(&self) {
        assert!(self.deepest < 0.001 && self.crushes == 0, "{} m of overlap, {} crushes", self.deepest, self.crushes);
    }
}

/// Of two upright capsules, by Pythagoras.
fn overlap(a: &Character, b: &Character) -> f64 {
    let (a, b) = (a.capsule(), b.capsule());
    let (level, rise) = (a.low() - b.low(), (a.low().y - b.high().y).max(b.low().y - a.high().y).max(0.0));
    a.radius() + b.radius() - level.with_y(rise).length()
}

/// A floor between two walls along X, with 2 cm to spare on each side of a character.
fn corridor() -> Vec<Body> {
    let wall = |side: f64| cuboid([200.0, 4.0, 1.0], [0.0, 2.0, side * 0.82]);
    vec![floor(), wall(1.0), wall(-1.0)]
}

fn only_first(input: Input) -> impl Fn(&Character) -> Input {
    move |member| if member.id() == Some(BodyId(100)) { input } else { idle() }
}

#[test]
fn a_runner_is_stopped_by_a_stander_and_does_not_push_it() {
    let mut group = Group::new(floor(), &plain(), [[0.0; 3], [4.0, 0.0, 0.0]]);
    group.run(120, only_first(east().sprinting(true)), &[]);
    near(group.at(0).x, 4.0 - 2.0 * RADIUS - SKIN, 1e-4);
    assert_eq!(group.at(1).x, 4.0);
    let wall = group.members[0].outcome().contacts()[0];
    assert!(wall.is_character && wall.body == BodyId(101));
}

#[test]
fn a_scrum_never_overlaps_and_is_the_same_in_any_order() {
    let places: Vec<_> = (0..40)
        .map(|n| (math::turn(DVec3::Y, f64::from(n) * 47.0) * DVec3::X * (2.0 + 0.15 * f64::from(n))).into())
        .collect();
    let ship = moving(deck(40.0), [3.0, 0.5, 0.0], 20.0);
    let (mut forward, mut backward) =
        (Group::new(ship.clone(), &plain(), places.clone()), Group::new(ship, &plain(), places));
    backward.members.reverse();
    for tick in 0..300 {
        let middle = forward.world.body(BodyId(0), forward.world.now()).unwrap().end.position;
        let input = |member: &Character| {
            let input = idle().moving(math::across(middle - member.position(), DVec3::Y) * 9.0);
            input.sprinting(true).crouching((tick / 20 + member.id().unwrap().0) % 3 == 0)
        };
        forward.run(1, input, &[]);
        backward.run(1, input, &[]);
        for (place, member) in forward.members.iter().enumerate() {
            assert_eq!(member.state(), backward.members[39 - place].state());
            assert!((0..place).all(|other| forward.at(other).distance(member.position()) > 2.0 * RADIUS));
        }
    }
    assert!((0..40).all(|place| forward.at(place).distance(forward.at(0)) < 5.0));
}

#[test]
fn a_crowd_of_one_is_the_same_as_stepping_alone() {
    let (mut group, mut alone) = (Group::new(floor(), &plain(), [[0.0; 3]]), Sim::new([floor()], plain(), [0.0; 3]));
    group.run(50, |_| east().jumping(true), &[]);
    alone.run(50.0 / 60.0, east().jumping(true));
    assert_eq!(group.members[0].state(), alone.hero.state());
}

#[test]
fn two_in_one_place_part() {
    let mut group = Group::new(floor(), &plain(), [[0.0; 3]; 2]);
    group.wait(1);
    near(group.at(0).distance(group.at(1)), 2.0 * RADIUS + SKIN, 1e-4);
}

#[test]
fn hundreds_in_one_place_are_cut_short() {
    let mut group = Group::new(floor(), &plain(), [[0.0; 3]; 400]);
    group.run(1, |_| idle(), &[]);
    assert!(group.members[0].outcome().events().contains(&surefoot::Event::CutShort));
}

#[test]
fn blocking_can_be_switched_off_or_layered_away() {
    for config in [
        tuned(|c| c.collision.characters = false),
        tuned(|c| (c.collision.layers, c.collision.mask) = (layer(2), layer(1))),
    ] {
        let mut group = Group::new(floor(), &config, [[0.0; 3], [2.0, 0.0, 0.0]]);
        group.run(60, only_first(east()), &[]);
        near(group.at(0).x, 4.0, 1e-9);
    }
}

#[test]
fn a_head_is_slipped_off_unless_standing_on_characters_is_on() {
    let mut group = Group::new(floor(), &plain(), [[0.0; 3], [0.0, 2.5, 0.0]]);
    group.run(120, |_| idle(), &[]);
    near(group.at(1).y, SKIN, 1e-9);
    assert_eq!(group.at(0).x, 0.0);

    let stack = [[0.0; 3], [0.05, 2.0, 0.0], [0.0, 4.2, 0.0]];
    let mut group = Group::new(floor(), &tuned(|c| c.collision.stand_on_characters = true), stack);
    group.run(60, |_| idle(), &[]);
    assert_eq!([group.members[1].base(), group.members[2].base()], [Some(BodyId(100)), Some(BodyId(101))]);
    let top = group.at(2);
    group.run(60, only_first(east().crouching(true)), &[]);
    near_point(group.at(2), top + DVec3::new(2.0, -0.8, 0.0), 0.04);
    near(group.members[2].velocity().x, 2.0, 1e-6);
}

#[test]
fn a_bystander_blocks() {
    let mut group = Group::new(floor(), &plain(), [[0.0; 3]]);
    group.run(60, |_| east(), &[Bystander::new(Capsule::standing([2.0, 0.0, 0.0], DVec3::Y, 0.5, 2.0))]);
    near(group.at(0).x, 1.5 - RADIUS - SKIN, 1e-6);
}

#[test]
fn a_probe_beyond_a_neighbour_is_not_blocked_by_it() {
    struct Prober;
    impl Game for Prober {
        type Mode = Builtin;
        type Data = [bool; 2];
        type Config = ();

        fn tick(context: &mut Context<'_, Self>, _: f64) {
            *context.data = [0.2, 10.0].map(|x| context.motor.fits(DVec3::new(x, SKIN, 0.0), 1.8));
        }
    }
    let mut sim = Sim::<Prober>::of_game([floor()], plain(), (), [0.0; 3]);
    let (tick, neighbour) = (sim.advance(), Bystander::new(Capsule::standing([0.7, 0.0, 0.0], DVec3::Y, 0.3, 1.8)));
    Crowd::new().step_among::<Prober, _>(&mut [&mut sim.hero], &[idle()], &[neighbour], &sim.world, tick).unwrap();
    assert_eq!(*sim.hero.data(), [false, true]);
}

#[test]
fn a_bystander_blocks_only_the_layers_of_its_mask() {
    let mut group = Group::new(floor(), &plain(), [[0.0; 3]]);
    let ghost = Bystander::new(Capsule::standing([2.0, 0.0, 0.0], DVec3::Y, 0.5, 2.0)).with_mask(layer(2));
    group.run(60, |_| east(), &[ghost]);
    near(group.at(0).x, 4.0, 1e-9);
}

#[test]
fn a_guess_stops_a_character_and_never_moves_it() {
    let at =
        |x: f64| Bystander::new(Capsule::standing([x, 0.0, 0.0], DVec3::Y, RADIUS, 1.8)).with_velocity([6.0, 0.0, 0.0]);
    let (mut sure, mut unsure) = (Group::new(floor(), &plain(), [[0.0; 3]]), Group::new(floor(), &plain(), [[0.0; 3]]));
    for step in -10..=10 {
        sure.run(1, |_| idle(), &[at(0.1 * f64::from(step))]);
        unsure.run(1, |_| idle(), &[at(0.1 * f64::from(step)).guessed()]);
    }
    near(sure.at(0).x, 1.0 + 2.0 * RADIUS + SKIN, 1e-4);
    assert_eq!((unsure.at(0).x, unsure.crushes), (0.0, 0));
    unsure.run(10, |_| east(), &[at(0.4).guessed()]);
    near(unsure.at(0).x, 0.0, 1e-9);
    unsure.run(15, |_| toward(180.0), &[at(0.4).guessed()]);
    near(unsure.at(0).x, -1.0, 1e-9);
}

#[test]
fn a_crowd_is_driven_by_velocities() {
    let pusher = tuned(|c| c.collision.pushing = true);
    let mut group =
        Group::of([floor()], [(pusher.clone(), [0.0; 3]), (pusher, [0.604, 0.0, 0.0]), (plain(), [3.0, 0.0, 0.0])]);
    let drive = |group: &mut Group, velocities: &[DVec3]| {
        let tick = group.advance();
        group.crowd.move_and_slide(&mut group.members, velocities, &[], &group.world, tick)
    };
    (0..30).for_each(|_| drive(&mut group, &[DVec3::X * 4.0, DVec3::ZERO, DVec3::ZERO]).unwrap());
    near(group.at(0).x, 1.0, 1e-3);
    (0..60).for_each(|_| drive(&mut group, &[DVec3::X * 4.0, DVec3::ZERO, DVec3::ZERO]).unwrap());
    near(group.at(0).x, 3.0 - 2.0 * (2.0 * RADIUS + SKIN), 2e-3);
    assert_eq!(group.at(2).x, 3.0);

    let before = group.at(0);
    assert!(
        drive(&mut group, &[DVec3::NEG_X, DVec3::NAN, DVec3::ZERO]).unwrap_err().to_string().contains("a velocity")
    );
    assert!(drive(&mut group, &[DVec3::NEG_X]).unwrap_err().to_string().contains("number 1, for 3 characters"));
    assert_eq!(group.at(0), before);
}
