//! Importing quests.

use std::collections::HashMap;

use super::Import;
use crate::{
    domain::{
        error::Code,
        event::ImportedQuest,
        quest::{
            Quest, QuestDefinition,
            history::{check_conditional_count, circle_through},
            options::{Prerequisites, QuestOptions},
        },
        types::{ids::QuestId, value::count},
    },
    service::{
        Db, Error, Result,
        auth::access::Caller,
        quest::{
            counter::{self, CountingEdit},
            emit_edit, generate_external_id,
            options::{WrittenQuest, apply_options, excluded_sign_ups},
        },
    },
    spreadsheet::{
        Problem, Problems, Row, Table,
        former::DeletedRows,
        quests::{self, FormerQuests, Links, Matches, QuestLine, REQUIRES, placeholder_id},
        report::SheetReport,
    },
    store::{
        self,
        quest::{conditions, host},
        spreadsheet::{BATCH, former_keys, items, quests as stored},
    },
};

const MAX_ANNOUNCED: usize = 100;

/// Imports the table in batches, to bound memory. Returns the first quests that it created.
pub fn import(
    db: &mut Db,
    officer: &Caller,
    table: &Table,
    import: &Import,
    report: &mut SheetReport,
) -> Result<Vec<ImportedQuest>> {
    let dry_run = import.dry_run;
    if !dry_run && quests::may_set_conditions(table) {
        // It comes before the quests in the lock order.
        conditions::lock(db, officer.guild)?;
    }
    let links = load_links(db, officer, table, import.row_options.deleted)?;
    let mut matches = Matches::new(table);
    let titled = stored::titled(db, officer.guild, &std::mem::take(&mut matches.titles))?;
    for external_ids in titled.chunks(BATCH) {
        let found = stored::find(db, officer.guild, officer.rules(), &external_ids.to_vec())?;
        found.iter().for_each(|quest| matches.add(quest));
    }
    let mut reader = quests::Reader::new(officer.rules(), &links, matches, generate_external_id);
    let mut import = QuestImport { dry_run, ..QuestImport::default() };
    let mut rest = table.rows().peekable();
    while rest.peek().is_some() {
        let rows = Vec::from_iter(rest.by_ref().take(BATCH));
        import.import_batch(db, officer, &mut reader, &rows, report)?;
        rows.into_iter().for_each(|row| row.report_to(&mut import.problems, &mut report.warnings));
    }
    import.check_chains(db, officer)?;
    import.check_counting(db, officer)?;
    std::mem::take(&mut import.problems).or(())?;
    if dry_run {
        if import.adds_conditional {
            check_conditional_count(conditions::count(db, officer.guild)? + import.more_conditional)?;
        }
    } else {
        import.link_chains(db, officer)?;
        stored::analyze(db, report.created + report.updated)?;
    }
    import.problems.or(())?;
    Ok(import.announced)
}

fn load_links(db: &mut Db, officer: &Caller, table: &Table, deleted: DeletedRows) -> Result<Links> {
    let guild = officer.guild;
    let mentions = quests::mentions(table);
    let of_items = mentions.of_items();
    let former_items = former_keys::items(db, guild, &of_items)?;
    let mut loot = items::mentioned(db, guild, &of_items)?;
    loot.extend(former_items.ids());
    let loot = items::find(db, guild, &loot)?;
    let required = stored::ids_of(db, guild, Vec::from_iter(&mentions.quests))?;
    let hosts = host::by_username(db, guild, &mentions.hosts, quests::GUILD_MASTER)?;
    let mut former = FormerQuests::new();
    if deleted == DeletedRows::Skip {
        let own = table.rows().filter_map(|row| quests::external_id(&row).map(String::from));
        let owners = former_keys::quests(db, guild, &Vec::from_iter(own.chain(mentions.quests.iter().cloned())))?;
        let present = stored::external_ids_of(db, guild, &owners.values().copied().collect())?;
        former.extend(owners.into_iter().map(|(key, id)| (key, present.get(&id).map(|now| (id, now.clone())))));
    }
    Ok(Links::new(table, &mentions, (&loot, &former_items), (required, former), hosts))
}

