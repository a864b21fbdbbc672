import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "../support/fixtures.js";
import { ROOT } from "../support/server.js";

const receivers = [];

test.afterEach(() => receivers.splice(0).forEach((receiver) => receiver.kill()));

/** The example receiver, on loopback. */
async function startReceiver(secret) {
  const env = { ...process.env, WEBHOOK_SECRET: secret };
  const child = spawn(process.execPath, [join(ROOT, "examples/webhook/receiver.js"), "0"], { env });
  receivers.push(child);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value;
  return { url: await nextLine(), nextEvent: async () => JSON.parse(await nextLine()) };
}

test("the Standard Webhooks library for JavaScript accepts a delivery under its secret and no other", async ({
  guild,
}) => {
  const stranger = await startReceiver(`whsec_${btoa("some other webhook's secret")}`);
  const { id, secret } = await guild.post("/webhooks", { url: stranger.url, types: ["guild.updated"] });
  expect(await guild.post(`/webhooks/${id}/test`)).toMatchObject({ delivered: false, status: 401 });

  const receiver = await startReceiver(secret);
  await guild.call("PATCH", `/webhooks/${id}`, { url: receiver.url });
  expect(await guild.post(`/webhooks/${id}/test`)).toMatchObject({ delivered: true, status: 204 });
  expect((await receiver.nextEvent()).type).toBe("webhook.test");

  await guild.call("PATCH", "/guild", { name: 'Zoë\'s "龍" \\ 🐉' });
  expect([await receiver.nextEvent()]).toEqual((await guild.get("/events?type=guild.updated")).items);
});
