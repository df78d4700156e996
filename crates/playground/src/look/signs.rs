//! Boards on posts that name the stations.

use std::f32::consts::PI;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use bevy::prelude::*;

use super::{INK, texture};

const PIXELS: (usize, usize) = (1024, 256);
const BOARD: Vec2 = Vec2::new(3.6, 0.9);
/// High enough to walk under.
const BOARD_HEIGHT: f32 = 3.1;

/// A sign that stands at its `Transform` and reads from both sides.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Sign {
    pub title: &'static str,
    pub hint: &'static str,
}

pub fn draw_signs(
    mut commands: Commands,
    signs: Query<(Entity, &Sign), Added<Sign>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    for (entity, sign) in &signs {
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)?;
        let lettering = Some(images.add(paint(sign, &font)));
        let face = materials.add(StandardMaterial { base_color_texture: lettering, unlit: true, ..default() });
        let frame = materials.add(INK);
        let board = meshes.add(Rectangle::from_size(BOARD));
        let post = meshes.add(Cylinder::new(0.035, BOARD_HEIGHT + BOARD.y / 2.0));
        commands.entity(entity).with_children(|parts| {
            for (side, turn) in [(1.0, 0.0), (-1.0, PI)] {
                let facing = Transform::from_xyz(0.0, BOARD_HEIGHT, 0.0).with_rotation(Quat::from_rotation_y(turn));
                parts.spawn((Mesh3d(board.clone()), MeshMaterial3d(face.clone()), facing));
                let upright = Transform::from_xyz(side * BOARD.x / 2.0, BOARD_HEIGHT / 2.0 + BOARD.y / 4.0, 0.0);
                parts.spawn((Mesh3d(post.clone()), MeshMaterial3d(frame.clone()), upright));
            }
        });
    }
    Ok(())
}

fn paint(sign: &Sign, font: &FontRef) -> Image {
    let mut pixels = vec![INK.to_srgba().to_u8_array(); PIXELS.0 * PIXELS.1];
    letter(&mut pixels, font, sign.title, 132.0, 132.0, [255, 255, 255]);
    letter(&mut pixels, font, sign.hint, 68.0, 218.0, [255, 214, 90]);
    texture::with_mipmaps(PIXELS.0, PIXELS.1, pixels)
}

/// Writes one centred line, smaller than `size` pixels if it would not fit.
fn letter(pixels: &mut [[u8; 4]], font: &FontRef, text: &str, size: f32, baseline: f32, colour: [u8; 3]) {
    let width_at = |size: f32| text.chars().map(|c| font.as_scaled(size).h_advance(font.glyph_id(c))).sum::<f32>();
    let size = size * (0.93 * PIXELS.0 as f32 / width_at(size)).min(1.0);
    // The font is a light one; drawing each glyph wider makes it read from afar.
    let weight = (size / 22.0) as usize;
    let mut pen = (PIXELS.0 as f32 - width_at(size)) / 2.0;
    for glyph in text.chars().map(|c| font.glyph_id(c)) {
        if let Some(outline) = font.outline_glyph(glyph.with_scale_and_position(size, point(pen, baseline))) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let at = (corner.y as usize + y as usize) * PIXELS.0 + corner.x as usize + x as usize;
                for pixel in pixels.iter_mut().skip(at).take(weight + 1) {
                    for (channel, ink) in pixel.iter_mut().zip(colour) {
                        *channel = (*channel).max((f32::from(ink) * cover) as u8);
                    }
                }
            });
        }
        pen += font.as_scaled(size).h_advance(glyph);
    }
}
