//! Finds and decodes a mod's models, pictures and sounds. A missing or broken one is reported and gets a placeholder, so
//! that it never stops the mod.

mod clip;
mod model;
mod picture;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use mlua::Value;
use pitlane_sim::{Asset, AssetId, Icon, Noise, Shape, Sound};
use xxhash_rust::xxh3::Xxh3;

use crate::Mod;
use crate::declare::{Arg, Ret, Ty, Typed};
use crate::fault::{Checked, Fault, Location};
use crate::host::Cx;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Medium {
    Model,
    Picture,
    Clip,
}

impl Medium {
    pub(crate) fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "glb" | "gltf" => Some(Self::Model),
            "png" => Some(Self::Picture),
            "wav" | "ogg" => Some(Self::Clip),
            _ => None,
        }
    }
}

pub(crate) type Loaded = (AssetId, Arc<Asset>);

/// What has been asked for, by "@mod/path"; `None` for what is missing or broken.
#[derive(Default)]
pub(crate) struct Assets(RefCell<BTreeMap<String, Option<Loaded>>>);

impl Assets {
    pub(crate) fn all(&self) -> Vec<Arc<Asset>> {
        self.0.borrow().values().flatten().map(|(_, asset)| asset.clone()).collect()
    }
}

pub(crate) fn decode(source: &Mod, path: &str) -> Result<Loaded, String> {
    let bytes = source.files.get(path).ok_or_else(|| source.no_such_file(path))?;
    let mut hash = Xxh3::new();
    hash.update(bytes);
    // A .gltf may keep its data in files beside it.
    for (_, data) in source.files.iter().filter(|(name, _)| name.ends_with(".bin") && path.ends_with(".gltf")) {
        hash.update(data);
    }
    let id = AssetId(hash.digest());
    if let Some(asset) = id.get() {
        return Ok((id, asset));
    }
    let asset = match Medium::of(path) {
        Some(Medium::Model) => model::decode(source, path, bytes),
        Some(Medium::Picture) => picture::decode(bytes),
        _ => clip::decode(bytes),
    };
    Ok((id, id.keep(asset.map_err(|cause| format!("{path} cannot be used: {cause}"))?)))
}

/// The asset at a path in the calling mod, or at "@mod/path".
fn load(cx: Cx, name: &str, wanted: &[Medium], what: &str) -> Checked<Option<AssetId>> {
    let name = name.replace('\\', "/");
    let (owner, path) =
        name.strip_prefix('@').and_then(|rest| rest.split_once('/')).unwrap_or((cx.vm.source.id(), &name));
    if path.starts_with('/') || path.contains(':') || path.split('/').any(|part| part == "..") {
        return Err(format!("`{name}` leaves the mod's folder").into());
    } else if !Medium::of(path).is_some_and(|medium| wanted.contains(&medium)) {
        return Err(format!("`{name}` is not {what}").into());
    }
    let path = path.trim_start_matches("./");
    let mut assets = cx.host.assets.0.borrow_mut();
    let loaded = assets.entry(format!("@{owner}/{path}")).or_insert_with(|| {
        cx.charge(100);
        let source =
            cx.host.mods.iter().find(|source| source.id() == owner).ok_or_else(|| format!("`{owner}` is not loaded"));
        let report = |message| cx.host.report(cx.vm.index, Fault::new(Location::running(cx.lua()), message), None);
        source
            .and_then(|source| decode(source, path))
            .map_err(|message| report(format!("{} (a placeholder stands in)", message.trim_end_matches('.'))))
            .ok()
    });
    Ok(loaded.as_ref().map(|(id, _)| *id))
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
        let assets = cx.host.assets.0.borrow();
        assets
            .iter()
            .find(|(_, loaded)| loaded.as_ref().is_some_and(|(own, _)| own == id))
            .map(|(name, _)| name.clone())
            .to_lua(cx)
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
