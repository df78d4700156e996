//! The same scenarios on the built-in world, Rapier and Avian. Each engine builds its own shapes and turns the
//! turntable itself.

use avian3d::prelude as avian;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use rapier3d::prelude as rapier;
use surefoot::glam::DVec3;
use surefoot::{Body, BuiltinWorld, Character, Path, Shape, Tick};
use surefoot_rapier::RapierWorld;

use crate::rig::Rig;

const TICKS: u64 = 300;

#[derive(Clone)]
enum Form {
    Box([f32; 3]),
    Disc { radius: f32, height: f32 },
    Mesh(Vec<[f32; 3]>, Vec<[u32; 3]>),
}

struct Piece {
    form: Form,
    place: Transform,
    /// About Y, in radians a second.
    spin: f32,
}

struct Scenario {
    name: &'static str,
    pieces: Vec<Piece>,
    start: [f32; 3],
    input: fn(u64) -> Input,
    /// Whether the character did what the scenario is about.
    is_exercised: fn(&[Sample]) -> bool,
}

struct Sample {
    feet: DVec3,
    mode: &'static str,
}

impl Sample {
    fn of(state: surefoot::State) -> Self {
        Self { feet: state.position(), mode: state.mode_name() }
    }
}

fn fixed(form: Form, at: [f32; 3]) -> Piece {
    Piece { form, place: Transform::from_translation(at.into()), spin: 0.0 }
}

fn floor() -> Piece {
    fixed(Form::Box([200.0, 1.0, 200.0]), [0.0, -0.5, 0.0])
}

fn hills() -> Form {
    const SIDE: u32 = 40;
    let point = |at: u32| {
        let (x, z) = ((at % SIDE) as f32 - 5.0, (at / SIDE) as f32 - 20.0);
        [x, 0.6 * (0.5 * x).sin() * (0.4 * z).cos(), z]
    };
    let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE != SIDE - 1);
    let triangles = cells.flat_map(|at| [[at, at + SIDE, at + 1], [at + 1, at + SIDE, at + SIDE + 1]]);
    Form::Mesh((0..SIDE * SIDE).map(point).collect(), triangles.collect())
}

fn scenarios() -> [Scenario; 4] {
    let step = |number: u8| {
        fixed(Form::Box([20.0, 0.25, 20.0]), [11.0 + 0.4 * f32::from(number), 0.125 + 0.25 * f32::from(number), 0.0])
    };
    let slope = Transform::from_xyz(0.0, 4.0, 0.0).with_rotation(Quat::from_rotation_z(-0.3));
    [
        Scenario {
            name: "stairs",
            pieces: (0..8).map(step).chain([floor()]).collect(),
            start: [0.0; 3],
            input: |tick| Input::default().moving([if tick < 120 { 0.8 } else { -0.8 }, 0.0, 0.13]),
            is_exercised: |path| path[120].feet.y > 1.99 && path[299].feet.y < 0.03,
        },
        Scenario {
            name: "mesh",
            pieces: vec![fixed(hills(), [0.0; 3])],
            start: [0.3, 0.5, 0.2],
            input: |tick| Input::default().moving([0.9, 0.0, 0.31]).jumping(tick == 150),
            is_exercised: |path| path[299].feet.x > 20.0 && path[299].mode == "walking",
        },
        Scenario {
            name: "turntable",
            pieces: vec![
                floor(),
                Piece { spin: 1.5, ..fixed(Form::Disc { radius: 5.0, height: 0.4 }, [0.0, 0.6, 0.0]) },
            ],
            start: [2.0, 0.8, 0.0],
            input: |tick| {
                let stick = if (100..130).contains(&tick) { -0.4 } else { 0.0 };
                Input::default().in_frame(InputFrame::Facing).moving([0.0, 0.0, stick]).jumping(tick == 200)
            },
            is_exercised: |path| path[63].feet.z < -1.9 && path[220].mode == "falling" && path[299].feet.y > 0.79,
        },
        Scenario {
            name: "slide",
            pieces: vec![floor(), Piece { form: Form::Box([40.0, 1.0, 20.0]), place: slope, spin: 0.0 }],
            start: [-5.0, 6.2, 0.0],
            input: |tick| Input::default().moving([1.0, 0.0, 0.1]).sprinting(true).sliding(tick > 40),
            is_exercised: |path| {
                path.iter().filter(|sample| sample.mode == "sliding").count() > 90 && path[299].feet.y < 0.03
            },
        },
    ]
}

fn tick(number: u64) -> Tick {
    Tick::at_rate(number, 60.0)
}

/// Plays a scenario in a world that is at tick 0.
fn play<W: surefoot::World>(scenario: &Scenario, mut world: W, mut advance: impl FnMut(&mut W, Tick)) -> Vec<Sample> {
    let mut hero = Character::spawn(Config::default(), scenario.start.map(f64::from), &world).unwrap();
    let step = |number| {
        advance(&mut world, tick(number));
        hero.step((scenario.input)(number), &world, tick(number)).unwrap();
        Sample::of(hero.state())
    };
    (1..=TICKS).map(step).collect()
}

