// Few people know their file's encoding, but anyone can tell which spelling of a name is right.

import { isolated } from "../../core/format/text.js";

const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  macintosh: "Western European, Mac",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  Shift_JIS: "Japanese",
  "EUC-JP": "Japanese",
  GBK: "Simplified Chinese",
  Big5: "Traditional Chinese",
  "EUC-KR": "Korean",
  "ISO-8859-2": "Central European",
  "KOI8-R": "Russian",
  "KOI8-U": "Ukrainian",
  IBM866: "Cyrillic, DOS",
};

const BYTES_SAMPLED = 2 ** 16;
const CELLS_SHOWN = 3;
const LONGEST_SAMPLE = 24;
const LINE_FEED = 0x0a;

/**
 * The encodings that can decode the file, each with sample cells. Of those that give the same text,
 * only the first is returned.
 * @param {Uint8Array} bytes
 * @returns {{ charset: string, script: string, spelling: string }[]}
 */
export function likelyEncodings(bytes) {
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(bytes.lastIndexOf(LINE_FEED, first) + 1, first - BYTES_SAMPLED / 2);
  const sample = bytes.subarray(start, start + BYTES_SAMPLED);
  const isWhole = start + BYTES_SAMPLED >= bytes.length;
  const seen = new Set();
  return Object.entries(ENCODINGS).flatMap(([charset, script]) => {
    const text = new TextDecoder(charset).decode(sample, { stream: !isWhole });
    // Nobody types control characters.
    if (/[\u0080-\u009f\ufffd]/.test(text) || (isWhole && seen.has(text))) return [];
    seen.add(text);
    const cells = new Set(
      text
        .split(/[,;\t|"\r\n]/)
        .map(firstNonAsciiWords)
        .filter(Boolean),
    );
    return [{ charset, script, spelling: [...cells].slice(0, CELLS_SHOWN).map(isolated).join(", ") }];
  });
}

/**
 * A byte order mark names the encoding, so no choice can change it.
 * @param {Uint8Array} bytes
 */
export function hasByteOrderMark(bytes) {
  return ["efbb", "fffe", "feff"].includes([...bytes.subarray(0, 2)].map((byte) => byte.toString(16)).join(""));
}

/** @param {string} cell */
function firstNonAsciiWords(cell) {
  const doubt = cell.search(/\P{ASCII}/u);
  const start = Math.max(0, doubt - LONGEST_SAMPLE / 2);
  return doubt < 0 ? "" : [...cell.slice(start)].slice(0, LONGEST_SAMPLE).join("").trim();
}
