// The page of a set-up link, which founds a new server's guild.

import { errorText, hasCode } from "../../core/api/problem.js";
import { visitor } from "../../core/api/visitor.js";
import { checkSetupCode, setUp } from "../../core/auth/sign-in.js";
import { h, setChildren } from "../../ui/dom.js";
import { choiceField, textField } from "../../ui/form/fields.js";
import { form } from "../../ui/form/form.js";
import { timeZoneField } from "../../ui/form/time-zone-field.js";
import { link } from "../../ui/layout.js";
import { callout, failed, loading } from "../../ui/states.js";
import { newPasswordFields } from "./new-password-fields.js";
import { signInLayout, USERNAME_INPUT } from "./sign-in-layout.js";

/** @import { Preset } from "../../core/api/types.js" */

/** Holds the slug of the guild whose preset was chosen here, so that its Overview does not ask again. */
export const PRESET_CHOSEN_KEY = "guildhall.preset-chosen";

const PURPOSES = { classic: "The classic game", tabletop: "A tabletop campaign", community: "A community" };

/** @param {string} code */
export function setupScreen(code) {
  document.title = "Set up your guild · Guildhall";
  const content = h("div", "stack");
  async function load() {
    setChildren(content, loading());
    try {
      const [presets] = await Promise.all([visitor.get("/rulebooks"), checkSetupCode(code)]);
      setChildren(content, h("p", "lead", "You will be its Guild Master."), setupForm(code, presets.items));
      content.querySelector("input")?.focus();
    } catch (error) {
      const isDead = hasCode(error, "setup_code_not_found") || hasCode(error, "already_set_up");
      const text = errorText(error);
      setChildren(content, isDead ? h("div", { role: "alert" }, callout("warning", text)) : failed(text, load));
    }
  }
  void load();
  const page = signInLayout(h("h1", {}, "Set up your guild"), content, h("p", "hint", link("#/", "Sign in instead")));
  page.classList.add("setup");
  return page;
}

/**
 * @param {string} code
 * @param {Preset[]} presets
 */
function setupForm(code, presets) {
  const name = textField({ name: "guild_name", label: "Guild name", required: true });
  const preset = choiceField({
    name: "preset",
    label: "What is it for?",
    options: presets.map(({ key, description }) => [
      key,
      [h("strong", {}, PURPOSES[key]), h("small", {}, description)],
    ]),
    hint: "You can change every rule later.",
  });
  const zone = timeZoneField();
  const username = textField({
    name: "username",
    label: "Username",
    required: true,
    value: "guildmaster",
    hint: "What you sign in with.",
    attributes: USERNAME_INPUT,
  });
  const password = newPasswordFields({ name: "password", label: "Password" });
  return form({
    title: "Set up your guild",
    content: [name.element, preset.element, zone.element, username.element, ...password.content],
    submitLabel: "Found the guild",
    async submit() {
      const master = { username: username.read().trim(), password: password.read() };
      const guild = { guild_name: name.read(), preset: preset.read(), time_zone: zone.read() };
      localStorage.setItem(PRESET_CHOSEN_KEY, await setUp({ code, ...guild, ...master }));
    },
  });
}
