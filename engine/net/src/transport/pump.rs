//! Moves packets between one QUIC connection and the game, within bounds both ways.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use quinn::{ConnectionError, RecvStream, SendStream};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::settings::SILENCE;
use crate::protocol::{MAX_MESSAGE, Packet};

/// In bytes: what a message counts as in the queue, beside its own length.
const OVERHEAD: usize = 64;
/// A connection for which more bytes than this are waiting is not reading them, and is closed.
const MAX_QUEUED: usize = 8 << 20;
/// How long the last words get to arrive.
pub(super) const LINGER: Duration = Duration::from_secs(2);

/// The game's end of a connection's queue.
pub(super) struct Outlet {
    packets: UnboundedSender<Packet>,
    queued: Arc<AtomicUsize>,
}

/// The pump's end.
pub(super) struct Intake {
    packets: UnboundedReceiver<Packet>,
    queued: Arc<AtomicUsize>,
}

pub(super) fn queue() -> (Outlet, Intake) {
    let ((sender, packets), queued) = (unbounded_channel(), Arc::<AtomicUsize>::default());
    (Outlet { packets: sender, queued: queued.clone() }, Intake { packets, queued })
}

impl Outlet {
    /// Returns false when too much is waiting already. Dropping it then closes the connection.
    pub(super) fn send(&self, packet: Packet) -> bool {
        let size = if let Packet::Reliable(bytes) = &packet { bytes.len() + OVERHEAD } else { 0 };
        self.queued.fetch_add(size, Ordering::Relaxed) <= MAX_QUEUED && self.packets.send(packet).is_ok()
    }
}

/// Holds a sender to a rate, after a burst of two seconds' worth. A message counts once for each 256 bytes or part of that.
struct Pace {
    each: Duration,
    /// When all that has come so far would have, at that rate.
    paid_until: Instant,
}

impl Pace {
    fn new(a_second: u32) -> Self {
        Self { each: Duration::from_secs(1) / a_second, paid_until: Instant::now() }
    }

    async fn count(&mut self, bytes: usize) {
        self.paid_until = self.paid_until.max(Instant::now()) + self.each * (1 + bytes as u32 / 256);
        if self.paid_until > Instant::now() + Duration::from_secs(2) {
            sleep_until(self.paid_until - Duration::from_secs(2)).await;
        }
    }
}

/// Runs until the connection ends, and returns why it did, or nothing when it was closed in good order. `deliver` gives a
/// packet back when the game has no room for it. What comes faster than `a_second` waits, or is lost if it is a datagram.
pub(super) async fn pump(
    connection: &quinn::Connection,
    (mut writer, mut reader): (SendStream, RecvStream),
    Intake { mut packets, queued }: Intake,
    a_second: u32,
    deliver: impl Fn(Packet) -> Result<(), Packet>,
) -> String {
    let (reliable, mut to_write) = unbounded_channel::<Vec<u8>>();
    // Datagrams must not wait behind a download, so the stream has a queue of its own.
    let sort = async move {
        loop {
            match packets.recv().await {
                Some(Packet::Datagram(bytes)) => _ = connection.send_datagram(bytes.into()),
                Some(Packet::Reliable(bytes)) => _ = reliable.send(bytes),
                Some(Packet::Close(_)) | None => break,
            }
        }
        drop(reliable);
        sleep(LINGER).await;
    };
    let write = async {
        while let Some(bytes) = to_write.recv().await {
            writer.write_all(&[&(bytes.len() as u32).to_le_bytes(), &bytes[..]].concat()).await.ok()?;
            queued.fetch_sub(bytes.len() + OVERHEAD, Ordering::Relaxed);
        }
        writer.finish().ok()?;
        timeout(LINGER, writer.stopped()).await.ok().map(drop)
    };
    let read = async {
        let mut pace = Pace::new(a_second);
        while let Some(bytes) = read_message(&mut reader).await? {
            pace.count(bytes.len()).await;
            let mut packet = Packet::Reliable(bytes);
            while let Err(refused) = deliver(packet) {
                packet = refused;
                sleep(Duration::from_millis(5)).await;
            }
        }
        Ok::<(), String>(())
    };
    let read_datagrams = async {
        let mut pace = Pace::new(a_second);
        while let Ok(bytes) = connection.read_datagram().await {
            pace.count(bytes.len()).await;
            let _ = deliver(Packet::Datagram(bytes.into()));
        }
        // What has arrived on the stream is still to be read, and then that ends too.
        std::future::pending::<()>().await
    };
    let outcome = tokio::select! {
        biased;
        outcome = read => outcome,
        () = read_datagrams => Ok(()),
        Some(()) = write => Ok(()),
        () = sort => Ok(()),
    };
    let reason = outcome.err().or(connection.close_reason().map(describe)).unwrap_or_default();
    connection.close(0u8.into(), b"");
    reason
}

/// `None` once the stream has ended, for whatever reason.
async fn read_message(reader: &mut RecvStream) -> Result<Option<Vec<u8>>, String> {
    let mut length = [0; 4];
    if reader.read_exact(&mut length).await.is_err() {
        return Ok(None);
    }
    let mut bytes = match u32::from_le_bytes(length) as usize {
        length @ ..=MAX_MESSAGE => vec![0; length],
        _ => return Err("a message was over the limit of 64 KiB".into()),
    };
    Ok(reader.read_exact(&mut bytes).await.ok().map(|()| bytes))
}

pub(super) fn describe(error: ConnectionError) -> String {
    match error {
        ConnectionError::TimedOut => format!("nothing came for {} s", SILENCE.as_secs()),
        ConnectionError::ApplicationClosed(close) => String::from_utf8_lossy(&close.reason).into_owned(),
        ConnectionError::LocallyClosed => String::new(),
        other => other.to_string(),
    }
}
