import { guildSlug, signIn } from "../api/session.js";
import { h } from "../ui/dom.js";
import { passwordField, textField } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { link } from "../ui/layout.js";

export function signInScreen() {
  document.title = "Sign in · Guildhall";
  const attributes = { autocomplete: "username", autocapitalize: "none", spellcheck: "false", autofocus: true };
  const username = textField({ name: "username", label: "Username", required: true, attributes });
  const password = passwordField({ name: "password", label: "Password", required: true }, "current-password");
  return h(
    "main",
    "gate",
    h("img", { class: "gate-scene", src: "/app/art/hall.svg", alt: "", width: 800, height: 520 }),
    h(
      "div",
      "panel gate-card",
      h("img", { src: "/app/art/crest.svg", alt: "", width: 72, height: 72 }),
      h("h1", {}, "Guildhall"),
      h(
        "p",
        "lead",
        guildSlug
          ? ["The door of the guild ", h("strong", {}, guildSlug), "."]
          : "There is work on the board. Come in.",
      ),
      form({
        content: [username.element, password.element],
        submitLabel: "Sign in",
        submit: () => signIn(username.read().trim(), password.read()),
      }),
      h(
        "p",
        "hint",
        "No account? Ask your Guild Master. Building a game? Read the ",
        link("/docs/", "API reference"),
        ".",
      ),
    ),
  );
}
