import { join } from "node:path";
import { expect, test } from "../support/fixtures.js";
import { ROOT } from "../support/server.js";

test("patching an element carries over every event handler, and drops those that are gone", async ({
  newBrowser,
  server,
}) => {
  const page = await newBrowser();
  // The server has only the joined scripts.
  await page.route("**/source/**", (route) =>
    route.fulfill({ path: join(ROOT, "src/web", route.request().url().split("/source/")[1]) }),
  );
  await page.goto(server.url);
  const handled = await page.evaluate(async () => {
    const [{ h }, { patchChildren }] = await Promise.all([import("/source/ui/dom.js"), import("/source/ui/patch.js")]);
    const calls = [];
    const render = (version, types) =>
      h(
        "div",
        {},
        h("input", Object.fromEntries(types.map((type) => [`on${type}`, () => calls.push(`${version} ${type}`)]))),
      );
    const live = render("old", ["click", "input", "blur"]);
    const input = live.firstChild;
    patchChildren(live, render("new", ["click", "input", "keydown"]));
    for (const type of ["click", "input", "keydown", "blur"]) input.dispatchEvent(new Event(type));
    return calls;
  });
  expect(handled).toEqual(["new click", "new input", "new keydown"]);
});
