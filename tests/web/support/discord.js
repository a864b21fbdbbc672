// A Discord on loopback that agrees to everything, and has one server.

import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

export const BOT_TOKEN = "the-token";

const VIEW_CHANNEL = "1024";
const ALL_THAT_THE_BOT_NEEDS = "268520448";

function role(id, name, position) {
  const looks = { color: 0, colors: { primary_color: 0 }, flags: 0, hoist: false, mentionable: false };
  return { id, name, position, permissions: ALL_THAT_THE_BOT_NEEDS, managed: name === "Herald", ...looks };
}

export async function startDiscord() {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const verifyKey = Buffer.from(publicKey.export({ format: "jwk" }).x, "base64url").toString("hex");
  const hidden = [{ id: "500", type: 0, allow: "0", deny: VIEW_CHANNEL }];
  const answers = {
    "/applications/@me": { id: "1", name: "Herald", verify_key: verifyKey },
    "/users/@me/guilds": [{ id: "500", name: "The Marches" }],
    "/guilds/500/channels": [
      { id: "600", type: 0, name: "sessions" },
      { id: "601", type: 0, name: "staff", permission_overwrites: hidden },
    ],
    "/guilds/500/roles": [role("700", "Novice", 1), role("701", "Herald", 2), role("702", "Admin", 3)],
    "/guilds/500/members/1": { roles: ["701"] },
  };
  const server = createServer((request, response) => {
    request.resume();
    response.statusCode = request.headers.authorization === `Bot ${BOT_TOKEN}` ? 200 : 401;
    response.end(JSON.stringify(answers[request.url] ?? (request.method === "GET" ? [] : { id: "9" })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  let lastId = 0;

  /** Uses `/link` or `/login` as the user "aria", and gives the link of the reply. */
  async function linkFrom(guild, name) {
    const body = JSON.stringify({
      id: String(++lastId),
      application_id: "1",
      type: 2,
      token: "t",
      guild_id: "500",
      attachment_size_limit: 1,
      authorizing_integration_owners: {},
      data: { id: "2", name, type: 1 },
      user: { id: "42", username: "aria", discriminator: "0" },
    });
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = sign(null, Buffer.from(timestamp + body), privateKey).toString("hex");
    const headers = { "X-Signature-Ed25519": signature, "X-Signature-Timestamp": timestamp };
    const reply = await fetch(`${guild.url}/discord/${guild.slug}`, { method: "POST", headers, body });
    return guild.url + /<https:\/\/guild\.example(.+)>/.exec((await reply.json()).data.content)[1];
  }

  return { url: `http://127.0.0.1:${server.address().port}`, linkFrom, stop: () => server.close() };
}
