fn main() -> std::process::ExitCode {
    guildhall::run()
}
