// The pages of the links that /login and /link give in Discord.

import { api } from "../../core/api/client.js";
import { currentSignIn, signInFromDiscord, signOut } from "../../core/auth/sign-in.js";
import { button } from "../../ui/buttons.js";
import { h, setChildren } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";
import { form } from "../../ui/form/form.js";
import { link } from "../../ui/layout.js";
import { callout } from "../../ui/states.js";
import { signInLayout, USERNAME_INPUT } from "../auth/sign-in-layout.js";

/**
 * It takes a click, so that neither a preview nor a link from a stranger signs anyone in.
 * @param {string} code
 */
export function loginScreen(code) {
  document.title = "Sign in · Guildhall";
  return signInLayout(
    h(
      "div",
      "stack",
      h("h1", {}, "Welcome"),
      h("p", "lead", "This link signs in whoever used /login in Discord."),
      currentSignIn() && callout("warning", "This browser is signed in to the guild. Going on ends that sign-in."),
      form({ title: "Sign in", content: [], submitLabel: "Sign in", submit: () => signInFromDiscord(code) }),
      h("p", "hint", link("#/", "Go to the door")),
    ),
  );
}

/** @param {string} code */
export function linkScreen(code) {
  document.title = "Link Discord · Guildhall";
  const username = textField({
    name: "discord_username",
    label: "Your Discord username",
    required: true,
    hint: "Your own, and no other: that account can then play as you.",
    attributes: { ...USERNAME_INPUT, autocomplete: "off" },
  });
  const card = h(
    "div",
    "stack",
    h("h1", {}, "Link Discord"),
    callout("warning", "Go on only if you have just used /link yourself. If someone sent you this link, close it."),
    form({
      title: "Link Discord",
      content: username.element,
      submitLabel: "Link my account",
      async submit() {
        await api.post("/auth/discord-link", { body: { code, discord_username: username.read() }, actAs: null });
        setChildren(
          card,
          h("h1", {}, "Linked"),
          h("p", "lead", "Try /profile in Discord."),
          link("#/", "Go to the guild"),
        );
      },
    }),
    button("Use another account", signOut),
  );
  return signInLayout(card);
}
