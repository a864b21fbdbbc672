// The page of an invitation link: a newcomer joins, or a hunter sets their password.

import { errorText, hasCode } from "../../core/api/problem.js";
import { isSignedInTo, join, previewInvitation } from "../../core/auth/sign-in.js";
import { isolated } from "../../core/format/text.js";
import { h, setChildren } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";
import { form } from "../../ui/form/form.js";
import { link } from "../../ui/layout.js";
import { callout, failed, loading } from "../../ui/states.js";
import { newPasswordFields } from "./new-password-fields.js";
import { signInLayout, USERNAME_INPUT } from "./sign-in-layout.js";

/** @import { InvitationPreview } from "../../core/api/types.js" */

/** @param {string} code */
export function joinScreen(code) {
  document.title = "Invitation · Guildhall";
  const card = h("div", "stack");
  async function load() {
    const heading = h("h1", {}, "Invitation");
    setChildren(card, heading, loading());
    try {
      setChildren(card, welcome(code, await previewInvitation(code)));
      card.querySelector(/** @type {"input"} */ ("input:not([readonly])"))?.focus();
    } catch (error) {
      const isDead = hasCode(error, "invitation_not_found");
      const reason = isDead
        ? h("div", { role: "alert" }, callout("bad", errorText(error)))
        : failed(errorText(error), load);
      setChildren(card, heading, reason, h("p", "hint", link("#/", "Go to the door")));
    }
  }
  void load();
  return signInLayout(card);
}

/**
 * @param {string} code
 * @param {InvitationPreview} invitation
 */
function welcome(code, { guild, username: known }) {
  const name = textField({
    name: "name",
    label: "Name",
    required: true,
    hint: "What the guild will call you.",
    codes: ["name_taken"],
  });
  const username = textField({
    name: "username",
    label: "Username",
    required: true,
    value: known,
    hint: "What you sign in with.",
    codes: ["username_taken"],
    attributes: { ...USERNAME_INPUT, readonly: Boolean(known) },
  });
  const password = newPasswordFields({ name: "password", label: "Password" });
  const title = known ? "Set your password" : "Join the guild";
  return [
    h("h1", {}, known ? "Welcome" : "You are invited"),
    h("p", "lead", known ? "Choose your password for " : "Join ", h("strong", {}, isolated(guild.name)), "."),
    isSignedInTo(guild.slug) &&
      callout("warning", "This browser is signed in to the guild. Going on ends that sign-in."),
    form({
      title,
      content: [!known && name.element, username.element, ...password.content],
      submitLabel: title,
      async submit() {
        const newcomer = known ? {} : { name: name.read(), username: username.read().trim() };
        await join(guild.slug, { code, password: password.read(), ...newcomer });
      },
    }),
    h("p", "hint", link(`/?${new URLSearchParams({ guild: guild.slug })}`, "Sign in instead")),
  ];
}
