//! A client's socket.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use quinn::Endpoint;
use quinn::rustls::pki_types::CertificateDer;
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::keys::Fingerprint;
use super::pump::{Intake, Outlet, describe, pump, queue};
use super::settings;
use crate::protocol::Packet;

const CONNECTING: Duration = Duration::from_secs(8);
const MAX_UNREAD: usize = 1024;
/// Of small messages; a download is some hundreds of those for each chunk.
const A_SECOND: u32 = 200_000;

/// An encrypted connection, on which nothing has been sent yet. It works on a thread of its own, and is closed when dropped.
#[non_exhaustive]
pub struct Connection {
    key: Fingerprint,
    quic: quinn::Connection,
    outlet: Option<Outlet>,
    inbox: Receiver<(Packet, Instant)>,
    thread: Option<JoinHandle<()>>,
}

impl Connection {
    /// Waits for the server's answer. Compare `key` with the one that is expected before sending it anything.
    pub fn open(address: &str) -> Result<Self, String> {
        let found = address.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
        let server = found.ok_or("no machine of that name was found")?;
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())?;
        let (endpoint, quic) = runtime.block_on(connect(server))?;
        let chain = quic.peer_identity().and_then(|it| it.downcast::<Vec<CertificateDer>>().ok());
        let key = chain.and_then(|chain| Some(Fingerprint::of(chain.first()?))).ok_or("the server has no key")?;
        let ((outlet, intake), (sender, inbox), shared) = (queue(), sync_channel(MAX_UNREAD), quic.clone());
        let thread = std::thread::spawn(move || run(&runtime, &endpoint, &shared, intake, &sender));
        Ok(Self { key, quic, outlet: Some(outlet), inbox, thread: Some(thread) })
    }

    pub fn key(&self) -> Fingerprint {
        self.key
    }

    pub fn send(&mut self, packet: Packet) {
        match packet {
            Packet::Close(reason) => self.quic.close(0u8.into(), reason.as_bytes()),
            packet => _ = self.outlet.take_if(|outlet| !outlet.send(packet)),
        }
    }

    /// The next packet that has come, and when it did.
    pub fn receive(&self) -> Option<(Packet, Instant)> {
        self.inbox.try_recv().ok()
    }

    /// The bytes that have been sent and received, as UDP carries them.
    pub fn traffic(&self) -> (u64, u64) {
        let stats = self.quic.stats();
        (stats.udp_tx.bytes, stats.udp_rx.bytes)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.quic.close(0u8.into(), b"");
        // Without a reader, the thread does not wait to hand anything over.
        (self.outlet, self.inbox) = (None, sync_channel(0).1);
        self.thread.take().into_iter().for_each(|thread| _ = thread.join());
    }
}

async fn connect(server: SocketAddr) -> Result<(Endpoint, quinn::Connection), String> {
    let own = match server.ip() {
        ip if ip.is_loopback() && ip.is_ipv4() => Ipv4Addr::LOCALHOST.into(),
        ip if ip.is_loopback() => ip,
        ip if ip.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
        _ => Ipv6Addr::UNSPECIFIED.into(),
    };
    let endpoint =
        Endpoint::client(SocketAddr::new(own, 0)).map_err(|error| format!("no socket can be opened: {error}"))?;
    let config = settings::for_client().map_err(|error| error.to_string())?;
    let connecting = endpoint.connect_with(config, server, "pitlane").map_err(|error| error.to_string())?;
    let silent = "no server answers there; check the address, and that a host behind a router forwards that UDP port";
    Ok((endpoint, timeout(CONNECTING, connecting).await.map_err(|_| silent)?.map_err(describe)?))
}

fn run(
    runtime: &Runtime,
    endpoint: &Endpoint,
    quic: &quinn::Connection,
    intake: Intake,
    inbox: &SyncSender<(Packet, Instant)>,
) {
    let deliver = |packet| match inbox.try_send((packet, Instant::now())) {
        Err(TrySendError::Full((packet, _))) => Err(packet),
        _ => Ok(()),
    };
    let reason = runtime.block_on(async {
        match quic.open_bi().await {
            Ok(streams) => pump(quic, streams, intake, A_SECOND, deliver).await,
            Err(error) => describe(error),
        }
    });
    let why = if reason.is_empty() { "the server closed it".to_owned() } else { reason };
    let _ = inbox.send((Packet::Close(format!("the connection to the server is lost: {why}")), Instant::now()));
    // So that the server hears that this is the end.
    let _ = runtime.block_on(async { timeout(Duration::from_millis(300), endpoint.wait_idle()).await });
}
