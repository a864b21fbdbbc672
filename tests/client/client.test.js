import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { ApiError, external, Guildhall, isOutage, signInOf } from "guildhall-client";
import { Guild } from "../web/support/guild.js";
import { startServer } from "../web/support/server.js";

let server;
before(async () => (server = await startServer()));
after(() => server.stop());

/** A guild with a hunter, and clients whose requests pass through `intercept`. */
async function setUp() {
  const guild = await Guild.create(server.url);
  const { key: apiKey } = await guild.post("/api-keys", { name: "Game", permissions: ALL });
  const aria = await guild.hunter("Aria", 50, { external_id: "chat/é 1" });
  const sent = [];
  const client = (options, intercept = fetch) =>
    new Guildhall({
      url: `${server.url}/`,
      fetch: (url, init) => (sent.push(`${init.method} ${url.split("/api/v1")[1]}`), intercept(url, init)),
      ...(options ?? { apiKey }),
    });
  return { guild, apiKey, aria, sent, client };
}

const ALL = ["read", "quests", "review", "roster", "rewards", "act", "settings"];

/** The first requests reach the server, and their responses are lost. */
function losing(count) {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (count-- > 0) throw new TypeError("fetch failed");
    return response;
  };
}

const adjustment = (id) => ({ path: { id }, body: { amount_coppers: 5, reason: "A gift" } });

test("any external id names its hunter, and a refusal has its code", async () => {
  const { aria, client } = await setUp();
  const id = external("chat/é 1");

  assert.equal((await client().get("/hunters/{id}", { path: { id } })).id, aria.id);
  const player = client().as(id);
  assert.equal((await player.get("/hunters/{id}", { path: { id: "me" } })).id, aria.id);
  await assert.rejects(player.get("/hunters"), { name: "ApiError", status: 403, code: "forbidden" });
  await assert.rejects(client().get("/hunters/{id}/hero", { path: { id: ".." } }), TypeError);
  const own = await player.authorized((headers) => fetch(`${server.url}/api/v1/hunters`, { headers }));
  assert.equal(own.status, 403);
  assert.throws(() => client().as(undefined), TypeError);
  for (const missing of [undefined, null, "", {}]) assert.throws(() => external(missing), TypeError);
});

test("a POST whose responses are lost has one effect, and the next one has its own", async () => {
  const { guild, aria, sent, client } = await setUp();
  const flaky = client(undefined, losing(2));

  await flaky.post("/hunters/{id}/adjustments", adjustment(aria.id));
  assert.deepEqual([sent.length, await guild.purse(aria)], [3, 5]);
  await flaky.post("/hunters/{id}/adjustments", adjustment(aria.id));
  assert.equal(await guild.purse(aria), 10);
});

test("when the retries run out, the error has the key with which to go on", async () => {
  const { guild, apiKey, aria, client } = await setUp();
  const flaky = client({ apiKey, retries: 1 }, losing(2));

  const error = await flaky.post("/hunters/{id}/adjustments", adjustment(aria.id)).catch((error) => error);
  await flaky.post("/hunters/{id}/adjustments", { ...adjustment(aria.id), idempotencyKey: error.idempotencyKey });

  assert.ok(isOutage(error));
  assert.equal(await guild.purse(aria), 5);
});

test("a POST is retried after an outage only if the server stores its response", async () => {
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  const posts = Object.entries(paths).filter(([, { post }]) => post);
  const wrong = await Promise.all(
    posts.map(async ([path, { post }]) => {
      let attempts = 0;
      const away = new Guildhall({ url: server.url, retries: 1, fetch: async () => (attempts++, Promise.reject()) });
      const call = { path: new Proxy({}, { get: () => 1 }) };
      const routes = [path, path.replace(/\{\w+\}/g, "1")].map((route) => route.replace("/api/v1", ""));
      await Promise.all(routes.map((route) => assert.rejects(away.post(route, call), isOutage)));
      const isStored = JSON.stringify(post.parameters).includes("IdempotencyKey") || path.endsWith("/auth/refresh");
      return attempts === (isStored ? 4 : 2) ? [] : path;
    }),
  );
  assert.deepEqual(wrong.flat(), [], "see UNSTORED in retry.js");
});

test("a retry is not refused for what its own first attempt did", async () => {
  const { aria, client } = await setUp();
  const path = { id: aria.id };
  const { etag } = await client().request("get", "/hunters/{id}", { path });

  await assert.rejects(client(undefined, losing(1)).patch("/hunters/{id}", { path, etag, body: { age: 3 } }), isOutage);
  await client(undefined, losing(1)).delete("/hunters/{id}", { path });
  await assert.rejects(client().delete("/hunters/{id}", { path }), { status: 404 });
});

