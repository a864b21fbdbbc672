//! Which databases are restored copies of one original. An empty file in the backups' folder records each restore.

const PREFIX: &str = ".guildhall-restored-";

pub struct Lineage {
    /// Each restored database's id, and its original's.
    copies: Vec<(String, String)>,
}

impl Lineage {
    pub fn read(file_names: &[String]) -> Self {
        let pairs = file_names.iter().filter_map(|name| name.strip_prefix(PREFIX)?.split_once("-from-"));
        Self { copies: pairs.map(|(copy, original)| (copy.to_owned(), original.to_owned())).collect() }
    }

    /// The name of the file that records a restore from a backup of `source`.
    pub fn record(&self, copy: &str, source: &str) -> String {
        format!("{PREFIX}{copy}-from-{}", self.original_of(source))
    }

    /// The database's original, and that one's other copies.
    pub fn relatives_of<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a str> {
        let original = self.original_of(id);
        let copies = self.copies.iter().filter(move |(_, of)| of == original).map(|(copy, _)| copy.as_str());
        copies.chain([original]).filter(move |other| *other != id)
    }

    fn original_of<'a>(&'a self, id: &'a str) -> &'a str {
        self.copies.iter().find(|(copy, _)| copy == id).map_or(id, |(_, original)| original.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_of_copies_and_abandoned_copies_are_relatives() {
        let mut names = vec!["notes.txt".to_owned()];
        for (copy, source) in [("b", "a"), ("c", "a"), ("d", "c"), ("y", "x")] {
            names.push(Lineage::read(&names).record(copy, source));
        }
        let lineage = Lineage::read(&names);
        for (id, relatives) in [("d", vec!["b", "c", "a"]), ("a", vec!["b", "c", "d"]), ("y", vec!["x"]), ("z", vec![])]
        {
            assert_eq!(Vec::from_iter(lineage.relatives_of(id)), relatives, "{id}");
        }
    }
}
