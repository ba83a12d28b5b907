//! A download that can be watched and cancelled, and that ends in good time whatever the server does.

use std::io::Read;
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use pitlane_files::describe_size;
use pitlane_mods::MAX_PACKED;

use super::client;

/// A download that brings fewer bytes than this, in this time, has stalled.
const TRICKLE: (usize, Duration) = (16 << 10, Duration::from_secs(12));
/// For a reply whose length nobody has told us.
const LONGEST_OPEN_END: Duration = Duration::from_secs(25);
const CHUNK: usize = 64 << 10;

/// How far a download has come.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    pub what: String,
    /// In bytes. The total is 0 when it is not known.
    pub done: u64,
    pub total: u64,
}

/// It is called several times a second, and cancels the download by returning false.
pub type Watcher<'a> = &'a (dyn Fn(Progress) -> bool + Sync);

#[derive(Clone, Copy)]
pub(crate) enum Limit {
    AtMost(usize),
    /// The size that an index has promised.
    Exactly(usize),
}

impl Limit {
    pub(crate) fn bytes(self) -> usize {
        let (Self::AtMost(bytes) | Self::Exactly(bytes)) = self;
        bytes
    }

    fn refusal(self) -> String {
        match self {
            Self::AtMost(bytes) => format!("the reply is over the limit of {}", describe_size(bytes)),
            Self::Exactly(bytes) => format!("the reply is longer than the {bytes} bytes that were promised"),
        }
    }
}

enum News {
    Length(u64),
    Bytes(Vec<u8>),
    Failed(String),
}

/// A file that may be as large as a mod's zip.
pub fn download(address: &str, watcher: Watcher) -> Result<Vec<u8>, String> {
    fetch(&address.replace(' ', "%20"), Limit::AtMost(MAX_PACKED), watcher)
}

/// An error starts with the address.
pub(crate) fn fetch(address: &str, limit: Limit, watcher: Watcher) -> Result<Vec<u8>, String> {
    let ((sender, news), own) = (sync_channel(16), address.to_owned());
    std::thread::spawn(move || receive(&own, &sender).map_err(|cause| sender.send(News::Failed(cause))).is_ok());
    let mut total = if let Limit::Exactly(bytes) = limit { bytes as u64 } else { 0 };
    let (began, mut bytes) = (Instant::now(), Vec::new());
    let mut mark = (0, began);
    let cause = loop {
        match news.recv_timeout(Duration::from_millis(100)) {
            Ok(News::Length(length)) if length > limit.bytes() as u64 => break limit.refusal(),
            Ok(News::Length(length)) => total = length,
            Ok(News::Bytes(more)) => bytes.extend(more),
            Ok(News::Failed(cause)) => break cause,
            Err(RecvTimeoutError::Disconnected) => return Ok(bytes),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if bytes.len() >= mark.0 + TRICKLE.0 {
            mark = (bytes.len(), Instant::now());
        }
        if bytes.len() > limit.bytes() {
            break limit.refusal();
        } else if mark.1.elapsed() > TRICKLE.1 {
            break format!("the server has stalled for {} s, after {} bytes", TRICKLE.1.as_secs(), bytes.len());
        } else if total == 0 && began.elapsed() > LONGEST_OPEN_END {
            break format!("the reply has not ended after {} s", LONGEST_OPEN_END.as_secs());
        } else if !watcher(Progress { what: address.to_owned(), done: bytes.len() as u64, total }) {
            break "cancelled".to_owned();
        }
    };
    Err(format!("{address}: {cause}"))
}

/// It ends when nobody listens any more.
fn receive(address: &str, sender: &SyncSender<News>) -> Result<(), String> {
    let (mut body, length) = client::get(address)?;
    length.into_iter().for_each(|length| _ = sender.send(News::Length(length)));
    let mut chunk = vec![0; CHUNK];
    loop {
        let size = body.read(&mut chunk).map_err(|error| format!("the download was cut short ({error})"))?;
        if size == 0 || sender.send(News::Bytes(chunk[..size].to_vec())).is_err() {
            return Ok(());
        }
    }
}
