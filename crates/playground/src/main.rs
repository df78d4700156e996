//! A window in which to play and tune Surefoot.
#![allow(clippy::type_complexity, reason = "queries are written as types")]

mod appearance;
mod camera;
mod cast;
mod controls;
mod crowd;
mod display;
mod figure;
mod look;
mod notice;
mod online;
mod options;
mod panel;
mod player;
mod recorder;
mod stage;
mod tickets;

use std::process::ExitCode;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::WindowResolution;
use bevy_surefoot::SurefootPlugin;
use clap::Parser;

use crate::options::Options;
use crate::stage::Stage;

/// The order of each frame's work.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Frame {
    Observe,
    Pose,
}

fn main() -> ExitCode {
    match play(Options::parse()) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(_)) => ExitCode::FAILURE,
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn play(options: Options) -> Result<AppExit, Box<dyn std::error::Error>> {
    let mut stage = Stage::new(options.scenario()?, options.file.is_none());
    let start = cast::Start::new(&options, &stage)?;
    let tickets = options.connect.map(|server| tickets::Tickets::new(&server, options.tokens)).transpose()?;
    if let Some(cause) = display::missing() {
        return Err(format!("{cause}.\n{}", display::HEADLESS_ADVICE).into());
    }
    let session = tickets.map(|tickets| online::Session::open(tickets, &mut stage)).transpose()?;
    let window =
        Window { title: "Surefoot playground".into(), resolution: WindowResolution::new(1280, 720), ..default() };
    // Shaders are then ready within the first frames, before a server is joined.
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(renderer).set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((PhysicsPlugins::default(), SurefootPlugin::default()))
        .configure_sets(Update, (Frame::Observe, Frame::Pose).chain())
        .insert_resource(stage)
        .insert_resource(start)
        .insert_resource(look::IsPlain(options.plain))
        .add_plugins((look::plugin, stage::plugin, controls::plugin, camera::plugin, figure::plugin, panel::plugin))
        .add_plugins(appearance::plugin);
    match session {
        Some(session) => app.insert_resource(session).add_plugins(online::plugin),
        None => app.add_plugins((cast::plugin, crowd::plugin, recorder::plugin)),
    };
    Ok(app.run())
}
