//! Changes several files of a folder, all or none, even if the program is killed half-way.
//!
//! New files are first written to a hidden folder, with the list of the renames that put them in place. Deleting that list
//! ends the change. Whoever finds one takes back the renames that were made. The caller holds the folder's lock.

use std::path::{Component, Path, PathBuf};

use pitlane_files::write_atomically;

const STAGE: &str = ".installing";
const LIST: &str = "moves.json";

/// From and to, within the folder.
type Move = (PathBuf, PathBuf);

pub(crate) struct Journal<'a> {
    folder: &'a Path,
    moves: Vec<Move>,
}

impl<'a> Journal<'a> {
    /// Whether a change is under way, or was when its program died.
    pub(crate) fn is_open(folder: &Path) -> bool {
        folder.join(STAGE).exists()
    }

    pub(crate) fn begin(folder: &'a Path) -> Result<Self, String> {
        Self::take_back(folder).map(|()| Self { folder, moves: Vec::new() })
    }

    /// Nothing may be at `to` by then.
    pub(crate) fn shift(&mut self, from: &Path, to: &Path) {
        let [from, to] = [from, to].map(|path| path.strip_prefix(self.folder).unwrap_or(path).to_owned());
        self.moves.push((from, to));
    }

    /// Nothing may be at `to` by then.
    pub(crate) fn add(&mut self, to: &Path, bytes: &[u8]) -> Result<(), String> {
        let staged = self.spare_name();
        write_atomically(&staged, bytes).map_err(|problem| format!("{}: {}", to.display(), problem.message))?;
        self.shift(&staged, to);
        Ok(())
    }

    pub(crate) fn delete(&mut self, path: &Path) {
        self.shift(path, &self.spare_name());
    }

    fn spare_name(&self) -> PathBuf {
        self.folder.join(STAGE).join(self.moves.len().to_string())
    }

    pub(crate) fn commit(self) -> Result<(), String> {
        self.play(self.moves.len())?;
        let list = self.folder.join(STAGE).join(LIST);
        std::fs::remove_file(&list).map_err(|error| format!("{}: cannot be removed: {error}", list.display()))
    }

    /// Writes the list, and makes this many of its moves.
    fn play(&self, count: usize) -> Result<(), String> {
        let list = serde_json::to_vec(&self.moves).map_err(|error| format!("{}: {error}", self.folder.display()))?;
        write_atomically(&self.folder.join(STAGE).join(LIST), list).map_err(|problem| problem.to_string())?;
        self.moves[..count].iter().try_for_each(|(from, to)| rename(&self.folder.join(from), &self.folder.join(to)))
    }

    /// Leaves the folder as it was before a change that has not ended.
    pub(crate) fn take_back(folder: &Path) -> Result<(), String> {
        let stage = folder.join(STAGE);
        let list = std::fs::read(stage.join(LIST)).unwrap_or_default();
        let is_within = |path: &Path| path.components().all(|part| matches!(part, Component::Normal(_)));
        let moves: Vec<Move> = serde_json::from_slice(&list).unwrap_or_default();
        for (from, to) in moves.iter().rev().filter(|(from, to)| is_within(from) && is_within(to)) {
            let is_there = |path: &Path| folder.join(path).symlink_metadata().is_ok();
            if is_there(to) && !is_there(from) {
                rename(&folder.join(to), &folder.join(from))?;
            }
            // Only a folder that is empty goes.
            let made = to.ancestors().skip(1).filter(|made| !made.as_os_str().is_empty());
            made.for_each(|made| _ = std::fs::remove_dir(folder.join(made)));
        }
        // The list goes first, since it tells a move that was made by its file being gone.
        let _ = std::fs::remove_file(stage.join(LIST));
        let _ = std::fs::remove_dir_all(stage);
        Ok(())
    }
}

impl Drop for Journal<'_> {
    fn drop(&mut self) {
        let _ = Self::take_back(self.folder);
    }
}

fn rename(from: &Path, to: &Path) -> Result<(), String> {
    let moved = to.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::rename(from, to));
    moved.map_err(|error| format!("{}: cannot be moved to {}: {error}", from.display(), to.display()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Library;

    fn contents(folder: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let all = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
        let all = all.filter(|path| path.extension().is_none_or(|ending| ending != "lock"));
        all.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
    }

    #[test]
    fn a_change_that_is_killed_after_any_move_is_taken_back_by_the_next_reader() {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, at) = (scratch.path(), |name: &str| scratch.path().join(name));
        ["a.zip", "b.json"].iter().for_each(|name| std::fs::write(at(name), name).unwrap());
        let before = contents(folder);
        let prepared = || {
            let mut journal = Journal::begin(folder).unwrap();
            journal.shift(&at("a.zip"), &at(".kept/a/1.zip"));
            journal.add(&at("a.zip"), b"new").unwrap();
            journal.add(&at("c.zip"), b"new").unwrap();
            journal.delete(&at("b.json"));
            journal.add(&at("b.json"), b"new").unwrap();
            journal
        };
        for count in 0..=5 {
            let journal = prepared();
            journal.play(count).unwrap();
            std::mem::forget(journal);
            Library(folder.to_owned()).read();
            assert_eq!(contents(folder), before, "after {count} moves");
        }
        prepared().commit().unwrap();
        let now = ["a.zip", "b.json", "c.zip", ".kept/a/1.zip"].map(|name| std::fs::read_to_string(at(name)).unwrap());
        assert_eq!((now, Journal::is_open(folder)), (["new", "new", "new", "a.zip"].map(String::from), false));
    }
}
