//! Where a webhook may lead: by `https` to a public address, or to one that the operator allows.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::{Arc, LazyLock},
};

use ipnet::IpNet;

use crate::domain::webhook::{WebhookFormat, url::WebhookUrl};

/// IANA's special-purpose networks, multicast, and the one public address that a cloud keeps for its hosts' agents.
static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let networks = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12
        192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24
        224.0.0.0/3 ::/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20 4000::/2 8000::/1";
    networks.split_whitespace().filter_map(|network| network.parse().ok()).collect()
});

const LOOPBACK: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

fn is_public(address: IpAddr) -> bool {
    match address {
        // NAT64, by which a host with only IPv6 reaches the IPv4 address in the last four bytes.
        IpAddr::V6(v6) if v6.segments().starts_with(&[0x64, 0xff9b, 0, 0, 0, 0]) => {
            let [.., a, b, c, d] = v6.octets();
            is_public([a, b, c, d].into())
        }
        _ => !NOT_PUBLIC.iter().any(|network| network.contains(&address)),
    }
}

fn is_under(url: &WebhookUrl, domain: &str) -> bool {
    let start = url.host().trim_end_matches('.').strip_suffix(domain);
    start.is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

#[derive(Debug, Clone, Default)]
pub struct AddressGuard {
    allowed: Arc<[IpNet]>,
}

impl AddressGuard {
    pub fn allowing(networks: Vec<IpNet>) -> Self {
        Self { allowed: networks.into() }
    }

    pub fn admits(&self, address: IpAddr, is_https: bool) -> bool {
        let address = address.to_canonical();
        self.allowed.iter().any(|network| network.contains(&address)) || (is_https && is_public(address))
    }

    /// What can be told without looking a name up. Each connection is checked again, by `admits`.
    pub fn check(&self, url: &WebhookUrl, format: WebhookFormat) -> Result<(), &'static str> {
        let may_lead_somewhere = |is_https| match url.host().trim_matches(['[', ']']).parse() {
            Ok(address) => self.admits(address, is_https),
            _ if is_under(url, "localhost") => LOOPBACK.iter().any(|address| self.admits(*address, is_https)),
            _ => is_https || self.allowed.iter().any(|network| !network.addr().is_loopback()),
        };
        if !may_lead_somewhere(true) {
            Err("must lead to a public address, or to one that the server's operator lists in --webhook-allow")
        } else if !may_lead_somewhere(url.is_https()) {
            Err("must start with https://, unless the server's operator lists its address in --webhook-allow")
        } else if format == WebhookFormat::Json && (is_under(url, "discord.com") || is_under(url, "discordapp.com")) {
            Err("leads to Discord, which takes only the format discord")
        } else {
            Ok(())
        }
    }
}

/// Every address here is only data: nothing is looked up or called.
#[cfg(test)]
mod tests {
    use super::*;

    fn allowing(networks: &str) -> AddressGuard {
        AddressGuard::allowing(networks.split_whitespace().map(|network| network.parse().unwrap()).collect())
    }

    #[test]
    fn only_public_addresses_are_admitted_and_only_by_https() {
        let public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0
            169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.0.1.0 192.167.255.255 192.169.0.0 198.17.255.255
            198.20.0.0 223.255.255.255 2001:200:: 2001:db9:: 2003:: 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1";
        let private = "0.0.0.0 0.255.255.255 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1
            127.255.255.255 168.63.129.16 169.254.0.0 169.254.255.255 172.16.0.0 172.31.255.255 192.0.0.255 192.0.2.1
            192.88.99.1 192.168.0.0 192.168.255.255 198.18.0.0 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.0
            240.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::11.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:169.254.0.1
            ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b::127.0.0.1 64:ff9b:1::1 100::1 1fff:ffff:: 2001::1 2001:1ff::
            2001:db8::1 2002:a00:1:: 3fff::1 4000:: 5f00::1 fc00::1 fdff::1 fe80::1 fec0::1 ff02::1";
        for (addresses, expected) in [(public, true), (private, false)] {
            for address in addresses.split_whitespace().map(|address| address.parse().unwrap()) {
                assert_eq!(allowing("").admits(address, true), expected, "{address}");
                assert!(!allowing("").admits(address, false), "{address}");
            }
        }
    }

    #[test]
    fn the_operators_list_admits_its_networks_and_no_neighbour() {
        let guard = allowing("10.1.0.0/16 fd00::1/128");
        let table = [
            ("10.1.255.255", true),
            ("::ffff:10.1.0.0", true),
            ("fd00::1", true),
            ("10.2.0.0", false),
            ("fd00::2", false),
            ("127.0.0.1", false),
        ];
        for (address, expected) in table {
            for is_https in [true, false] {
                assert_eq!(guard.admits(address.parse().unwrap(), is_https), expected, "{address}");
            }
        }
    }

    #[test]
    fn a_url_that_plainly_breaks_the_rule_is_refused_however_it_is_spelt() {
        let check = |allowed, url| allowing(allowed).check(&WebhookUrl::parse(url).unwrap(), WebhookFormat::Json);
        let inward = "127.0.0.1 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 127.0.0.1. %31%32%37.0.0.1 １２７.0.0.1 0 [::1]
            [::ffff:7f00:1] [fe80::1] 10.0.0.1:8443 localhost LOCALHOST. bot.localhost bot.example@10.0.0.1";
        let inward: Vec<_> = inward.split_whitespace().map(|host| format!("https://{host}/hook")).collect();
        for url in &inward {
            assert!(check("", url).unwrap_err().contains("public address"), "{url}");
        }
        for (allowed, url, fault) in [
            ("", "https://bot.example/hook", None),
            ("", "https://notlocalhost/hook", None),
            ("", "https://11.0.0.1/hook", None),
            ("", "http://11.0.0.1/hook", Some("https://")),
            ("", "http://bot.example/hook", Some("https://")),
            ("127.0.0.1/32", "http://bot.example/hook", Some("https://")),
            ("127.0.0.1/32", "http://localhost:9000/hook", None),
            ("127.0.0.1/32", "http://127.0.0.2/hook", Some("public address")),
            ("10.0.0.0/8", "http://bot:9000/hook", None),
            ("", "https://ptb.discord.com/api/webhooks/1/a", Some("format discord")),
        ] {
            match (check(allowed, url), fault) {
                (Ok(()), None) => {}
                (Err(said), Some(fault)) if said.contains(fault) => {}
                (result, _) => panic!("{url} under {allowed:?}: {result:?}"),
            }
        }
    }
}
