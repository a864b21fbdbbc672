import { guildSlug, signIn } from "../../core/auth/sign-in.js";
import { isolated } from "../../core/format/text.js";
import { h } from "../../ui/dom.js";
import { passwordField, textField } from "../../ui/form/fields.js";
import { form } from "../../ui/form/form.js";
import { icon } from "../../ui/icons.js";
import { link } from "../../ui/layout.js";
import { callout } from "../../ui/states.js";
import { loadPublicBoard, PUBLIC_BOARD } from "../quest/public-board-screen.js";
import { signInLayout, USERNAME_INPUT } from "./sign-in-layout.js";

/** @param {boolean} wasSignedOut */
export function signInScreen(wasSignedOut) {
  document.title = "Sign in · Guildhall";
  const attributes = { ...USERNAME_INPUT, autofocus: true };
  const username = textField({ name: "username", label: "Username", required: true, attributes });
  const password = passwordField({ name: "password", label: "Password", required: true }, "current-password");
  const guild = textField({
    name: "guild",
    label: "Guild",
    hint: "Only if this server has several: the end of your guild’s link.",
    attributes: { autocapitalize: "none", spellcheck: "false" },
  });
  // The whole link may be pasted.
  const namedGuild = () =>
    guild
      .read()
      .trim()
      .toLowerCase()
      .replace(/^.*guild=|[&#].*$/g, "") || undefined;
  const reasons = "This happens when a password is changed, when another tab signs out, and after a long time away.";
  return signInLayout(
    h("h1", {}, "Guildhall"),
    h(
      "p",
      "lead",
      guildSlug
        ? ["The door of the guild ", h("strong", {}, isolated(guildSlug)), "."]
        : "There is work on the board. Come in.",
    ),
    wasSignedOut &&
      h("div", { role: "status" }, callout("warning", h("strong", {}, "You have been signed out. "), reasons)),
    form({
      title: "Sign in",
      content: [username.element, password.element, !guildSlug && guild.element],
      submitLabel: "Sign in",
      submit: () => signIn(username.read().trim(), password.read(), namedGuild()),
    }),
    publicBoardLink(),
    guildSlug && h("p", "hint", link("/?guild=", "Sign in to another guild")),
    h(
      "p",
      "hint",
      "No account, or no password? Ask your Guild Master for a link. Building a game? Read the ",
      link("/docs/", "API reference"),
      ".",
    ),
  );
}

/** A link to the public board, added once it is known to exist. */
function publicBoardLink() {
  const container = h("div", "public-board-link");
  const boardLink = h("a", { class: "button", href: PUBLIC_BOARD }, icon("board"), "See the quest board");
  loadPublicBoard().then(
    (page) => page && container.append(boardLink),
    () => null,
  );
  return container;
}
