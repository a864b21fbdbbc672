//! The address of the client, behind proxies too.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use actix_web::HttpRequest;
use ipnet::IpNet;

use crate::{api::state::State, service::fairness::FairnessKey};

/// For someone who is known only by their address.
pub fn anonymous_key(request: &HttpRequest, state: &State) -> FairnessKey {
    FairnessKey::anonymous(address(request, &state.trusted_proxies))
}

/// Follows `X-Forwarded-For` from its end for as long as the sender of each hop is trusted.
pub fn address(request: &HttpRequest, trusted: &[IpNet]) -> IpAddr {
    let mut client = request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip().to_canonical());
    let headers = request.headers().get_all("X-Forwarded-For").map(|hops| hops.to_str().unwrap_or_default());
    let hops: Vec<_> = headers.flat_map(|hops| hops.split(',')).map(str::trim).collect();
    for hop in hops.into_iter().rev() {
        let claimed = hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()));
        match claimed {
            Ok(address) if trusted.iter().any(|proxy| proxy.contains(&client)) => {
                client = IpAddr::to_canonical(&address)
            }
            _ => break,
        }
    }
    client
}
