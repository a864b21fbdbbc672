// Compiled against the packed declarations, and never run.

import { external, Guildhall } from "guildhall-client";

const server = new Guildhall({ url: "http://127.0.0.1:8080", apiKey: "key" });

const hunter = await server.get("/hunters/{id}", { path: { id: external("aria") } });
hunter.other_external_ids satisfies string[];
await server.post("/quests/{id}/submit", { path: { id: 1 } });
await server.post("/imports/hunters", { body: new Blob(["name,power"]) });
for await (const quest of server.list("/quests", { query: { limit: 200 } })) quest.title satisfies string;

for await (const event of server.events()) {
  if (event.type === "quest.completed") event.data.payouts satisfies { hunter_id: number }[];
  // @ts-expect-error Only some types have payouts.
  if (event.type === "item.created") event.data.payouts;
}

// @ts-expect-error There is no such route.
await server.get("/dragons");
// @ts-expect-error The path needs its id.
await server.get("/hunters/{id}");
// @ts-expect-error A take needs its body.
await server.post("/quests/{id}/take", { path: { id: 1 } });
// @ts-expect-error There is no such mode.
await server.post("/quests/{id}/take", { path: { id: 1 }, body: { mode: "alone" } });
// @ts-expect-error It is no list.
server.list("/guild");
// @ts-expect-error A purse is a number.
hunter.money_coppers satisfies string;
