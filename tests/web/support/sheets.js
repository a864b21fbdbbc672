// Actions on the Sheets screen.

import { readFile } from "node:fs/promises";
import { button, field, followLink, region } from "./actions.js";

export const fileField = (page) => field(page, "Workbook or CSV file");
export const columnSelect = (page, heading) => field(page, `Column “${heading}”`);
export const warning = (page, headline) => page.getByRole("group", { name: headline, exact: true });

export async function openSheets(signedIn, kind = "Hunters") {
  const page = await signedIn("guildmaster");
  await followLink(page, "Sheets");
  await page.getByRole("radio", { name: kind }).check();
  return page;
}

/** Waits for the preview or the refusal. */
export async function choose(page, content, name = "roll.csv") {
  await fileField(page).setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  await region(page, "Import").getByRole("status").locator(".callout").waitFor();
}

export async function importRows(page, rows) {
  await button(page, `Import ${rows} row${rows === 1 ? "" : "s"}`).click();
  await region(page, "Import").getByRole("status").getByText("is imported.").waitFor();
}

export async function downloaded(page, press) {
  const [download] = await Promise.all([page.waitForEvent("download"), press()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** The texts of the preview's or the refusal's table, row by row. */
export function tableOf(page) {
  return page
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText)));
}
