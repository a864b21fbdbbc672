import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const PASSWORD = "a-password-for-tests";
export const OPERATOR_KEY = "an-operator-key-for-the-browser-tests";
export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** Prefers Chromium's headless shell, which needs about half the processor time of the full browser. */
export function chromiumPath() {
  const folders = process.env.PATH.split(delimiter);
  const onPath = ["chromium-headless-shell", "chromium"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH. Install it, or name it in CHROMIUM.");
  return found;
}

/** The real binary, on a free port and a PostgreSQL of its own. It has the demo guild, or else a set-up link. */
export async function startServer({ isEmpty = false, env = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "guildhall-web-"));
  // Under root, PostgreSQL runs as another user, who must be able to enter.
  chmodSync(folder, 0o755);
  const inherited = Object.entries(process.env).filter(([name]) => !/^(DATABASE_URL$|GUILDHALL_(?!PG_BIN))/.test(name));
  const child = spawn(
    process.env.GUILDHALL_BIN ?? join(ROOT, "target/debug/guildhall"),
    ["serve", "--data-dir", join(folder, "data"), "--bind", "127.0.0.1:0", "--webhook-allow", "127.0.0.1"],
    {
      env: {
        ...Object.fromEntries(inherited),
        ...(!isEmpty && { GUILDHALL_DEMO: "true", GUILDHALL_MASTER_PASSWORD: PASSWORD }),
        GUILDHALL_OPERATOR_KEY: OPERATOR_KEY,
        ...env,
      },
    },
  );
  let log = "";
  child.stderr.on("data", (chunk) => (log = (log + chunk).slice(-8000)));
  const exited = once(child, "exit");
  let setupLink;
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      if (line.includes("/#/setup/")) setupLink = line.trim();
      if (line.startsWith("listening on ")) resolve(line.split(" ")[2]);
    });
    exited.then(() => reject(new Error(`The server stopped before it was ready:\n${log}`)), reject);
  });
  async function stop() {
    child.kill("SIGTERM");
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
  return { url, setupLink, socketFolder: join(folder, "data/postgres"), stop };
}

/** The server that global-setup.js started for this run. */
export function sharedServer() {
  const { url, socketFolder } = JSON.parse(process.env.WEB_TEST_SERVER);
  /** For what no request can do, such as making a day pass. */
  function sql(statement) {
    const database = ["--host", socketFolder, "--username", "postgres", "--dbname", "guildhall"];
    execFileSync("psql", [...database, "--no-psqlrc", "--set", "ON_ERROR_STOP=1", "--command", statement]);
  }
  return { url, sql };
}
