// Receives a json webhook and prints each event that Guildhall really sent.
// Usage: WEBHOOK_SECRET=whsec_... node receiver.js [PORT]

import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

const verifier = new Webhook(process.env.WEBHOOK_SECRET);
const handled = new Set();

const server = createServer(async (request, response) => {
  let event;
  try {
    // The bytes as they came: JSON that was parsed and written again would not match the signature.
    event = verifier.verify(await buffer(request), request.headers);
  } catch {
    response.writeHead(401).end();
    return;
  }
  // An event may come twice, under the same id. A real receiver keeps these with its own data.
  const id = request.headers["webhook-id"];
  if (!handled.has(id)) console.log(JSON.stringify(event));
  handled.add(id);
  response.writeHead(204).end();
});

server.listen(process.argv[2] ?? 9000, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
