//! A picture that lies flat in the view, to be traced. It is no part of the track.

use std::path::{Path, PathBuf};

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Mesh, TextureHandle, TextureOptions, pos2};
use glam::{Vec2, Vec3};
use pitlane_files::read_limited;
use serde::{Deserialize, Serialize};

use super::pen::Pen;

const MAX_BYTES: usize = 64 << 20;
/// In pixels. Every graphics adapter takes this much, and a larger picture is made smaller.
const LONGEST_SIDE: u32 = 2048;
/// Flat triangles have no perspective, so it is drawn in this many strips each way.
const PIECES: u32 = 24;

/// Which picture, and how it lies.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Laid {
    pub(crate) path: PathBuf,
    pub(crate) centre: Vec3,
    /// In metres.
    pub(crate) width: f32,
    pub(crate) yaw: f32,
    pub(crate) opacity: f32,
}

pub(crate) struct Reference {
    pub(crate) laid: Laid,
    /// The height over the width.
    aspect: f32,
    /// Until it is first drawn.
    pixels: Option<ColorImage>,
    texture: Option<TextureHandle>,
}

impl Reference {
    pub(crate) const WIDTH: (f32, f32) = (5.0, 100_000.0);

    pub(crate) fn load(laid: Laid) -> Result<Self, String> {
        let pixels = decode(&laid.path)?;
        Ok(Self { laid, aspect: pixels.height() as f32 / pixels.width() as f32, pixels: Some(pixels), texture: None })
    }

    /// Where a place of the picture lies, from (0, 0) at its top left to (1, 1).
    fn place(&self, share: Vec2) -> Vec3 {
        let flat = (share - 0.5) * Vec2::new(1.0, -self.aspect) * self.laid.width;
        self.laid.centre + Vec2::from_angle(self.laid.yaw).rotate(flat).extend(0.0)
    }

    pub(crate) fn corners(&self) -> [Vec3; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| self.place(share))
    }

    pub(super) fn paint(&mut self, pen: &Pen) {
        if let Some(pixels) = self.pixels.take() {
            self.texture = Some(pen.painter.ctx().load_texture("reference", pixels, TextureOptions::LINEAR));
        }
        let Some(texture) = &self.texture else { return };
        let (mut mesh, color) =
            (Mesh::with_texture(texture.id()), Color32::WHITE.gamma_multiply(self.laid.opacity.clamp(0.0, 1.0)));
        for piece in 0..PIECES * PIECES {
            let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| {
                let share = Vec2::new((piece % PIECES + x) as f32, (piece / PIECES + y) as f32) / PIECES as f32;
                pen.lens.project(self.place(share)).map(|pos| Vertex { pos, uv: pos2(share.x, share.y), color })
            });
            if corners.iter().all(Option::is_some) {
                let first = mesh.vertices.len() as u32;
                mesh.vertices.extend(corners.into_iter().flatten());
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first, first + 2, first + 3);
            }
        }
        pen.painter.add(mesh);
    }
}

fn decode(path: &Path) -> Result<ColorImage, String> {
    let bytes = read_limited(path, MAX_BYTES).map_err(|problem| problem.to_string())?;
    let refuse =
        |why: String| format!("{} cannot be traced; save it as an ordinary PNG or JPEG ({why})", path.display());
    let mut picture = image::load_from_memory(&bytes).map_err(|error| refuse(error.to_string()))?;
    if picture.width().min(picture.height()) == 0 {
        return Err(refuse("it has no pixels".into()));
    } else if picture.width().max(picture.height()) > LONGEST_SIDE {
        picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    let size = [picture.width() as usize, picture.height() as usize];
    Ok(ColorImage::from_rgba_unmultiplied(size, &picture.into_rgba8()))
}
