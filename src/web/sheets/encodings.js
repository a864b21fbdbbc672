// Few people know their file's encoding, but anyone can tell which spelling of a name is right.

import { isolated } from "../game/words.js";

const ENCODINGS = {
  "UTF-8": "Unicode",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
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
  macintosh: "Western European, old Mac",
  "ISO-8859-2": "Central European",
  "KOI8-R": "Russian",
  "KOI8-U": "Ukrainian",
  IBM866: "Cyrillic, DOS",
};

const LONGEST_LINE = 4096;
const LONGEST_SAMPLE = 24;
const LINE_FEED = 0x0a;

/**
 * Each encoding, with how it reads the first cell that depends on it.
 * @param {Uint8Array} bytes
 * @returns {[label: string, text: string][]}
 */
export function encodingOptions(bytes) {
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(bytes.lastIndexOf(LINE_FEED, first) + 1, first - LONGEST_LINE / 2);
  const line = first < 0 ? new Uint8Array() : bytes.subarray(start, start + LONGEST_LINE);
  return Object.entries(ENCODINGS).map(([label, script]) => {
    const cells = new TextDecoder(label).decode(line).split(/[,;\t|"\r\n]/);
    const sample = cells.map(firstDoubtfulWords).find(Boolean);
    return [label, `${sample ? `${isolated(sample)} · ` : ""}${script} (${label})`];
  });
}

/** @param {string} cell */
function firstDoubtfulWords(cell) {
  const doubt = cell.search(/\P{ASCII}/u);
  const start = Math.max(0, doubt - LONGEST_SAMPLE / 2);
  return doubt < 0 ? "" : [...cell.slice(start)].slice(0, LONGEST_SAMPLE).join("").trim();
}
