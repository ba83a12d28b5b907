//! The renderer by itself: cameras, icons, and pictures of a track.

use glam::{Vec2, Vec3, vec3};
use pitlane_render::{Camera, Gpu, Quality, Renderer, Scene, Scenery, icon};
use pitlane_sim::{Color, Icon, Look, Shape};
use pitlane_track::{Course, Theme, TrackFile};

const SIZE: [u32; 2] = [128, 72];

fn camera() -> Camera {
    Camera { eye: vec3(-10.0, -50.0, 4.0), target: vec3(10.0, -50.0, 4.0), up: Vec3::Z, fov: 1.0 }
}

#[test]
fn a_camera_sees_its_target_in_the_middle_and_nothing_behind_it() {
    let camera = camera();
    assert!(camera.project(camera.target, 1.5).unwrap().abs_diff_eq(Vec2::splat(0.5), 1e-5));
    let up_and_right = camera.project(camera.target + camera.right() + Vec3::Z, 1.5).unwrap();
    assert!(up_and_right.x > 0.5 && up_and_right.y < 0.5);
    assert_eq!(camera.project(camera.eye - camera.forward(), 1.5), None);
}

#[test]
fn every_shape_has_an_icon_that_shows_and_leaves_its_corners_clear() {
    for shape in Shape::ALL {
        let pixels = icon(Icon::Shape(*shape), Color([255, 0, 0]), 48);
        let covered = pixels.chunks(4).filter(|pixel| pixel[3] > 0).count();
        assert_eq!((pixels.len(), pixels[3]), (48 * 48 * 4, 0), "{shape:?}");
        assert!(covered > 40, "{shape:?} covers {covered} pixels");
    }
}

fn picture(gpu: &Gpu, renderer: &mut Renderer, scene: &Scene) -> Vec<u8> {
    let texture = gpu.texture(SIZE, wgpu::TextureFormat::Rgba8Unorm, 1, wgpu::TextureUsages::COPY_SRC);
    renderer.draw(gpu, scene, &texture.create_view(&Default::default()));
    gpu.read(&texture).unwrap()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn each_theme_looks_different_and_a_model_shows_in_its_colour_at_both_qualities() {
    let gpu = Gpu::new(&Gpu::instance(None), None).unwrap();
    for quality in [Quality::Low, Quality::High] {
        let (mut renderer, mut seen) = (Renderer::new(&gpu, wgpu::TextureFormat::Rgba8Unorm, quality), Vec::new());
        for theme in Theme::ALL {
            let file = TrackFile { theme: Some(theme.name().into()), ..TrackFile::starter() };
            renderer.set_scenery(&gpu, Scenery::new(&Course::new("test", file).unwrap()));
            let mut scene = Scene::new(camera(), 0.0);
            let empty = picture(&gpu, &mut renderer, &scene);
            assert!(!seen.contains(&empty), "{theme:?}");
            seen.push(empty);

            let look = Look { color: Color([255, 0, 0]), size: Some(6.0), glow: 0.6, ..Look::plain(Shape::Sphere) };
            scene.add_model(&look, camera().target, 0.0);
            let middle = ((SIZE[1] / 2 * SIZE[0] + SIZE[0] / 2) * 4) as usize;
            let pixel = picture(&gpu, &mut renderer, &scene)[middle..middle + 3].to_vec();
            assert!(pixel[0] > 120 && pixel[0] / 2 > pixel[1].max(pixel[2]), "{theme:?}: {pixel:?}");
        }
    }
}
