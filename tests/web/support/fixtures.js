import { expect, test as base } from "@playwright/test";
import { openAndSignIn } from "./actions.js";
import { Guild } from "./guild.js";
import { sharedServer } from "./server.js";

export { expect };

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: ({}, use) => use(sharedServer()),

  guild: async ({ server }, use) => use(await Guild.create(server.url)),

  /** Opens a browser of its own. Any script error, policy violation or request to another host fails the test. */
  async newBrowser({ browser, server }, use) {
    const contexts = [];
    const faults = [];
    await use(async (options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on(
        "console",
        (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
      );
      context.on("request", (request) => new URL(request.url()).origin !== server.url && faults.push(request.url()));
      return context.newPage();
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },

  signedIn: ({ newBrowser, guild }, use) =>
    use(async (username, options) => {
      const page = await newBrowser(options);
      await openAndSignIn(page, guild, username);
      return page;
    }),
});
