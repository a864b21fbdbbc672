// Updates the DOM to match a fresh rendering, reusing elements so that focus and selection are kept.

import { BLOCKING_ATTRIBUTES } from "./blocking.js";

// Every `on…` property that the browser has. Listeners added with addEventListener cannot be copied.
const HANDLERS = [HTMLElement, Element].flatMap(({ prototype }) =>
  Object.keys(prototype).filter((name) => name.startsWith("on")),
);

/**
 * Children with a `data-key` are matched by it, and the others by position.
 * @param {Element} live
 * @param {Element} fresh
 */
export function patchChildren(live, fresh) {
  const wanted = [...fresh.childNodes];
  const spare = [...live.childNodes];
  const matches = wanted.map((node) => {
    const index = spare.findIndex((old) => old.nodeName === node.nodeName && keyOf(old) === keyOf(node));
    return index < 0 ? undefined : spare.splice(index, 1)[0];
  });
  for (const node of spare) node.remove();
  wanted.forEach((node, index) => {
    const match = matches[index];
    if (match) patch(match, node);
    const occupant = live.childNodes[index] ?? null;
    if (occupant !== (match ?? node)) live.insertBefore(match ?? node, occupant);
  });
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("data-key") : null;
}

/**
 * @param {Node} live
 * @param {Node} fresh
 */
function patch(live, fresh) {
  if (isStyled(live) && isStyled(fresh)) {
    patchAttributes(live, fresh);
    for (const name of HANDLERS) {
      const handler = Reflect.get(fresh, name);
      if (handler !== Reflect.get(live, name)) Reflect.set(live, name, handler);
    }
    patchChildren(live, fresh);
  } else if (live.nodeValue !== fresh.nodeValue) {
    live.nodeValue = fresh.nodeValue;
  }
}

/** @param {Node} node */
function isStyled(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}

/**
 * @param {HTMLElement | SVGElement} live
 * @param {HTMLElement | SVGElement} fresh
 */
function patchAttributes(live, fresh) {
  for (const name of live.getAttributeNames()) {
    if (!BLOCKING_ATTRIBUTES.includes(name) && !fresh.hasAttribute(name)) live.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (live.getAttribute(name) === value) continue;
    if (name === "style") live.style.cssText = value;
    else live.setAttribute(name, value);
  }
}
