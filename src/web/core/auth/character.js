// Which of a player's characters this tab plays. The choice is remembered, but another tab's does not change it.

/** @type {number | null} */
let character = null;
/** @type {number | null} */
let signedIn = null;

/** @type {(id: number) => void} */
let switchTo = () => {};

const keyOf = (/** @type {number} */ player) => `guildhall.character.${player}`;

/** Null if the user is not playing a character. */
export function playedCharacter() {
  return character;
}

/** The hunter who signed in, whichever character they play. Null for the Guild Master. */
export function signedInPlayer() {
  return signedIn;
}

/** @param {number | null} player Null for the Guild Master. */
export function restoreCharacter(player) {
  signedIn = player;
  const key = player && keyOf(player);
  character = (key && Number(sessionStorage.getItem(key) ?? localStorage.getItem(key))) || null;
  if (key) sessionStorage.setItem(key, String(character ?? 0));
}

/**
 * Takes effect at the next `restoreCharacter`.
 * @param {number} player
 * @param {number} id One of their characters, or the player.
 */
export function chooseCharacter(player, id) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(keyOf(player), String(id === player ? 0 : id));
}

/** @param {(id: number) => void} handler Chooses the character, and starts the app again as them. */
export function onCharacterSwitch(handler) {
  switchTo = handler;
}

/** @param {number} id One of the player's characters, or the player. */
export function playCharacter(id) {
  switchTo(id);
}
