//! Times `SurefootSystems::Mirror` among 100,000 fixed colliders and 100 that move. Run it with `--release`.

use std::time::{Duration, Instant};

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::Unwatched;
use bevy_surefoot::prelude::*;

const MOVERS: u32 = 100;
const TICKS: usize = 12;

/// When the mirror began and ended on each tick.
#[derive(Resource, Default)]
struct Marks(Vec<Instant>);

fn main() {
    println!("fixed colliders   watched   first tick, ms   Mirror, µs");
    for (count, is_watched) in [(0, true), (100_000, true), (100_000, false)] {
        let mark = || |mut marks: ResMut<Marks>| marks.0.push(Instant::now());
        let marks = (
            mark().before(SurefootSystems::Mirror),
            mark().after(SurefootSystems::Mirror).before(SurefootSystems::Step),
        );
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default(), SurefootPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()))
            .init_resource::<Marks>()
            .add_systems(FixedPostUpdate, marks.in_set(PhysicsSystems::Last))
            .finish();

        let place = |number: u32, y| Transform::from_xyz((number % 316) as f32 * 2.0, y, (number / 316) as f32 * 2.0);
        let (world, block) = (app.world_mut(), Collider::cuboid(1.0, 1.0, 1.0));
        for number in 0..count {
            let shuffled = place(number * 7919 % count, 0.0);
            let mut fixed = world.spawn((RigidBody::Static, block.clone(), shuffled));
            if !is_watched {
                fixed.insert(Unwatched);
            }
        }
        for number in 0..MOVERS {
            world.spawn((RigidBody::Kinematic, block.clone(), place(number, 5.0), LinearVelocity(Vec3::Z)));
        }
        (0..=TICKS).for_each(|_| app.update());

        let times: Vec<Duration> = app.world().resource::<Marks>().0.chunks(2).map(|pair| pair[1] - pair[0]).collect();
        let (first, least) = (times[0].as_millis(), times.iter().min().unwrap_or(&times[0]).as_micros());
        println!("{count:>15}   {is_watched:>7}   {first:>14}   {least:>10}");
    }
}
