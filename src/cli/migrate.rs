//! `guildhall migrate`.

use super::database::DatabaseArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let database = args.database.open()?;
    match database.connect_and_migrate()?.1 {
        0 => println!("The schema was already up to date."),
        1 => println!("Ran 1 migration; the schema is up to date."),
        ran => println!("Ran {ran} migrations; the schema is up to date."),
    }
    Ok(())
}
