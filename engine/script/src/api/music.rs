//! `fx.music`.

use std::sync::Arc;

use pitlane_assets::Medium;
use pitlane_sim::Music;

use super::rulebook::Rulebook;
use crate::bind::Access::Write;
use crate::bind::{Topic, locate};
use crate::lua::{Cx, Fault, Location};

/// Beyond this many files of one mod that are missing or broken, no more of its are tried.
const MAX_TUNES: usize = 1000;

pub(super) fn add(api: &mut Topic) {
    let doc = "Plays a WAV or Ogg file of the mod, of up to ten minutes, again and again for everybody. It is streamed, and takes \
               the place of any other music. Nil stops it.";
    api.function(Write, "music(path)", doc, |cx: Cx, path: Option<String>| {
        cx.charge(10);
        let file = path.map(|path| locate(cx, &path, &[Medium::Clip], "a .wav or .ogg file")).transpose()?;
        let report = |message| cx.host.report(cx.vm.index, Fault::new(Location::running(cx.lua()), message), None);
        let music = file.and_then(|(owner, path)| cx.rules().tune(&owner, &path, report));
        cx.world_mut().music = music;
        Ok(())
    });
}

impl Rulebook {
    /// A file that cannot be played is reported once.
    fn tune(&self, owner: &str, path: &str, report: impl FnOnce(String)) -> Option<Arc<Music>> {
        let (mut tunes, source) = (self.tunes.borrow_mut(), self.host.mods.iter().find(|source| source.id() == owner));
        let key = (owner.to_owned(), path.to_owned());
        if !tunes.contains_key(&key)
            && tunes.iter().filter(|((of, _), tune)| of == owner && tune.is_none()).count() < MAX_TUNES
            && !source.is_some_and(|source| source.is_stand_in(path))
        {
            let music = source.ok_or_else(|| format!("`{owner}` is not loaded")).and_then(|source| source.music(path));
            tunes.insert(key.clone(), music.map(Arc::new).map_err(report).ok());
        }
        tunes.get(&key).cloned().flatten()
    }

    /// After a reload: the music is that of its file as that is now.
    pub(super) fn renew_music(&self) {
        let playing = self.sim().world().music.clone();
        let Some((owner, path)) = playing.as_ref().and_then(|music| music.name()[1..].split_once('/')) else { return };
        self.sim().world_mut().music = self.tune(owner, path, drop);
    }
}
