//! Gathers the files that are dropped on the window together.

use std::path::{Path, PathBuf};

use pitlane_assets::Medium;
use pitlane_files::read_limited;
use pitlane_mods::MAX_ASSET;

/// The pointer is not followed during a drag, so a drop waits this many frames to learn where it was.
const FRAMES: u8 = 3;

#[derive(Default)]
pub(super) struct Drops {
    files: Vec<PathBuf>,
    frames_left: u8,
}

impl Drops {
    pub(super) fn add(&mut self, file: PathBuf) {
        self.files.push(file);
        self.frames_left = FRAMES;
    }

    /// Once a frame. A model stands for the side files that were dropped with it.
    pub(super) fn take_due(&mut self) -> Vec<PathBuf> {
        self.frames_left = self.frames_left.saturating_sub(1);
        let mut files = if self.frames_left == 0 { std::mem::take(&mut self.files) } else { Vec::new() };
        if files.len() > 1 {
            let sides: Vec<PathBuf> = files.iter().flat_map(|file| side_files(file)).collect();
            files.retain(|file| !sides.iter().any(|side| side.starts_with(file)));
        }
        files
    }
}

fn side_files(file: &Path) -> Vec<PathBuf> {
    let is_model = file.is_file() && Medium::of(&file.to_string_lossy()) == Some(Medium::Model);
    let bytes = is_model.then(|| read_limited(file, MAX_ASSET).ok()).flatten().unwrap_or_default();
    pitlane_assets::companions(&bytes).into_iter().map(|name| file.with_file_name(name)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_model_that_is_dropped_with_its_side_files_comes_alone() {
        let (folder, mut drops) = (tempfile::tempdir().unwrap(), super::Drops::default());
        let path = |name: &str| folder.path().join(name);
        std::fs::write(path("a.gltf"), r#"{"buffers": [{"uri": "a.bin"}], "images": [{"uri": "art/a.png"}]}"#).unwrap();
        ["a.bin", "a.gltf", "art", "b.png"].into_iter().for_each(|name| drops.add(path(name)));
        let due: Vec<_> = (0..9).flat_map(|_| drops.take_due()).collect();
        assert_eq!(due, ["a.gltf", "b.png"].map(path));
    }
}
