//! Pebble, a certificate authority for tests, and its DNS server. Everything of theirs listens on loopback.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use crate::operations::utf8;
use crate::support::*;

/// Every resolver gives loopback for it, so `doctor` reaches no other host.
pub const DOMAIN: &str = "localhost";

pub struct Pebble {
    processes: Vec<Child>,
    directory: String,
    /// The directory's own certificate, and then the root of what it issues.
    pub roots: PathBuf,
    /// Where it looks for the answers to its challenges.
    pub challenge_port: u16,
    log: PathBuf,
}

impl Pebble {
    /// `None` if the test is skipped.
    pub fn start() -> Option<Self> {
        let [pebble, dns_server] = ["pebble", "pebble-challtestsrv"].map(optional_program);
        let (pebble, dns_server) = pebble.zip(dns_server)?;
        let folder = scratch_dir();
        let [roots, key, config, log] = ["roots.pem", "key.pem", "pebble.json", "log"].map(|name| folder.join(name));
        make_certificate(&roots, &key);
        let ports = [(); 5].map(|()| TcpListener::bind("127.0.0.1:0").unwrap()).map(|held| held.local_addr().unwrap());
        let [acme, management, dns, dns_management, challenge] = ports;
        let settings = json!({"pebble": {"listenAddress": acme, "managementListenAddress": management, "certificate": roots,
            "privateKey": key, "httpPort": challenge.port(), "tlsPort": challenge.port(),
            "certificateValidityPeriod": 90 * 24 * 60 * 60}});
        fs::write(&config, settings.to_string()).unwrap();

        let mut dns_server = Command::new(dns_server);
        dns_server.args([
            "-http01",
            "",
            "-https01",
            "",
            "-tlsalpn01",
            "",
            "-defaultIPv4",
            "127.0.0.1",
            "-defaultIPv6",
            "",
        ]);
        dns_server.args(["-dns01", &dns.to_string(), "-management", &dns_management.to_string()]);
        let mut pebble = Command::new(pebble);
        pebble.args(["-config", utf8(&config), "-dnsserver", &dns.to_string()]);
        pebble.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0"), ("PEBBLE_AUTHZREUSE", "0")]);
        let output = File::create(&log).unwrap();
        let processes = [dns_server, pebble]
            .map(|mut command| stop_on_exit(&mut command).stdout(output.try_clone().unwrap()).spawn().unwrap())
            .into();
        let directory = format!("https://{acme}/dir");
        let pebble = Self { processes, directory, roots, challenge_port: challenge.port(), log };

        eventually("Pebble listens", || [acme, management, dns].iter().all(|port| TcpStream::connect(port).is_ok()));
        let root = run(pebble.curl().arg(format!("https://{management}/roots/0")), "").expect_ok();
        fs::write(&pebble.roots, fs::read_to_string(&pebble.roots).unwrap() + &root).unwrap();
        Some(pebble)
    }

    /// The flags of `serve` and `doctor`.
    pub fn flags(&self, https_port: u16, http_port: u16) -> Vec<String> {
        let (https, http) = (format!("127.0.0.1:{https_port}"), format!("127.0.0.1:{http_port}"));
        let authority = ["--domain", DOMAIN, "--acme-directory", &self.directory, "--acme-root", utf8(&self.roots)];
        authority.into_iter().chain(["--https-bind", &https, "--http-bind", &http]).map(String::from).collect()
    }

    /// curl, which speaks HTTP/2, trusting this authority alone.
    pub fn curl(&self) -> Command {
        let mut curl = Command::new("curl");
        curl.args(["--disable", "-sS", "--ipv4", "--noproxy", "*", "--max-time", "120", "--cacert", utf8(&self.roots)]);
        stop_on_exit(&mut curl);
        curl
    }

    pub fn orders(&self) -> usize {
        fs::read_to_string(&self.log).unwrap().matches("Added order").count()
    }
}

fn make_certificate(certificate: &Path, key: &Path) {
    let arguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let mut openssl = Command::new("openssl");
    run(openssl.args(arguments.split(' ')).args(["-out", utf8(certificate), "-keyout", utf8(key)]), "").expect_ok();
}

impl Drop for Pebble {
    fn drop(&mut self) {
        for process in &mut self.processes {
            process.kill().ok();
            process.wait().ok();
        }
    }
}
