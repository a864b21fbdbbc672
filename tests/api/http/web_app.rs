//! How the web app's files are served.

use std::io::Read;

use flate2::read::GzDecoder;

use crate::support::*;

/// The folder that the page names for its files, as a path for `Client`.
fn folder_in(page: &str) -> String {
    let hash = page.split("\"/app/").nth(1).and_then(|rest| rest.split('/').next());
    format!("//app/{}", hash.expect("the page names a file"))
}

#[test]
fn the_page_is_checked_on_each_load_and_its_files_are_kept_by_their_hash() {
    let client = Guild::new().anonymous();
    let page = client.get("//");
    assert_eq!(page.header("Cache-Control"), Some("no-cache"));
    assert_eq!(client.with_header("If-None-Match", page.header("ETag").unwrap()).get("//").status, 304);
    assert_eq!(client.with_header("If-None-Match", "W/\"0123456789abcdef\"").get("//").status, 200);

    let folder = folder_in(&page.text());
    for path in ["main.js", "shell.js", "office.js", "assets/styles/app.css", "assets/fonts/grenze-600.woff2"] {
        let file = client.get(&format!("{folder}/{path}"));
        assert_eq!((file.status, file.header("Cache-Control")), (200, Some("public, max-age=31536000, immutable")));
        let of_another_version = client.get(&format!("//app/0123456789abcdef/{path}"));
        of_another_version.expect_problem(404, "not_found");
        assert!(!of_another_version.header("Cache-Control").unwrap_or_default().contains("immutable"));
    }
    client.get(&format!("{folder}/..%2F..%2FCargo.toml")).expect_problem(404, "not_found");
}

#[test]
fn a_script_is_compressed_only_for_a_client_that_accepts_it() {
    let client = Guild::new().anonymous();
    let path = format!("{}/main.js", folder_in(&client.get("//").text()));
    let plain = client.get(&path);
    for (accepted, encoding) in [("gzip, deflate, br", Some("gzip")), ("gzip;q=0", None), ("br", None)] {
        let reply = client.with_header("Accept-Encoding", accepted).get(&path);
        assert_eq!(reply.header("Content-Encoding"), encoding, "{accepted}");
        assert_eq!(reply.header("Vary"), Some("Accept-Encoding"));
        let mut bytes = reply.bytes.clone();
        if encoding.is_some() {
            bytes.clear();
            GzDecoder::new(reply.bytes.as_slice()).read_to_end(&mut bytes).unwrap();
        }
        assert!(bytes == plain.bytes, "{accepted}");
    }
}
