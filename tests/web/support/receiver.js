import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A listener on loopback, the only place that a test's webhook may point at. It answers with its `status`. */
export async function startReceiver() {
  const receiver = { status: 200, deliveries: [] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (receiver.status === 200) receiver.deliveries.push({ path: request.url, headers: request.headers, body });
    response.writeHead(receiver.status, { "Content-Type": "application/json" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(receiver, {
    url: `http://127.0.0.1:${server.address().port}/api/webhooks/1/a-secret-token`,
    /** Deletes the guild's webhooks first, or they would call whatever is given this port next. */
    async stop(guild) {
      for (const { id } of await guild.list("/webhooks")) await guild.call("DELETE", `/webhooks/${id}`);
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  });
}
