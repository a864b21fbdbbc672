// Puts the game's content into a guild, and prints an API key for play.js. Running it again adds only what is new.

import { ApiError, Guildhall } from "guildhall-client";
import { ITEMS, LISTINGS, QUESTS, weekends } from "./content.js";

const { GUILDHALL_URL: url = "http://127.0.0.1:8080", GUILDHALL_PASSWORD: password } = process.env;
const [username] = process.argv.slice(2);
if (!username || !password) {
  console.error("usage: GUILDHALL_PASSWORD=... node setup.js GUILD_MASTER");
  process.exit(2);
}

/** @param {unknown} error */
function unlessThere(error) {
  if (!(error instanceof ApiError && ["external_id_taken", "name_taken"].includes(error.code))) throw error;
}

try {
  const tokens = await new Guildhall({ url }).post("/auth/login", { body: { username, password } });
  const master = new Guildhall({ url, tokens });
  if (!(await master.get("/guild/rulebook")).ranks.some((rank) => rank.key === "bronze")) {
    throw new Error("The game needs a guild with the community preset.");
  }

  for (const body of ITEMS) await master.post("/items", { body }).catch(unlessThere);
  for (const body of [...QUESTS, ...weekends(8)]) await master.post("/quests", { body }).catch(unlessThere);
  for (const body of LISTINGS) await master.post("/shop/items", { body }).catch(unlessThere);

  // To enrol players, to act as them, and to report what they did.
  const made = await master.post("/api-keys", {
    body: { name: "Wolfwood", permissions: ["roster", "act", "rewards"] },
  });
  console.log(made.key);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
