import { expect, test } from "../support/fixtures.js";

test("patching an element carries over every event handler, and drops those that are gone", async ({
  newBrowser,
  server,
}) => {
  const page = await newBrowser();
  await page.goto(server.url);
  const handled = await page.evaluate(async () => {
    const [{ h }, { patchChildren }] = await Promise.all([import("/app/ui/dom.js"), import("/app/ui/patch.js")]);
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
