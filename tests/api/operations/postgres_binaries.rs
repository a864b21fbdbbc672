//! The four steps of finding PostgreSQL. Scripts stand in for its programs, and a mock for the download site.

use std::fs;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::postgres::account::Account;
use crate::postgres::binaries::Sources;
use crate::support::mock::Mock;
use crate::support::*;

fn archive(top_folder: &str, version: &str) -> Vec<u8> {
    archive_running(top_folder, &format!("echo 'postgres (PostgreSQL) {version}'"))
}

fn archive_running(top_folder: &str, command: &str) -> Vec<u8> {
    let script = format!("#!/bin/sh\n{command}\n");
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for program in ["postgres", "initdb"] {
        let mut header = tar::Header::new_gnu();
        header.set_size(script.len() as u64);
        header.set_mode(0o755);
        tar.append_data(&mut header, format!("{top_folder}/bin/{program}"), script.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// The bin folder of an installation of this version.
fn installation(version: &str) -> PathBuf {
    let folder = scratch_dir().canonicalize().unwrap();
    tar::Archive::new(flate2::read::GzDecoder::new(&archive("pg", version)[..])).unpack(&folder).unwrap();
    folder.join("pg/bin")
}

/// Serves whichever release is asked for, passing the archive through `tamper` after its checksum is taken.
fn download_site(tamper: fn(&mut Vec<u8>)) -> Mock {
    download_site_of(|name| archive(name, "17.1"), tamper)
}

fn download_site_of(build: fn(&str) -> Vec<u8>, tamper: fn(&mut Vec<u8>)) -> Mock {
    Mock::start(move |request| {
        let (name, suffix) = request.path.rsplit('/').next()?.split_once(".tar.gz")?;
        let mut archive = build(name);
        let checksum = format!("{}  {name}.tar.gz\n", hex::encode(Sha256::digest(&archive)));
        tamper(&mut archive);
        Some((200, if suffix == ".sha256" { checksum.into_bytes() } else { archive }))
    })
}

fn sources(installed: &[&Path], site: Option<&Mock>) -> Sources {
    Sources {
        configured: None,
        installed: installed.iter().map(PathBuf::from).collect(),
        downloads: Some(scratch_dir().canonicalize().unwrap()),
        mirror: site.map(|site| site.url.clone()),
    }
}

fn find(sources: &Sources, data_version: Option<&str>) -> Result<PathBuf, String> {
    let account = Account::for_data(&scratch_dir().join("none")).unwrap();
    sources.find(data_version, &account).map(|binaries| binaries.folder).map_err(|error| format!("{error:#}"))
}

#[test]
fn the_configured_folder_comes_first_and_has_no_second_choice() {
    let (configured, installed) = (installation("15.4"), installation("16.2"));
    let mut sources = Sources { configured: Some(configured.clone()), ..sources(&[&installed], None) };
    assert_eq!(find(&sources, None), Ok(configured));
    assert!(find(&sources, Some("16")).unwrap_err().contains("its data is from PostgreSQL 16"));

    sources.configured = Some(installation("14.9"));
    assert!(find(&sources, None).unwrap_err().contains("PostgreSQL 14, which is too old"));
    sources.configured = Some(scratch_dir());
    assert!(find(&sources, None).unwrap_err().contains("set GUILDHALL_PG_BIN"));
}

#[test]
fn an_installed_version_is_chosen_to_match_the_data_and_spares_the_download() {
    let [old, first, second] = ["14.9", "18beta1", "15.4 (Debian 15.4-1)"].map(installation);
    let site = download_site(|_| {});
    let sources = sources(&[&scratch_dir(), &old, &first, &second], Some(&site));

    assert_eq!(find(&sources, None), Ok(first));
    assert_eq!(find(&sources, Some("15")), Ok(second));
    assert!(find(&sources, Some("16")).unwrap_err().contains("PostgreSQL 16, which is not installed"));
    assert!(site.received("").is_empty());
}

#[test]
fn a_link_on_the_path_leads_to_the_whole_installation() {
    let (real, links) = (installation("16.2"), scratch_dir());
    std::os::unix::fs::symlink(real.join("postgres"), links.join("postgres")).unwrap();
    assert_eq!(find(&sources(&[&links], None), None), Ok(real));
}

#[test]
fn with_nothing_installed_postgresql_is_downloaded_once() {
    let site = download_site(|_| {});
    let sources = sources(&[], Some(&site));

    let downloaded = find(&sources, None).unwrap();

    assert!(downloaded.starts_with(sources.downloads.as_ref().unwrap()));
    assert_eq!(find(&sources, Some("17")), Ok(downloaded));
    assert_eq!(site.received(".tar.gz").len(), 1);
}

#[test]
fn a_download_that_fails_is_explained_and_not_kept() {
    let failures = [
        (download_site(|archive| archive[20] ^= 1), "does not match its checksum"),
        (download_site(|archive| archive.truncate(40)), "does not match its checksum"),
        (Mock::start(|_| Some((404, Vec::new()))), "404"),
        (Mock::start(|_| None), "cannot fetch"),
    ];
    for (site, cause) in failures {
        let sources = sources(&[], Some(&site));
        let message = find(&sources, None).unwrap_err();
        assert!(message.contains(cause) && message.contains("Install it with"), "{message}");
        assert_eq!(fs::read_dir(sources.downloads.unwrap()).unwrap().count(), 0);
    }
}

#[test]
fn a_download_that_needs_a_later_glibc_says_which() {
    let site = download_site_of(|name| archive_running(name, "echo 'version GLIBC_2.34 not found' >&2"), |_| {});
    let message = find(&sources(&[], Some(&site)), None).unwrap_err();
    assert!(message.contains("needs glibc 2.36") && message.contains("Install it with"), "{message}");
}

#[test]
fn with_no_postgresql_and_downloads_off_the_message_names_the_install_command() {
    let message = find(&sources(&[], None), None).unwrap_err();
    assert!(message.contains(" install postgresql") && message.contains("--database-url"), "{message}");
}

#[test]
fn the_install_command_gives_15_or_later_on_older_systems_too() {
    let from_postgresql_org = "apt.postgresql.org.sh && sudo apt install postgresql-17";
    for (system, version, command) in [
        ("ID=debian\nVERSION_ID=\"12\"", None, "sudo apt install postgresql"),
        ("ID=debian\nVERSION_ID=\"11\"", None, from_postgresql_org),
        ("ID=debian\nVERSION_ID=\"12\"", Some("17"), from_postgresql_org),
        ("VERSION_ID=\"24.04\"\nID=ubuntu\nID_LIKE=debian", None, "sudo apt install postgresql"),
        ("VERSION_ID=\"22.04\"\nID=ubuntu\nID_LIKE=debian", None, from_postgresql_org),
        ("ID=\"rocky\"\nID_LIKE=\"rhel fedora\"\nVERSION_ID=\"9.4\"", None, "dnf module install postgresql:15/server"),
        ("ID=\"rhel\"\nID_LIKE=\"fedora\"\nVERSION_ID=\"10.0\"", None, "dnf install postgresql-server"),
        ("ID=\"amzn\"\nID_LIKE=\"fedora\"\nVERSION_ID=\"2023\"", None, "dnf install postgresql15-server"),
        ("ID=fedora\nVERSION_ID=42", Some("17"), "dnf install postgresql17-server"),
    ] {
        let advised = crate::postgres::binaries::install_command(system, version);
        assert!(advised.ends_with(command), "{system}: {advised}");
    }
}
