//! What this machine is known by, in keys.json, and the servers that it knows, in servers.json.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pitlane_files::{Problem, Stored};
use pitlane_net::{Fingerprint, Invitation, Secret, ServerKey};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::common::folders::folders;
use crate::common::terminal;

const RECENT: usize = 5;

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Keys {
    secret: Option<Secret>,
    server: Option<ServerKey>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Servers {
    /// The key that each address had when it was first joined, or last by an invitation.
    keys: BTreeMap<String, Fingerprint>,
    /// The latest first.
    recent: Vec<Recent>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Recent {
    pub(crate) name: String,
    pub(crate) address: String,
}

fn path(name: &str) -> Option<PathBuf> {
    folders().map(|folders| folders.data.join(name))
}

/// Reads a file and changes it. The game goes on without it, so a failure is only a warning.
fn change<T: Default + DeserializeOwned + Serialize, R>(name: &str, mut work: impl FnMut(&mut T) -> R) -> R {
    let mut result = None;
    if let Some(path) = path(name) {
        Stored::<T>::open(Some(path.clone())).problem().into_iter().for_each(terminal::warning);
        keep_private::<T>(&path)
            .and_then(|()| Stored::change(&path, |it| result = Some(work(it))))
            .unwrap_or_else(terminal::warning);
    }
    result.unwrap_or_else(|| work(&mut T::default()))
}

/// Makes a new file readable only by its owner, before anything is put into it.
fn keep_private<T: Default + DeserializeOwned + Serialize>(path: &Path) -> Result<(), Problem> {
    if !path.exists() {
        Stored::<T>::change(path, |_| {})?;
    }
    #[cfg(unix)]
    let _ = std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600));
    Ok(())
}

pub(crate) fn secret() -> Secret {
    change("keys.json", |keys: &mut Keys| keys.secret.get_or_insert_with(Secret::generate).clone())
}

pub(crate) fn server_key() -> ServerKey {
    if path("keys.json").is_none() {
        terminal::warning(
            "there is no home folder to keep the server's key in, so it changes at each start; set XDG_DATA_HOME",
        );
    }
    change("keys.json", |keys: &mut Keys| keys.server.get_or_insert_with(ServerKey::generate).clone())
}

/// Refuses a server whose key is not the invitation's, or, without one, the key that its address had before.
pub(super) fn trust(invitation: &Invitation, key: Fingerprint) -> Result<(), String> {
    if invitation.key.is_some_and(|invited| invited != key) {
        return Err(
            "the server's key is not the invitation's, so this may be another server; ask its host for a new one"
                .into(),
        );
    }
    change("servers.json", |servers: &mut Servers| match servers.keys.get(&invitation.address) {
        Some(known) if *known != key && invitation.key.is_none() => {
            Err("the server's key has changed since you last joined it, so this \
             may be another server; if its host has a new key, join with a new invitation"
                .to_owned())
        }
        _ => {
            servers.keys.insert(invitation.address.clone(), key);
            Ok(())
        }
    })
}

pub(super) fn remember(latest: &Recent) {
    change("servers.json", |servers: &mut Servers| {
        servers.recent.retain(|other| other.address != latest.address);
        servers.recent.insert(0, latest.clone());
        servers.recent.truncate(RECENT);
    });
}

pub(crate) fn recent() -> Vec<Recent> {
    Stored::<Servers>::open(path("servers.json")).recent.clone()
}
