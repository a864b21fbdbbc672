/**
 * An officer's action on a screen that players see too. Its code is downloaded when it is first used.
 * @template {string} Name
 * @template {unknown[]} Args
 * @param {() => Promise<Record<NoInfer<Name>, (...args: Args) => unknown>>} load
 * @param {Name} name
 * @returns {(...args: Args) => Promise<unknown>}
 */
export function lazyAction(load, name) {
  return async (...args) => (await load())[name](...args);
}