test("a short Retry-After is waited for, and a long one or an abort ends the call", async () => {
  const { sent, client } = await setUp();
  const limited = (seconds) => {
    let isFirst = true;
    const refusal = Response.json({ code: "rate_limited" }, { status: 429, headers: { "Retry-After": seconds } });
    return client(undefined, async (url, init) => (isFirst ? ((isFirst = false), refusal) : fetch(url, init)));
  };

  await limited("1").get("/guild");
  await assert.rejects(limited("3600").get("/guild"), { code: "rate_limited", retryAfterMs: 3_600_000 });
  assert.equal(sent.length, 3);
  await assert.rejects(limited("10").get("/guild", { signal: AbortSignal.timeout(50) }), { name: "TimeoutError" });
});

test("a file is given longer than other calls, whose error says that time ran out", async () => {
  const { apiKey, client } = await setUp();
  const late = async (url, init) => (await new Promise((resolve) => setTimeout(resolve, 50)), fetch(url, init));
  const hasty = client({ apiKey, timeoutMs: 1, retries: 0 }, late);

  await assert.rejects(hasty.get("/guild"), { status: 0, message: "Guildhall did not answer in time." });
  await hasty.post("/imports/items", { body: new Blob(["name\nRope\n"]) });
  assert.match(await (await hasty.download("get", "/exports/items.csv")).text(), /Rope/);
});

test("requests share one renewal, which survives a lost response", async () => {
  const { guild, aria, sent, client } = await setUp();
  let saved = { ...signInOf(await guild.post(`/hunters/${aria.id}/tokens`)), expiresAt: 0 };
  const first = saved.refresh;
  const player = client({ store: { get: () => saved, set: (signIn) => (saved = signIn) } }, losing(1));
  const me = () => player.get("/hunters/{id}", { path: { id: "me" } });

  await Promise.all([me(), me(), me()]);
  assert.notEqual(saved.refresh, first);
  assert.equal(sent.filter((line) => line === "POST /auth/refresh").length, 2);

  saved.access = "refused";
  assert.equal((await me()).id, aria.id);
  await player.post("/auth/logout");
  await assert.rejects(me(), { status: 401 });
  assert.equal(saved, null);
});

test("a list loads each page when it is needed, and files go both ways", async () => {
  const { sent, client } = await setUp();
  await client().post("/imports/items", { body: new Blob(["name\nA\nB\nC\nD\nE\n"]) });
  const names = [];

  for await (const item of client().list("/items", { query: { limit: 2 } })) names.push(`${item.name}${sent.length}`);

  assert.deepEqual(names, ["A2", "B2", "C3", "D3", "E4"]);
  assert.match(await (await client().download("get", "/exports/items.csv")).text(), /,E,/);
});

test("a stream gives each event once, though its connections break inside a frame", async () => {
  const { guild, client } = await setUp();
  let connections = 0;
  // The second event of the first connection is cut in half, and the second connection is refused.
  async function breaking(url, init) {
    if (++connections === 2) return new Response("Bad gateway", { status: 502 });
    const response = await fetch(url, init);
    if (connections > 2) return response;
    const cutting = new TransformStream({
      transform(text, stream) {
        const cut = text.indexOf('"Two"');
        stream.enqueue(cut < 0 ? text : text.slice(0, cut));
        if (cut >= 0) stream.terminate();
      },
    });
    const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(cutting);
    return new Response(text.pipeThrough(new TextEncoderStream()));
  }
  async function post() {
    for (const title of ["One", "Two", "Three"]) await guild.quest(title, "C");
  }
  const onOpen = () => connections === 1 && post();
  const titles = [];

  for await (const event of client(undefined, breaking).events({ type: "quest.created", onOpen })) {
    if (titles.push(event.data.title) === 3) break;
  }

  assert.deepEqual([titles, connections], [["One", "Two", "Three"], 3]);
});

test("a stream ends on its signal, and throws where going on would skip events", async () => {
  const { client } = await setUp();
  const drain = async (stream) => {
    for await (const event of stream) assert.ok(event.cursor);
  };
  const ending = new AbortController();

  await drain(client().events({ signal: ending.signal, onOpen: () => setTimeout(() => ending.abort(), 10) }));
  await assert.rejects(drain(client().events({ cursor: "unknown" })), ApiError);
  await assert.rejects(drain(client({ apiKey: "wrong" }).events()), { status: 401 });
});
