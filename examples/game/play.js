// Plays the game in a terminal.

import { createInterface } from "node:readline";
import { Guildhall } from "guildhall-client";
import { enter, HELP } from "./game.js";

const { GUILDHALL_URL: url = "http://127.0.0.1:8080", GUILDHALL_KEY: apiKey } = process.env;
const [name] = process.argv.slice(2);
if (!name || !apiKey) {
  console.error("usage: GUILDHALL_KEY=... node play.js NAME, with the key that setup.js prints");
  process.exit(2);
}

const answer = await enter(new Guildhall({ url, apiKey }), name).catch((error) => {
  console.error(error.message);
  process.exit(1);
});

console.log(`Welcome to Wolfwood, ${name}. ${HELP}`);
process.stdout.write("> ");
for await (const line of createInterface(process.stdin)) {
  process.stdout.write(`${(await answer(line)).join("\n")}\n> `);
}
