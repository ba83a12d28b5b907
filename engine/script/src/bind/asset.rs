//! A mod's models, pictures and sounds as arguments. A missing or broken one is reported and gets a placeholder, so that it
//! never stops the mod.

use std::sync::Arc;

use mlua::Value;
use pitlane_assets::{AssetId, Medium};
use pitlane_mods::{Mod, path_in_mod};
use pitlane_sim::{Icon, Music, Noise, Shape, Sound};

use super::convert::{Arg, Ret, Typed};
use super::types::Ty;
use crate::lua::{Checked, Cx, Fault, Location};

/// Once a mod has asked for this many files that cannot be used, it gets placeholders for any new ones.
const MAX_BAD_ASSETS: usize = 1000;

/// The mod and the path of a file in the calling mod, or at "@mod/path".
pub(crate) fn locate(cx: Cx, name: &str, wanted: &[Medium], what: &str) -> Checked<(String, String)> {
    let name = name.replace('\\', "/");
    let (owner, path) =
        name.strip_prefix('@').and_then(|rest| rest.split_once('/')).unwrap_or((cx.vm.source.id(), &name));
    let path = path_in_mod("", path).map_err(|error| error.to_string())?;
    match Medium::of(&path).is_some_and(|medium| wanted.contains(&medium)) {
        true => Ok((owner.to_owned(), path)),
        false => Err(format!("`{name}` is not {what}").into()),
    }
}

fn load(cx: Cx, name: &str, wanted: &[Medium], what: &str) -> Checked<Option<AssetId>> {
    let (owner, path) = &locate(cx, name, wanted, what)?;
    let key = format!("@{owner}/{path}");
    if let Some(known) = cx.host.assets.borrow().get(&key) {
        return Ok(known.as_ref().map(|(id, _)| *id));
    } else if cx.vm.bad_assets.get() >= MAX_BAD_ASSETS {
        return Ok(None);
    }
    let source = cx.host.mods.iter().find(|source| source.id() == owner);
    let decode = |source: &Arc<Mod>| source.asset(path, cx.host.rooms.borrow_mut().entry(owner.clone()).or_default());
    let loaded = source.ok_or_else(|| format!("`{owner}` is not loaded")).and_then(decode);
    for problem in loaded.iter().filter_map(|(id, _)| id.model()).flat_map(|model| model.problems.clone()) {
        warn(cx, format!("{path}: {problem}"));
    }
    if let Err(message) = &loaded
        && !source.is_some_and(|source| source.is_stand_in(path))
    {
        cx.vm.bad_assets.set(cx.vm.bad_assets.get() + 1);
        let message = format!("{} (a placeholder stands in)", message.trim_end_matches('.'));
        report(cx, name, message);
    }
    let id = loaded.as_ref().ok().map(|(id, _)| *id);
    cx.host.assets.borrow_mut().insert(key, loaded.ok());
    Ok(id)
}

fn report(cx: Cx, file: &str, message: String) {
    cx.host.report(cx.vm.index, Fault::new(Location::running(cx.lua()), message).at_words(&cx.vm.source, file), None);
}

/// Once, though a hook may ask in every frame.
fn warn(cx: Cx, message: String) {
    if cx.host.art_warnings.borrow().len() < MAX_BAD_ASSETS && cx.host.art_warnings.borrow_mut().insert(message.clone())
    {
        let report = cx.host.describe(cx.vm.index, Fault::new(Location::running(cx.lua()), message));
        cx.host.journal.borrow_mut().warn(report);
    }
}

/// Art may change without changing a race, so a clip that a model lacks is only warned of.
pub(crate) fn check_clip(cx: Cx, model: Option<AssetId>, clip: Option<&String>) {
    let Some((model, clip)) = model.and_then(AssetId::model).zip(clip.filter(|clip| !clip.is_empty())) else { return };
    if let Err(message) = model.rig.find(clip) {
        warn(cx, message);
    }
}

/// A `texture` or an `image`. A broken one has become the placeholder.
#[derive(Clone, Copy)]
pub(crate) struct PictureFile(pub(crate) AssetId);

impl Typed for PictureFile {
    fn ty() -> Ty {
        String::ty()
    }
}

impl Arg for PictureFile {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        let picture = load(cx, &String::from_lua(cx, value)?, &[Medium::Picture], "a .png or .jpg file")?;
        Ok(Self(picture.unwrap_or_else(|| pitlane_assets::placeholder().0)))
    }
}

/// A theme's `music`; `None` when it is broken.
#[derive(Clone)]
pub(crate) struct MusicFile(pub(crate) Option<Arc<Music>>);

impl Typed for MusicFile {
    fn ty() -> Ty {
        String::ty()
    }
}

impl Arg for MusicFile {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        let name = String::from_lua(cx, value)?;
        let (owner, path) = locate(cx, &name, &[Medium::Clip], "a .wav or .ogg file")?;
        cx.charge(10_000);
        let music = match cx.host.mods.iter().find(|source| source.id() == owner) {
            Some(source) if source.is_stand_in(&path) => return Ok(Self(None)),
            Some(source) => source.music(&path),
            None => Err(format!("`{owner}` is not loaded")),
        };
        Ok(Self(music.map(Arc::new).map_err(|message| report(cx, &name, message)).ok()))
    }
}

/// The `model` of a look; `None` when it is broken.
#[derive(Clone, Copy)]
pub(crate) struct ModelFile(pub(crate) Option<AssetId>);

impl Typed for ModelFile {
    fn ty() -> Ty {
        String::ty()
    }
}

impl Arg for ModelFile {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        load(cx, &String::from_lua(cx, value)?, &[Medium::Model], "a .glb or .gltf file").map(Self)
    }
}

impl Typed for Icon {
    fn ty() -> Ty {
        Ty::OrFile(Box::new(Shape::ty()))
    }
}

impl Arg for Icon {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        match String::from_lua(cx, value)? {
            name if name.contains('.') => {
                let asset = load(cx, &name, &[Medium::Picture, Medium::Model], "a .png, .jpg, .glb or .gltf file")?;
                Ok(asset.map_or(Self::Shape(Shape::Box), Self::Asset))
            }
            _ => Shape::from_lua(cx, value).map(Self::Shape),
        }
    }
}

impl Ret for Icon {
    fn to_lua(&self, cx: Cx) -> mlua::Result<Value> {
        let id = match self {
            Self::Shape(shape) => return shape.to_lua(cx),
            Self::Asset(id) => id,
        };
        cx.host.asset_names.borrow().get(id).cloned().to_lua(cx)
    }
}

impl Typed for Noise {
    fn ty() -> Ty {
        Ty::OrFile(Box::new(Sound::ty()))
    }
}

impl Arg for Noise {
    fn from_lua(cx: Cx, value: &Value) -> Checked<Self> {
        match String::from_lua(cx, value)? {
            name if name.contains('.') => {
                Ok(load(cx, &name, &[Medium::Clip], "a .wav or .ogg file")?
                    .map_or(Self::Builtin(Sound::Beep), Self::Clip))
            }
            _ => Sound::from_lua(cx, value).map(Self::Builtin),
        }
    }
}
