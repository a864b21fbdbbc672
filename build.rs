fn main() {
    // The migrations are embedded by a macro, which cannot tell Cargo that it read them.
    println!("cargo:rerun-if-changed=migrations");
}
