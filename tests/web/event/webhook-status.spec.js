import { dialog, press, region, submitDialog, visit } from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { startReceiver } from "../support/receiver.js";

test("a webhook is not called working at a URL that it has not tried @phone", async ({ signedIn, guild }) => {
  const receiver = await startReceiver();
  const { id } = await guild.post("/webhooks", { url: receiver.url, format: "discord" });
  await guild.post(`/webhooks/${id}/test`);
  const page = await signedIn("guildmaster");
  await visit(page, "settings");
  const list = region(page, "Announcements");
  await expect(list).toContainText("Working");

  await press(page, "Edit: webhook 1");
  await expect(dialog(page)).toContainText("runs of a repeatable quest are private, and are never announced");
  await submitDialog(page, "Save changes", { "New webhook URL": `${receiver.url}other` });
  await expect(list).toContainText("Nothing has been delivered yet");
  await expect(list).not.toContainText("Working");
  await receiver.stop(guild);
});