fn on_builtin(scenario: &Scenario) -> Vec<Sample> {
    let mut world = BuiltinWorld::new();
    for (id, piece) in (0..).zip(&scenario.pieces) {
        let shape = match piece.form.clone() {
            Form::Box(size) => Shape::cuboid(size.map(f64::from)),
            Form::Disc { radius, height } => Shape::cylinder(radius.into(), height.into()),
            Form::Mesh(points, triangles) => Shape::mesh(points.iter().map(|point| point.map(f64::from)), triangles),
        };
        let (body, pose) = (Body::new(shape.unwrap()), piece.place.to_surefoot());
        let path = Path::steady(pose, DVec3::ZERO, DVec3::Y * f64::from(piece.spin).to_degrees()).unwrap();
        world.insert(id, if piece.spin == 0.0 { body.with_pose(pose) } else { body.along(path) }).unwrap();
    }
    play(scenario, world, |world, tick| world.advance(tick).unwrap())
}

fn on_rapier(scenario: &Scenario) -> Vec<Sample> {
    let (mut physics, mut world) = (rapier::PhysicsWorld::new(), RapierWorld::new());
    for piece in &scenario.pieces {
        let collider = match piece.form.clone() {
            Form::Box([x, y, z]) => rapier::ColliderBuilder::cuboid(x / 2.0, y / 2.0, z / 2.0),
            Form::Disc { radius, height } => rapier::ColliderBuilder::cylinder(height / 2.0, radius),
            Form::Mesh(points, triangles) => {
                rapier::ColliderBuilder::trimesh(points.into_iter().map(Into::into).collect(), triangles).unwrap()
            }
        };
        let body = match piece.spin {
            0.0 => rapier::RigidBodyBuilder::fixed(),
            spin => rapier::RigidBodyBuilder::kinematic_velocity_based().angvel(rapier::Vector::Y * spin),
        };
        let (at, turn) = (piece.place.translation.to_array(), piece.place.rotation.to_scaled_axis().to_array());
        physics.insert(body.translation(at.into()).rotation(turn.into()), collider);
    }
    world.advance(&mut physics.bodies, &physics.colliders, tick(0)).unwrap();
    play(scenario, world, |world, tick| {
        physics.step();
        world.advance(&mut physics.bodies, &physics.colliders, tick).unwrap();
    })
}

fn on_avian(scenario: &Scenario) -> Vec<Sample> {
    let mut rig = Rig::new();
    let mut spawn = |piece: &Piece| {
        let collider = match piece.form.clone() {
            Form::Box([x, y, z]) => avian::Collider::cuboid(x, y, z),
            Form::Disc { radius, height } => avian::Collider::cylinder(radius, height),
            Form::Mesh(points, triangles) => {
                avian::Collider::trimesh(points.into_iter().map(Into::into).collect(), triangles)
            }
        };
        let body = if piece.spin == 0.0 { avian::RigidBody::Static } else { avian::RigidBody::Kinematic };
        (rig.spawn((body, collider, piece.place)), piece.spin)
    };
    let bodies: Vec<_> = scenario.pieces.iter().map(&mut spawn).collect();
    let hero = rig.hero(scenario.start);
    for (body, spin) in bodies {
        rig.entity(body).insert(avian::AngularVelocity(Vec3::Y * spin));
    }
    let step = |number| {
        rig.steer(hero, (scenario.input)(number));
        rig.update();
        Sample::of(rig.state(hero).0)
    };
    (1..=TICKS).map(step).collect()
}

#[test]
fn the_three_worlds_agree_within_a_millimetre() {
    for scenario in scenarios() {
        let (name, builtin, rapier, avian) =
            (scenario.name, on_builtin(&scenario), on_rapier(&scenario), on_avian(&scenario));
        assert!((scenario.is_exercised)(&builtin), "{name} ends {} at {}", builtin[299].mode, builtin[299].feet);
        let pairs = [
            ("built-in and Rapier", &builtin, &rapier),
            ("built-in and Avian", &builtin, &avian),
            ("Rapier and Avian", &rapier, &avian),
        ];
        for (pair, first, second) in pairs {
            let gap = first.iter().zip(second).map(|(one, other)| one.feet.distance(other.feet)).fold(0.0, f64::max);
            println!("{name}, {pair}: at most {:.4} mm apart", gap * 1e3);
            assert!(gap < 1e-3, "{name}: {pair} are {gap} m apart");
            assert!(
                first.iter().zip(second).all(|(one, other)| one.mode == other.mode),
                "{name}: {pair} differ in mode"
            );
        }
    }
}
