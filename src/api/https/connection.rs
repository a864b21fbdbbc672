//! What a connection tells its requests, and what differs over TLS and HTTP/2.

use std::{
    any::Any,
    cell::RefCell,
    io,
    os::fd::{AsFd, AsRawFd},
    pin::Pin,
    rc::Rc,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use actix_tls::accept::rustls_0_23::TlsStream;
use actix_web::{
    HttpMessage,
    body::{BodySize, BoxBody, MessageBody},
    dev::{Extensions, Payload, ServiceRequest, ServiceResponse},
    error::PayloadError,
    http::header::{HeaderValue, STRICT_TRANSPORT_SECURITY},
    middleware::Next,
    rt::{net::TcpStream, spawn},
    web::Bytes,
};
use futures_util::{Stream, StreamExt, stream::poll_fn};
use nix::sys::socket::{Shutdown, shutdown};
use tokio::{
    sync::{oneshot, watch},
    time::{sleep, timeout},
};

use crate::runtime::event_stream::Socket;

/// A year, and not for subdomains, which may be other programs'.
const HSTS: HeaderValue = HeaderValue::from_static("max-age=31536000");

/// How long a stopping server keeps an HTTP/2 connection that has no request under way.
const IDLE_SECONDS: usize = 3;

/// How long the rest of a body is read after an early answer, such as a refusal. HTTP/2 would otherwise reset the
/// request, and some clients, curl among them, then lose the answer.
const LINGER: Duration = Duration::from_secs(5);

/// Lives as long as an HTTP/2 connection or any of its handlers.
struct Http2 {
    /// Each request holds a clone until its answer is sent.
    under_way: Rc<()>,
    _open: oneshot::Sender<()>,
}

pub fn on_connect(connection: &dyn Any, data: &mut Extensions, is_stopping: &watch::Receiver<bool>) {
    if let Some(stream) = connection.downcast_ref::<TcpStream>() {
        data.insert(Socket::Http1(stream.as_raw_fd()));
    } else if let Some(tls) = connection.downcast_ref::<TlsStream<TcpStream>>() {
        let (stream, session) = tls.get_ref();
        if session.alpn_protocol() != Some(b"h2".as_slice()) {
            data.insert(Socket::Http1(stream.as_raw_fd()));
        } else if let Err(error) = watch_http2(stream, data, is_stopping.clone()) {
            tracing::warn!(%error, "refusing a connection");
            let _already_closed = shutdown(stream.as_raw_fd(), Shutdown::Both);
        }
    }
}

/// A stopping server asks an HTTP/2 client to leave, and would wait minutes for one that is asleep.
fn watch_http2(stream: &TcpStream, data: &mut Extensions, mut is_stopping: watch::Receiver<bool>) -> io::Result<()> {
    let socket = Arc::new(stream.as_fd().try_clone_to_owned()?);
    let (open, closed) = oneshot::channel();
    let under_way = Rc::new(());
    data.insert(Socket::Http2(Arc::downgrade(&socket)));
    data.insert(Http2 { under_way: under_way.clone(), _open: open });
    let idle_while_stopping = async move {
        _ = is_stopping.wait_for(|is_stopping| *is_stopping).await;
        let mut idle = 0;
        while idle < IDLE_SECONDS {
            sleep(Duration::from_secs(1)).await;
            // One is the connection's own, and one is this task's.
            idle = if Rc::strong_count(&under_way) > 2 { 0 } else { idle + 1 };
        }
    };
    spawn(async move {
        tokio::select! {
            _ = closed => {}
            () = idle_while_stopping => {
                let _already_closed = shutdown(socket.as_raw_fd(), Shutdown::Both);
            }
        }
    });
    Ok(())
}

/// Tells browsers to keep to HTTPS, and counts the requests under way on an HTTP/2 connection.
pub async fn track(
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let is_secure = request.app_config().secure();
    let under_way = request.conn_data::<Http2>().map(|connection| connection.under_way.clone());
    let rest = under_way.is_some().then(|| share_body(&mut request));
    let mut response = next.call(request).await?.map_into_boxed_body();
    if let Some(mut rest) = rest {
        spawn(timeout(LINGER, async move { while let Some(Ok(_)) = rest.next().await {} }));
    }
    if is_secure {
        response.headers_mut().insert(STRICT_TRANSPORT_SECURITY, HSTS);
    }
    Ok(match under_way {
        Some(count) => response.map_body(|_, body| Counted { body, _count: count }.boxed()),
        None => response,
    })
}

/// A second reader of the request's body, which gets what the handler has not read.
fn share_body(request: &mut ServiceRequest) -> impl Stream<Item = Result<Bytes, PayloadError>> + Unpin + use<> {
    let reader = |body: Rc<RefCell<Payload>>| poll_fn(move |context| body.borrow_mut().poll_next_unpin(context));
    let body = Rc::new(RefCell::new(request.take_payload()));
    request.set_payload(Payload::Stream { payload: Box::pin(reader(body.clone())) });
    reader(body)
}

struct Counted {
    body: BoxBody,
    _count: Rc<()>,
}

impl MessageBody for Counted {
    type Error = <BoxBody as MessageBody>::Error;

    fn size(&self) -> BodySize {
        self.body.size()
    }

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Bytes, Self::Error>>> {
        Pin::new(&mut self.body).poll_next(context)
    }
}
