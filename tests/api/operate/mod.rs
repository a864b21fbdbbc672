//! The command line and the running of a server.
