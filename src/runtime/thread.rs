//! Runs a blocking call to another server.

use tokio::sync::oneshot;

use crate::service::{Error, Result};

/// Not in tokio's pool of blocking threads, which servers that hang could fill.
pub async fn on_its_own_thread<T: Send + 'static>(name: &str, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (sender, result) = oneshot::channel();
    std::thread::Builder::new().name(name.into()).spawn(|| drop(sender.send(work()))).map_err(Error::internal)?;
    result.await.map_err(Error::internal)
}
