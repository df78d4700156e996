//! Textures made in code, so that the playground needs no asset files.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// The width in metres that the grid texture covers.
pub const GRID_SPAN: f32 = 2.0;

/// A faint chequer of one-metre squares, with lines each metre and each quarter.
pub fn grid() -> Image {
    const METRE: usize = 128;
    let shade = |x: usize, y: usize| {
        let on_line = |spacing: usize| [x, y].iter().any(|at| (at + 1) % spacing < 2);
        let square = if (x / METRE + y / METRE).is_multiple_of(2) { 255 } else { 244 };
        match (on_line(METRE), on_line(METRE / 4)) {
            (true, _) => 185,
            (_, true) => square - 10,
            _ => square,
        }
    };
    let size = METRE * GRID_SPAN as usize;
    let pixels = (0..size * size).map(|at| shade(at % size, at / size)).map(|grey| [grey, grey, grey, 255]);
    with_mipmaps(size, size, pixels.collect())
}

/// A repeating texture that does not sparkle in the distance. Both sides are powers of two.
pub fn with_mipmaps(mut width: usize, mut height: usize, mut level: Vec<[u8; 4]>) -> Image {
    let size = Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    let mut data = level.concat();
    while width > 1 && height > 1 {
        let halved = |at: usize| {
            let corner = at / (width / 2) * 2 * width + at % (width / 2) * 2;
            let block = [corner, corner + 1, corner + width, corner + width + 1];
            std::array::from_fn(|channel| (block.iter().map(|&i| u32::from(level[i][channel])).sum::<u32>() / 4) as u8)
        };
        level = (0..width * height / 4).map(halved).collect();
        (width, height) = (width / 2, height / 2);
        data.extend(level.as_flattened());
        image.texture_descriptor.mip_level_count += 1;
    }
    image.data = Some(data);
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        anisotropy_clamp: 8,
        ..ImageSamplerDescriptor::linear()
    });
    image
}
