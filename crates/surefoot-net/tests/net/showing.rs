//! What a client learns of other characters besides where they are.

use surefoot::glam::DVec3;
use surefoot::{Button, Character, Config, Event, Input, Layers, Spawn, World};
use surefoot_net::MAX_SHOWN;

use crate::rig::*;

fn watching(loss: f64, script: impl Fn(f64) -> Input + 'static) -> Rig {
    let mut rig = Rig::new(scripted_ship());
    rig.join([0.0, 0.0, -40.0], link(200, 30, loss), idle);
    rig.join([10.0, 0.0, 0.0], link(50, 0, 0.0), script);
    rig.run_to(0.0);
    rig
}

#[test]
fn aim_and_a_shown_value_arrive() {
    let mut rig = watching(0.1, |_| Input::default().aiming(-33.3));
    assert_eq!(rig.players[0].client.shown::<u8>(OTHER), None);
    for value in [(100_u8, "rifle".to_owned()), (99, "x".repeat(MAX_SHOWN - 2)), (0, String::new())] {
        rig.server.show(OTHER, &value).unwrap();
        (0..45).for_each(|_| rig.frame());
        assert_eq!(rig.players[0].client.shown(OTHER), Some(value));
    }
    let pitch = rig.players[0].client.remotes(&rig.players[0].world).next().unwrap().pitch;
    assert!((pitch + 33.3).abs() < 360.0 / 8192.0, "{pitch}");
    assert!(rig.server.show(OTHER, &"x".repeat(MAX_SHOWN)).unwrap_err().to_string().contains("128 bytes"));
}

#[test]
fn each_jump_and_landing_is_given_once_through_loss_and_as_it_is_drawn() {
    for loss in [0.0, 0.2] {
        let mut rig = watching(loss, |time| if time < 12.0 { busy(time) } else { idle(time) });
        let (mut truth, mut given) = (Vec::new(), Vec::new());
        for _ in 0..14 * 60 {
            rig.frame();
            let tick = rig.world.now().number();
            truth.extend(rig.server.character(OTHER).unwrap().outcome().events().iter().map(|&event| (tick, event)));
            let player = &mut rig.players[0];
            while let Some(told) = player.client.poll_remote_event() {
                let height = player.client.remotes(&player.world).next().unwrap().placement.position.y;
                // Two ticks of a jump, on a link that has lost nothing.
                assert!(loss > 0.0 || !matches!(told.event, Event::Landed { .. } | Event::Jumped) || height < 0.3);
                assert_eq!(told.id, OTHER);
                given.push((told.tick, told.event));
            }
        }
        let heard = |events: &[(u64, Event)]| -> Vec<(u64, i64)> {
            let measure = |&(tick, event): &(u64, Event)| match event {
                Event::Jumped => Some((tick, -1)),
                Event::Landed { speed, .. } => Some((tick, (speed * 256.0).round() as i64)),
                _ => None,
            };
            events.iter().filter_map(measure).collect()
        };
        given.sort_by_key(|&(tick, _)| tick);
        assert_eq!((heard(&truth).len(), heard(&given)), (8, heard(&truth)));
        let slides = given.iter().filter(|(_, event)| matches!(event, Event::ModeChanged { to: "sliding", .. }));
        assert_eq!(slides.count(), 4);
    }
}

#[test]
fn a_client_walks_through_those_whom_the_server_lets_it_through() {
    let ghosts: [fn(&mut Config); 3] = [
        |config| (config.fly.enabled, config.fly.no_clip) = (true, true),
        |config| config.collision.mask = Layers::FIRST,
        |config| config.collision.characters = false,
    ];
    for (index, ghost) in ghosts.into_iter().enumerate() {
        let (mut rig, mut config) = (Rig::new(floor()), Config::default());
        rig.join([0.0; 3], link(200, 0, 0.0), |time| if time > 1.5 { east(time) } else { idle(time) });
        rig.run_to(0.0);
        // The player is on a layer of its own, which only the second ghost's mask leaves out.
        config.collision.layers = Layers::from_bits(2);
        rig.server.edit(HERO, |hero| hero.set_config(config)).unwrap().unwrap();
        let mut config = Config::default();
        ghost(&mut config);
        rig.server
            .add(Character::spawn(config, Spawn::at(DVec3::X * 3.0).with_id(OTHER), &rig.world).unwrap())
            .unwrap();
        rig.server.set_input(OTHER, Input::default().holding(Button::FLY, true)).unwrap();
        rig.run_to(3.0);
        assert!(rig.feet(HERO).x > 5.0 && rig.feet(OTHER).x == 3.0, "ghost {index}");
        assert_eq!(rig.mispredicted(), [0_u64; 0], "ghost {index}");
    }
}
