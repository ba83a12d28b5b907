//! A server's socket.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{SyncSender, TrySendError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use quinn::{Endpoint, Incoming};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::keys::ServerKey;
use super::pump::{LINGER, Outlet, pump, queue};
use super::settings;
use crate::protocol::{GUEST_TIME, MAX_GUESTS, MAX_PEOPLE, Packet};
use crate::server::PeerId;

/// How many small messages, and how many datagrams, one client may send in a second.
const A_SECOND: u32 = 300;
/// Waking costs more than a packet does, so its thread lets them gather for this long, unless there is something to send.
const NAP: Duration = Duration::from_millis(7);

/// Something that has come from the network.
#[non_exhaustive]
pub struct Arrival {
    pub peer: PeerId,
    pub address: IpAddr,
    /// `None` for a new connection.
    pub packet: Option<Packet>,
    pub at: Instant,
}

type Outlets = Arc<Mutex<BTreeMap<PeerId, Outlet>>>;

/// It works on a thread of its own. When it is dropped, what has been sent gets a moment to arrive.
#[non_exhaustive]
pub struct Listener {
    address: SocketAddr,
    outlets: Outlets,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Listener {
    /// Peers are numbered from 1. What comes goes into `inbox`, as whatever else its reader waits for.
    pub fn open<T: From<Arrival> + Send + 'static>(
        address: SocketAddr,
        key: &ServerKey,
        inbox: SyncSender<T>,
    ) -> io::Result<Self> {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().on_thread_park(|| std::thread::park_timeout(NAP)).build()?;
        let config =
            settings::for_server(key).map_err(|error| io::Error::other(format!("its key cannot be used: {error}")))?;
        let endpoint = runtime.block_on(async { Endpoint::server(config, address) })?;
        let (address, outlets, (stop, stopped)) = (endpoint.local_addr()?, Outlets::default(), oneshot::channel());
        let shared = outlets.clone();
        let thread = std::thread::spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    () = accept(&endpoint, &shared, &inbox) => {}
                    _ = stopped => {}
                }
                let _ = timeout(LINGER + Duration::from_secs(1), endpoint.wait_idle()).await;
            })
        });
        Ok(Self { address, outlets, running: Some((stop, thread)) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// A client that does not read what it is sent is cut off.
    pub fn send(&self, peer: PeerId, packet: Packet) {
        let mut outlets = self.outlets.lock().unwrap_or_else(PoisonError::into_inner);
        if outlets.get(&peer).is_some_and(|outlet| !outlet.send(packet)) {
            outlets.remove(&peer);
        }
    }

    /// Sends at once what `send` has been given, which would otherwise wait for a few milliseconds.
    pub fn flush(&self) {
        self.running.iter().for_each(|(_, thread)| thread.thread().unpark());
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.outlets.lock().unwrap_or_else(PoisonError::into_inner).clear();
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

async fn accept<T: From<Arrival> + Send + 'static>(endpoint: &Endpoint, outlets: &Outlets, inbox: &SyncSender<T>) {
    for peer in 1.. {
        let Some(incoming) = endpoint.accept().await else { return };
        if endpoint.open_connections() >= MAX_GUESTS + MAX_PEOPLE {
            incoming.refuse();
        } else if endpoint.open_connections() >= MAX_PEOPLE && !incoming.remote_address_validated() {
            // Only somebody who is really at their address gets one of the last places.
            let _ = incoming.retry();
        } else {
            tokio::spawn(serve(peer, incoming, outlets.clone(), inbox.clone()));
        }
    }
}

async fn serve<T: From<Arrival>>(peer: PeerId, incoming: Incoming, outlets: Outlets, inbox: SyncSender<T>) {
    let address = incoming.remote_address().ip().to_canonical();
    let greeting = async {
        let connection = incoming.await?;
        connection.accept_bi().await.map(|streams| (connection, streams))
    };
    let Ok(Ok((connection, streams))) = timeout(GUEST_TIME, greeting).await else { return };
    let try_send = |packet| {
        !matches!(
            inbox.try_send(Arrival { peer, address, packet, at: Instant::now() }.into()),
            Err(TrySendError::Full(_))
        )
    };
    let (outlet, intake) = queue();
    outlets.lock().unwrap_or_else(PoisonError::into_inner).insert(peer, outlet);
    if try_send(None) {
        let deliver = |packet: Packet| if try_send(Some(packet.clone())) { Ok(()) } else { Err(packet) };
        let reason = pump(&connection, streams, intake, A_SECOND, deliver).await;
        while !try_send(Some(Packet::Close(reason.clone()))) {
            sleep(Duration::from_millis(5)).await;
        }
    }
    outlets.lock().unwrap_or_else(PoisonError::into_inner).remove(&peer);
}
