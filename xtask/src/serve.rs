//! Serves a folder on the loopback address, with no special headers, as any static host would.

use std::{
    fs::File,
    net::TcpListener,
    path::{Component, Path},
    thread,
};

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Request, Response};

pub struct Server(tiny_http::Server);

impl Server {
    pub fn listen(port: u16) -> Result<Self> {
        let listener = TcpListener::bind(("127.0.0.1", port)).with_context(|| format!("cannot listen on {port}"))?;
        // Connections inherit this. Without it, the end of each file waits 40 ms for an acknowledgement.
        socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
        tiny_http::Server::from_listener(listener, None).map(Self).map_err(|cause| anyhow!(cause))
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }

    /// Until it is stopped.
    pub fn serve(&self, folder: &Path) {
        thread::scope(|scope| {
            for request in self.0.incoming_requests() {
                // An error here is a browser that has gone away.
                scope.spawn(|| answer(request, folder).ok());
            }
        });
    }
}

/// On a free port, until xtask ends. Returns its URL.
pub fn in_background(folder: &Path) -> Result<String> {
    let (server, folder) = (Server::listen(0)?, folder.to_owned());
    let url = server.url();
    thread::spawn(move || server.serve(&folder));
    Ok(url)
}

fn answer(request: Request, folder: &Path) -> std::io::Result<()> {
    let relative = Path::new(request.url().split('?').next().unwrap_or_default().trim_start_matches('/'));
    let inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    let mut path = folder.join(relative);
    if path.is_dir() {
        path.push("index.html");
    }
    match File::open(&path) {
        Ok(file) if inside => {
            let kind = mime_guess::from_path(path).first_or_octet_stream();
            let header = Header::from_bytes("Content-Type", kind.as_ref()).expect("a MIME type is ASCII");
            // Without chunks there is a Content-Length, which download progress needs.
            request.respond(Response::from_file(file).with_header(header).with_chunked_threshold(usize::MAX))
        }
        _ => request.respond(Response::empty(404)),
    }
}
