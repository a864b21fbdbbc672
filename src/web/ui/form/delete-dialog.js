import { api, getTagged } from "../../core/api/client.js";
import { OFFICERS_ACCESS_ENDS } from "../../core/auth/permissions.js";
import { moneyText } from "../../core/format/money.js";
import { listed, quoted } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { closeDialogs, confirmDialog, formDialog } from "../dialog.js";
import { h } from "../dom.js";
import { returnTo } from "../history-state.js";
import { textField } from "./fields.js";
import { fieldError } from "./form.js";

/** @import { Hunter, Item, Party, Quest } from "../../core/api/types.js" */
/** @import { FormOptions } from "./form.js" */

/** @param {Hunter} hunter */
export function belongingsText({ money_coppers: money }) {
  const { heroes, gear } = rulebook();
  const lost = listed(["items", ...(heroes ? ["hero"] : []), ...(gear ? ["gear"] : [])]);
  return `Their ${lost} are lost${money ? `, and their ${moneyText(money)} goes to the treasury` : ""}.`;
}

/**
 * What is lost. Where that is someone's history, the name has to be typed.
 * @param {Hunter | Item | Party | Quest} thing
 * @returns {{ loss: string, asksForName?: boolean }}
 */
function lossOf(thing) {
  if ("username" in thing) {
    const loss = `Their account, sign-ups and offers are gone for good. ${belongingsText(thing)} The history keeps their name.`;
    return { loss: thing.permissions.includes("roster") ? `${loss} ${OFFICERS_ACCESS_ENDS}` : loss, asksForName: true };
  }
  if ("members" in thing)
    return { loss: "The party and its open invitations are gone. Its members stay in the guild." };
  if (!("title" in thing))
    return {
      loss: "The item and its description are gone, and its history stays. Nobody may own, sell or have promised it.",
    };
  if (thing.state === "completed") {
    const record = thing.seats ? "recap and list of who came" : "record and result";
    const loss = `Its ${record} are gone for good, and its pay can no longer be corrected. What it paid stays paid.`;
    return { loss, asksForName: true };
  }
  const signUps = thing.signed_up
    ? `, with its ${thing.signed_up === 1 ? "sign-up" : `${thing.signed_up} sign-ups`}`
    : "";
  return { loss: `The notice is torn up for good${signUps}.${thing.repeat ? " Its runs stay." : ""}` };
}

/**
 * Asks for confirmation, and deletes only the version that was shown.
 * @param {"hunters" | "items" | "parties" | "quests"} kind
 * @param {number} id
 */
export async function askToDelete(kind, id) {
  const route = /** @type {const} */ (`/${kind}/{id}`);
  const { value, etag } = await getTagged(route, id);
  const name = "title" in value ? value.title : value.name;
  const { loss, asksForName } = lossOf(value);
  const options = {
    submitLabel: "Delete",
    reopen: () => askToDelete(kind, id),
    async submit() {
      await api.delete(route, { path: { id }, etag });
      leavePageOf(kind);
      return `${quoted(name)} is deleted.`;
    },
  };
  if (asksForName) typedNameDialog(`Delete ${quoted(name)}?`, [loss], name, options);
  else confirmDialog(`Delete ${quoted(name)}?`, loss, options);
}

/**
 * Goes from a deleted thing's page to its list.
 * @param {string} kind
 */
export function leavePageOf(kind) {
  if (!location.hash.startsWith(`#/${kind}/`)) return;
  // A dialog in which a name was typed would keep the page.
  closeDialogs();
  returnTo(`#/${kind}`, "replaceState");
}

/**
 * A confirmation that is sent only once the name has been typed.
 * @param {string} question
 * @param {string[]} consequences
 * @param {string} name
 * @param {Pick<FormOptions, "submitLabel" | "submit" | "reopen">} options
 */
export function typedNameDialog(question, consequences, name, { submit, ...options }) {
  const typed = textField({ name: "typed_name", label: "Type the name to confirm", hint: quoted(name) });
  // Case, accents and punctuation are ignored, since a phone's keyboard may not have them.
  const comparer = new Intl.Collator(undefined, { sensitivity: "base", ignorePunctuation: true });
  formDialog(question, {
    ...options,
    content: [consequences.map((text) => h("p", {}, text)), typed.element],
    tone: "danger",
    async submit() {
      if (comparer.compare(typed.read(), name) !== 0) throw fieldError("typed_name", "That is not the name.");
      return submit();
    },
  });
}
