//! A static web server on loopback that can be told to misbehave. It also answers as a proxy, from its own files.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use super::*;

#[derive(Clone)]
pub(super) enum Reply {
    Status(&'static str),
    Redirect(String),
    Body(Vec<u8>),
    /// Half of the file, with its whole length announced or with none.
    Cut(bool),
    Stall,
    /// This many bytes, ten times a second.
    Endless(usize),
}

#[derive(Default)]
struct State {
    /// For the paths that end so.
    fault: Option<(String, Reply)>,
    requests: Vec<String>,
}

pub(super) struct Server {
    pub(super) url: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub(super) fn start(root: PathBuf, tls: Option<Arc<rustls::ServerConfig>>) -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let url = format!("http{}://{}", if tls.is_some() { "s" } else { "" }, listener.local_addr().unwrap());
        let shared = state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (root, state, tls) = (root.clone(), shared.clone(), tls.clone());
                std::thread::spawn(move || match tls {
                    Some(tls) => answer(
                        rustls::StreamOwned::new(rustls::ServerConnection::new(tls).unwrap(), stream),
                        &root,
                        &state,
                    ),
                    None if is_tunnel(&stream) => {
                        state.lock().unwrap().requests.push("CONNECT".into());
                        tunnel(stream)
                    }
                    None => answer(stream, &root, &state),
                });
            }
        });
        Self { url, state }
    }

    pub(super) fn misbehave(&self, ending: &str, reply: Reply) {
        self.state.lock().unwrap().fault = Some((ending.to_owned(), reply));
    }

    /// The first lines of those since the last call.
    pub(super) fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn answer(mut stream: impl Read + Write, root: &Path, state: &Mutex<State>) -> std::io::Result<()> {
    let head: Vec<String> =
        BufReader::new(&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
    let mut state = state.lock().unwrap();
    state.requests.push(head[0].clone());
    let path = target.strip_prefix("http://").map_or(target, |rest| &rest[rest.find('/').unwrap()..]);
    let file = std::fs::read(root.join(&*percent_encoding::percent_decode_str(&path[1..]).decode_utf8_lossy()));
    let fault = state.fault.clone().filter(|(ending, _)| path.ends_with(ending)).map(|(_, reply)| reply);
    drop(state);
    let mut send = |status: &str, header: String, body: &[u8]| {
        stream.write_all(format!("HTTP/1.1 {status}\r\nConnection: close\r\n{header}\r\n").as_bytes())?;
        stream.write_all(body)
    };
    let length = |body: &[u8]| format!("Content-Length: {}\r\n", body.len());
    match (fault, file) {
        (Some(Reply::Status(status)), _) => send(status, length(b""), b""),
        (Some(Reply::Redirect(to)), _) => send("302 Found", format!("Location: {to}\r\n{}", length(b"")), b""),
        (Some(Reply::Body(body)), _) | (None, Ok(body)) => send("200 OK", length(&body), &body),
        (Some(Reply::Cut(is_announced)), Ok(body)) => {
            send("200 OK", if is_announced { length(&body) } else { String::new() }, &body[..body.len() / 2])
        }
        (Some(Reply::Stall), _) => stream.read(&mut [0]).map(drop),
        (Some(Reply::Endless(bytes)), _) => {
            send("200 OK", String::new(), b"")?;
            loop {
                stream.write_all(&vec![b' '; bytes])?;
                std::thread::sleep(Duration::from_millis(100));
            }
        }
        (_, Err(_)) => send("404 Not Found", length(b""), b""),
    }
}

fn is_tunnel(stream: &TcpStream) -> bool {
    let mut first = [0];
    stream.peek(&mut first).is_ok() && first == *b"C"
}

/// Joins a client to another server on loopback.
fn tunnel(mut client: TcpStream) -> std::io::Result<()> {
    let head: Vec<String> =
        BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let port = head[0].strip_prefix("CONNECT 127.0.0.1:").and_then(|rest| rest.split(' ').next()).unwrap();
    let mut server = TcpStream::connect(format!("127.0.0.1:{port}"))?;
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
    std::thread::spawn(move || std::io::copy(&mut from, &mut to));
    std::io::copy(&mut server, &mut client).map(drop)
}
