//! Announces a server on the local network, and finds those that are announced, by multicast DNS.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use mdns_sd::{IfKind, Receiver, ServiceDaemon, ServiceEvent, ServiceInfo};

use super::invitation::Invitation;
use super::keys::Fingerprint;
use crate::protocol::one_line;

const SERVICE: &str = "_pitlane._udp.local.";
const MAX_LISTED: usize = 100;

/// The daemon's thread, which ends when this is dropped.
struct Daemon(ServiceDaemon);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.shutdown();
    }
}

/// It lasts until it is dropped.
#[non_exhaustive]
pub struct Announcement {
    daemon: Daemon,
    full_name: String,
}

impl Announcement {
    /// `None` for a server that listens on loopback, which nobody else can reach.
    pub fn new(
        name: &str,
        listening: SocketAddr,
        key: Fingerprint,
        has_password: bool,
    ) -> Option<Result<Self, String>> {
        let announce = || {
            let (daemon, label) =
                (Daemon(ServiceDaemon::new()?), format!("{}-{}", &key.to_string()[..12], listening.port()));
            let facts =
                [("name", one_line(name, 40)), ("key", key.to_string()), ("password", has_password.to_string())];
            let own = Vec::from_iter(Some(listening.ip()).filter(|ip| !ip.is_unspecified()));
            let info =
                ServiceInfo::new(SERVICE, &label, &format!("{label}.local."), &own[..], listening.port(), &facts[..])?;
            if listening.is_ipv4() {
                daemon.0.disable_interface(IfKind::IPv6)?;
            }
            let full_name = info.get_fullname().to_owned();
            daemon.0.register(if own.is_empty() { info.enable_addr_auto() } else { info })?;
            Ok(Self { daemon, full_name })
        };
        (!listening.ip().is_loopback()).then(|| announce().map_err(|error: mdns_sd::Error| error.to_string()))
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        let gone = self.daemon.0.unregister(&self.full_name);
        gone.into_iter().for_each(|gone| _ = gone.recv_timeout(std::time::Duration::from_millis(300)));
    }
}

/// A game on the local network.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Nearby {
    pub name: String,
    pub invitation: Invitation,
    pub has_password: bool,
}

/// It looks until it is dropped.
#[non_exhaustive]
pub struct Browser {
    _daemon: Daemon,
    events: Receiver<ServiceEvent>,
    found: BTreeMap<String, Nearby>,
}

impl Browser {
    pub fn new() -> Result<Self, String> {
        let daemon = Daemon(ServiceDaemon::new().map_err(|error| error.to_string())?);
        let events = daemon.0.browse(SERVICE).map_err(|error| error.to_string())?;
        Ok(Self { _daemon: daemon, events, found: BTreeMap::new() })
    }

    /// Those that are there now.
    pub fn games(&mut self) -> impl Iterator<Item = &Nearby> {
        for event in self.events.try_iter() {
            match event {
                ServiceEvent::ServiceResolved(service) if self.found.len() < MAX_LISTED => {
                    let fact = |name| service.get_property_val_str(name).unwrap_or_default();
                    let addresses = service.get_addresses().iter().map(|it| it.to_ip_addr());
                    let best = addresses.min_by_key(|ip| (ip.is_ipv6(), ip.is_loopback(), *ip));
                    let Some((ip, key)) = best.zip(fact("key").parse().ok()) else { continue };
                    let invitation = Invitation::to(SocketAddr::new(ip, service.get_port()), key);
                    let game = Nearby {
                        name: one_line(fact("name"), 40),
                        invitation,
                        has_password: fact("password") == "true",
                    };
                    self.found.insert(service.get_fullname().to_owned(), game);
                }
                ServiceEvent::ServiceRemoved(_, full_name) => _ = self.found.remove(&full_name),
                _ => {}
            }
        }
        self.found.values()
    }
}
