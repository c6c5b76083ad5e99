//! Listening for editors, and the list that they are shown.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use std::{fmt, io, thread};

use super::connection::EditorConnection;
use super::feed::Feed;
use super::wire::{MAX_MACHINES, shortened};
use super::{Share, lock, ports, warn};

const MAX_EDITORS: usize = 8;

/// A port at which editors find machines. It listens until the program ends.
#[derive(Clone)]
pub struct Server(Arc<ServerState>);

struct ServerState {
    address: SocketAddr,
    editors: AtomicUsize,
    list: Mutex<MachineList>,
}

#[derive(Default)]
struct MachineList {
    machines: BTreeMap<u64, (Arc<str>, Arc<Feed>)>,
    /// Counts changes to the list. A new machine takes the count as its id.
    changes: u64,
}

impl Server {
    /// The program's one server, which the first call starts. A failure is reported once.
    pub fn global() -> Option<Self> {
        static SERVER: OnceLock<Option<Server>> = OnceLock::new();
        let start = || {
            let ports = ports();
            let complain = |error: &io::Error| {
                let (first, last) = (ports.start(), ports.end());
                warn(&format!(
                    "Kinestate's debug link cannot listen on any port from {first} to {last}: {error}"
                ));
            };
            Self::listen(ports.clone()).inspect_err(complain).ok()
        };
        SERVER.get_or_init(start).clone()
    }

    /// Listens on loopback, at the first of `ports` that is free. For 0, the system picks one.
    pub fn listen(ports: RangeInclusive<u16>) -> io::Result<Self> {
        let addresses: Vec<SocketAddr> =
            ports.map(|port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        let listener = TcpListener::bind(&addresses[..])?;
        let (address, editors) = (listener.local_addr()?, AtomicUsize::new(0));
        let server = Self(Arc::new(ServerState { address, editors, list: Mutex::default() }));
        let accepting = server.clone();
        spawn(move || accepting.accept(&listener))?;
        Ok(server)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.0.address
    }

    /// How many editors are connected.
    pub fn editors(&self) -> usize {
        self.0.editors.load(Ordering::Relaxed)
    }

    /// Lists a machine.
    pub fn share(&self, name: &str) -> Share {
        let mut list = lock(&self.0.list);
        list.changes += 1;
        let feed = Arc::new(Feed::new(list.changes));
        list.machines.insert(feed.machine, (shortened(name).into(), feed.clone()));
        Share::new(self.clone(), feed)
    }

    pub(super) fn rename(&self, machine: u64, name: &str) {
        let (MachineList { machines, changes }, name) = (&mut *lock(&self.0.list), shortened(name));
        if let Some((old, _)) = machines.get_mut(&machine).filter(|(old, _)| **old != *name) {
            (*old, *changes) = (name.into(), *changes + 1);
        }
    }

    pub(super) fn unlist(&self, machine: u64) {
        let mut list = lock(&self.0.list);
        list.machines.remove(&machine);
        list.changes += 1;
    }

    pub(super) fn feed(&self, machine: u64) -> Option<Arc<Feed>> {
        lock(&self.0.list).machines.get(&machine).map(|(_, feed)| feed.clone())
    }

    /// The oldest machines, if the list has changed since the change count `seen`, which is updated.
    pub(super) fn list_if_changed(&self, seen: &mut u64) -> Option<Vec<(u64, Arc<str>)>> {
        let list = lock(&self.0.list);
        let oldest = list.machines.iter().take(MAX_MACHINES);
        (std::mem::replace(seen, list.changes) != list.changes)
            .then(|| oldest.map(|(&machine, (name, _))| (machine, name.clone())).collect())
    }

    fn accept(&self, listener: &TcpListener) {
        for (number, stream) in (0..).zip(listener.incoming()) {
            match stream {
                Ok(stream) if self.editors() < MAX_EDITORS => {
                    let slot = EditorSlot::take(self.clone());
                    _ = spawn(move || _ = EditorConnection::serve(&slot.0, number, stream));
                }
                Ok(_) => {}
                // If file handles have run out, trying again at once would fail too.
                Err(_) => thread::sleep(Duration::from_millis(200)),
            }
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Server").field(&self.0.address).finish()
    }
}

/// Counts as an editor until it is dropped.
struct EditorSlot(Server);

impl EditorSlot {
    fn take(server: Server) -> Self {
        server.0.editors.fetch_add(1, Ordering::Relaxed);
        Self(server)
    }
}

impl Drop for EditorSlot {
    fn drop(&mut self) {
        self.0.0.editors.fetch_sub(1, Ordering::Relaxed);
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name("kinestate link".into()).spawn(work).map(drop)
}
