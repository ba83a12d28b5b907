//! A mod's models, pictures and sounds as arguments. A missing or broken one is reported and gets a placeholder, so that it
//! never stops the mod.

use mlua::Value;
use pitlane_assets::{AssetId, Medium};
use pitlane_mods::path_in_mod;
use pitlane_sim::{Icon, Noise, Shape, Sound};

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
    let loaded = source.ok_or_else(|| format!("`{owner}` is not loaded")).and_then(|source| source.asset(path));
    if let Err(message) = &loaded
        && !source.is_some_and(|source| source.is_stand_in(path))
    {
        cx.vm.bad_assets.set(cx.vm.bad_assets.get() + 1);
        let message = format!("{} (a placeholder stands in)", message.trim_end_matches('.'));
        cx.host.report(cx.vm.index, Fault::new(Location::running(cx.lua()), message), None);
    }
    let id = loaded.as_ref().ok().map(|(id, _)| *id);
    cx.host.assets.borrow_mut().insert(key, loaded.ok());
    Ok(id)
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
                let asset = load(cx, &name, &[Medium::Picture, Medium::Model], "a .png, .glb or .gltf file")?;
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