/// Rejects each row that would exclude someone who has signed up for its session.
fn check_sign_ups(db: &mut Db, officer: &Caller, lines: &[QuestLine], rows: &[Row]) -> Result<()> {
    for line in lines {
        if let Some(before) = line.before
            && let Some(refusal) = excluded_sign_ups(db, officer.guild, before, &line.definition)?
            && let Some(row) = rows.iter().find(|row| row.number() == line.row)
        {
            let column = if refusal.code == Code::PowerTooLow { "min_power_each" } else { "max_power_each" };
            row.reject(column, format!("cannot change. {}", refusal.detail));
        }
    }
    Ok(())
}

#[derive(Default)]
struct QuestImport {
    dry_run: bool,
    problems: Problems,
    announced: Vec<ImportedQuest>,
    /// The quests whose prerequisites change. They are linked after the last row, since they may refer to any row.
    chained: Vec<Chained>,
    /// The real ids of the new quests that have or are prerequisites, by placeholder id.
    new_ids: HashMap<QuestId, QuestId>,
    /// In a dry run: each row whose counting terms change, with its quest and new options.
    counting: Vec<(u32, QuestId, QuestOptions)>,
    adds_conditional: bool,
    /// How many more quests repeat or require others than did before.
    more_conditional: i64,
}

struct Chained {
    row: u32,
    before: Option<Quest>,
    definition: QuestDefinition,
}

impl Chained {
    fn id(&self) -> QuestId {
        self.before.as_ref().map_or(placeholder_id(self.row), |quest| quest.id)
    }
}

impl QuestImport {
    fn import_batch(
        &mut self,
        db: &mut Db,
        officer: &Caller,
        reader: &mut quests::Reader,
        rows: &[Row],
        report: &mut SheetReport,
    ) -> Result<()> {
        let external_ids = rows.iter().filter_map(quests::external_id).collect();
        // Only the quests that change are locked, so the others can still be played. If one changed before it was
        // locked, the batch is read again; it cannot change twice.
        loop {
            let known = stored::find(db, officer.guild, officer.rules(), &external_ids)?;
            let batch = reader.batch(rows, &known);
            check_sign_ups(db, officer, &batch.lines, rows)?;
            let may_write = !self.dry_run && self.problems.total() == 0 && rows.iter().all(Row::is_valid);
            if may_write && !self.write(db, officer, &batch.lines, reader.links)? {
                continue;
            }
            let edited = batch.lines.iter().filter_map(|line| line.before);
            batch.report_to(rows, &stored::required_by(db, officer.guild, edited)?, report);
            return batch.lines.into_iter().try_for_each(|line| self.note(line));
        }
    }

