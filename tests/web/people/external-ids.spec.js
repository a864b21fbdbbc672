import { button, dialog, fill, submitDialog, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";

test("an officer sees and edits a hunter's external ids, where there are any", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85, { external_id: "chat:1", other_external_ids: ["<b>steam</b>"] });
  const bram = await guild.hunter("Bram", 50);
  await guild.hunter("Cato", 50, { external_id: "taken" });
  const page = await signedIn("guildmaster");

  await visit(page, `hunters/${bram.id}/account`);
  await expect(button(page, "Retire")).toBeVisible();
  await expect(page.getByText("External ids")).toHaveCount(0);

  await visit(page, `hunters/${aria.id}/account`);
  await expect(page.getByText("<b>steam</b>")).toBeVisible();
  await button(page, "External ids").click();
  await fill(dialog(page), { "Other external ids": "taken" });
  await button(page, "Save changes").click();
  await expect(dialog(page)).toContainText("Another hunter already has");
  await submitDialog(page, "Save changes", { "Other external ids": " device:9 \n\nsteam:7\n" });

  await expect(page.getByText("device:9")).toBeVisible();
  expect(await guild.get(`/hunters/${aria.id}`)).toMatchObject({
    external_id: "chat:1",
    other_external_ids: ["device:9", "steam:7"],
  });
});
