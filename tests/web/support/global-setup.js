import { startServer } from "./server.js";

/** Starts one server for all workers. Tests do not disturb each other, because each makes its own guild. */
export default async function globalSetup() {
  const { stop, ...address } = await startServer();
  process.env.WEB_TEST_SERVER = JSON.stringify(address);
  return stop;
}
