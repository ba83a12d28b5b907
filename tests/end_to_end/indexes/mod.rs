//! Publishing mods, and getting them from a static web server on loopback.

mod faults;
mod publishing;
mod server;
mod versions;

use std::collections::BTreeMap;

use serde_json::json;

use self::server::{Reply, Server};
use super::*;

/// An author's desk, whose folder `site` is served.
struct Press {
    desk: Desk,
    server: Server,
}

impl Press {
    fn new() -> Self {
        let desk = Desk::new();
        Self { server: Server::start(desk.path(""), None), desk }
    }

    fn url(&self) -> String {
        format!("{}/site/", self.server.url)
    }

    /// Without the trial races of `pitlane publish`. `more` has further keys of the manifest.
    fn add(&self, id: &str, version: &str, more: Value) {
        let mut manifest = json!({ "id": id, "version": version, "api": 1 });
        manifest.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        let speed: u32 = version.bytes().map(u32::from).sum::<u32>() % 9 + 24;
        let init = more["$init"]
            .as_str()
            .map_or(format!("patch.bike('base:stock', {{ top_speed = {speed} }})"), str::to_owned);
        self.desk.write("work/mod.json", manifest.to_string());
        self.desk.write("work/init.lua", init);
        let zip = pitlane_mods::pack(&self.desk.path("work")).unwrap();
        pitlane_index::publish(&self.desk.path("site"), &zip, Default::default()).unwrap();
    }

    /// A player who has added it.
    fn player(&self) -> Desk {
        let player = Desk::new();
        player.run(&format!("mods source add {}", self.url())).exits(0);
        player
    }
}

fn needs(id: &str, range: &str) -> Value {
    json!({ "depends": { id: range } })
}

impl Desk {
    /// Such as "app 1.0.0, lib 2.0.0". Each of them loads.
    #[track_caller]
    fn installed(&self) -> String {
        let list = self.run("mods --json").exits(0).json();
        let mods = list["mods"].as_array().unwrap().iter().filter(|info| info["installed"] == true);
        let name = |info: &Value| {
            assert_eq!(info["loaded"], info["enabled"], "{info}");
            format!("{} {}", info["id"].as_str().unwrap(), info["version"].as_str().unwrap())
        };
        Vec::from_iter(mods.map(name)).join(", ")
    }

    /// Every file and folder in the mods folder.
    fn mods_folder(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let all = walkdir::WalkDir::new(self.path("data/pitlane/mods")).into_iter().flatten();
        all.map(|entry| (entry.path().to_owned(), std::fs::read(entry.path()).ok())).collect()
    }
}
