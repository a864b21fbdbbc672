//! One build beside another. Adjacent rounds are compared, since the machine's speed drifts.

use crate::clients::Workload;
use crate::ratios::Round;
use crate::report::{median, print_table};

pub fn print(workloads: &[Workload], own: &[Round], other: &[Round]) {
    let row = |&workload: &Workload| {
        let pairs = || own.iter().zip(other).filter(move |(round, _)| round.workload == workload);
        let ratios = || pairs().map(|(own, other)| own.rate / other.rate);
        vec![
            workload.name().to_owned(),
            format!("{:.0}", median(pairs().map(|(own, _)| own.rate))),
            format!("{:.0}", median(pairs().map(|(_, other)| other.rate))),
            format!("{:.2}", median(ratios())),
            format!("{:.2}–{:.2}", ratios().fold(f64::NAN, f64::min), ratios().fold(f64::NAN, f64::max)),
            format!("{:.2}", median(pairs().map(|(own, other)| own.server_micros / other.server_micros))),
        ]
    };
    println!("\nThis build over the other, round by round: the median ratio and its range.");
    let header = ["Workload", "Requests/s", "The other's", "Ratio", "Range", "Ratio of server CPU"];
    print_table(&header, workloads.iter().map(row).collect());
}
