//! A poor network between real programs: a UDP relay on loopback that delays, reorders and loses packets.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// Each way a packet takes 75 ms, give or take 30, and one in twenty is lost.
const DELAY_MS: std::ops::RangeInclusive<u64> = 45..=105;
const LOSS: f64 = 0.05;

type Parcel = (Arc<UdpSocket>, SocketAddr, Vec<u8>);

/// Returns the address at which `server` is reached the long way. It lasts as long as the program.
pub(crate) fn poor_way_to(server: &str) -> String {
    let (server, front, (sender, parcels)): (SocketAddr, _, _) = (server.parse().unwrap(), socket(), channel());
    let address = front.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        let (mut backs, mut buffer) = (BTreeMap::new(), [0; 2048]);
        while let Ok((size, client)) = front.recv_from(&mut buffer) {
            let back = backs.entry(client).or_insert_with(|| way_back(front.clone(), client, sender.clone()));
            let _ = sender.send((back.clone(), server, buffer[..size].to_vec()));
        }
    });
    std::thread::spawn(move || {
        let (mut luck, mut waiting) = (fastrand::Rng::with_seed(1), BTreeMap::<Instant, Parcel>::new());
        loop {
            let next = waiting.keys().next().map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match parcels.recv_timeout(next) {
                Ok(_) if luck.f64() < LOSS => {}
                Ok(parcel) => _ = waiting.insert(Instant::now() + Duration::from_millis(luck.u64(DELAY_MS)), parcel),
                Err(RecvTimeoutError::Timeout) => {
                    waiting.pop_first().into_iter().for_each(|(_, (from, to, bytes))| _ = from.send_to(&bytes, to));
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    address
}

fn socket() -> Arc<UdpSocket> {
    Arc::new(UdpSocket::bind("127.0.0.1:0").unwrap())
}

/// The socket by which the server knows one client.
fn way_back(front: Arc<UdpSocket>, client: SocketAddr, sender: Sender<Parcel>) -> Arc<UdpSocket> {
    let (back, mut buffer) = (socket(), [0; 2048]);
    let reader = back.clone();
    std::thread::spawn(move || {
        while let Ok(size) = reader.recv(&mut buffer) {
            let _ = sender.send((front.clone(), client, buffer[..size].to_vec()));
        }
    });
    back
}