    /// Returns false, and writes nothing, if a quest has changed since it was read.
    fn write(&mut self, db: &mut Db, officer: &Caller, lines: &[QuestLine], links: &Links) -> Result<bool> {
        let (new, edited): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line.before.is_none());
        let edits = Vec::from_iter(edited.iter().filter_map(|line| Some((line.before?, &line.definition))));
        if !stored::lock_unchanged(db, officer.guild, &edits)? {
            return Ok(false);
        }
        let edits = Vec::from_iter(edits.into_iter().map(|(quest, definition)| (quest.id, definition)));
        stored::update(db, officer.guild, &edits)?;
        let ids = stored::insert(db, officer.guild, &Vec::from_iter(new.iter().map(|line| &line.definition)))?;
        for (line, &id) in new.iter().zip(&ids) {
            let QuestDefinition { title, external_id, .. } = &line.definition;
            if line.changes_chain() || links.names(external_id) {
                self.new_ids.insert(placeholder_id(line.row), id);
            }
            if self.announced.len() < MAX_ANNOUNCED
                && line.definition.terms.options.window().is_open(chrono::Utc::now())
            {
                self.announced.push(ImportedQuest {
                    id: id.0,
                    title: title.to_string(),
                    external_id: external_id.to_string(),
                });
            }
        }
        let written = new.into_iter().zip(ids).chain(edited.into_iter().zip(edits.iter().map(|(id, _)| *id)));
        let unchained = written.filter(|(line, _)| !line.changes_chain());
        self.apply_options(
            db,
            officer,
            unchained.map(|(line, id)| (line.row, (line.before, id, &line.definition))).unzip(),
        )?;
        Ok(true)
    }

    fn apply_options(
        &mut self,
        db: &mut Db,
        officer: &Caller,
        (rows, posted): (Vec<u32>, Vec<WrittenQuest>),
    ) -> Result<()> {
        for (place, fault) in apply_options(db, officer, &posted)? {
            let row = rows.get(place).copied();
            self.problems.push(Problem { row, field: quests::column_of(&fault.field), message: fault.message });
        }
        // Whoever shows a session follows it by its events, and a quest's holders are told.
        let edited = posted.iter().filter_map(|(before, ..)| *before);
        for before in edited.filter(|quest| quest.has_seats() || quest.lifecycle.state.is_held()) {
            if let Some(quest) = store::quest::find(db, officer.guild, officer.rules(), before.id)? {
                emit_edit(db, officer, before.definition.clone(), &quest)?;
            }
        }
        Ok(())
    }

    fn note(&mut self, line: QuestLine) -> Result<()> {
        let was = line.before.is_some_and(|quest| quest.options().is_conditional());
        let is = line.definition.terms.options.is_conditional();
        self.adds_conditional |= is && !was;
        self.more_conditional += i64::from(is) - i64::from(was);
        let plain = QuestOptions::default();
        let options = &line.definition.terms.options;
        if self.dry_run && options.counting_terms() != line.before.map_or(&plain, Quest::options).counting_terms() {
            let id = line.before.map_or(placeholder_id(line.row), |quest| quest.id);
            self.counting.push((line.row, id, options.clone()));
        }
        if line.changes_chain() {
            self.chained.push(Chained { row: line.row, before: line.before.cloned(), definition: line.definition });
            // This also bounds the memory that `chained` takes.
            let requiring =
                Vec::from_iter(self.chained.iter().filter(|it| it.definition.terms.options.is_conditional()));
            check_conditional_count(count(&requiring))?;
        }
        Ok(())
    }

    /// Looks for cycles without writing, so that a dry run finds them too.
    fn check_chains(&mut self, db: &mut Db, caller: &Caller) -> Result<()> {
        let requires = |chained: &Chained| chained.definition.terms.options.requires.to_vec();
        let mut chains = conditions::chains(db, caller.guild, &Vec::from_iter(self.chained.iter().flat_map(requires)))?;
        chains.extend(self.chained.iter().map(|chained| (chained.id(), requires(chained))));
        for chained in self.chained.iter().filter(|chained| circle_through(chained.id(), &chains).is_some()) {
            let message = "would make a circle: this quest would have to come before itself";
            self.problems.push(Problem::in_cell(chained.row, REQUIRES, message));
        }
        Ok(())
    }

    /// Finds the loops, and the excess of counters, that writing the rows would.
    fn check_counting(&mut self, db: &mut Db, caller: &Caller) -> Result<()> {
        if self.counting.is_empty() {
            return Ok(());
        }
        let edits = Vec::from_iter(self.counting.iter().map(|(_, id, new)| CountingEdit { id: *id, old: new, new }));
        for (index, fault) in counter::plan(db, caller.guild, &edits)?.faults {
            let row = self.counting.get(index).map(|(row, ..)| *row);
            self.problems.push(Problem { row, field: quests::column_of(&fault.field), message: fault.message });
        }
        Ok(())
    }

    /// Replaces the placeholder ids with the new quests' real ids.
    fn link_chains(&mut self, db: &mut Db, officer: &Caller) -> Result<()> {
        let mut chained = std::mem::take(&mut self.chained);
        let new_ids = std::mem::take(&mut self.new_ids);
        let real = |id: QuestId| new_ids.get(&id).copied().unwrap_or(id);
        for requires in chained.iter_mut().map(|chained| &mut chained.definition.terms.options.requires) {
            *requires = Prerequisites::new(requires.iter().copied().map(real).collect()).map_err(Error::internal)?;
        }
        for chained in chained.chunks(BATCH) {
            stored::update(
                db,
                officer.guild,
                &Vec::from_iter(chained.iter().map(|it| (real(it.id()), &it.definition))),
            )?;
        }
        self.apply_options(
            db,
            officer,
            chained.iter().map(|it| (it.row, (it.before.as_ref(), real(it.id()), &it.definition))).unzip(),
        )
    }
}
