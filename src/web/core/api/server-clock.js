// The server's clock. Deadlines use it, because a device's own clock may be hours off.

// A Date header has one-second precision, so smaller differences are ignored.
const TOLERANCE_MS = 2000;

let offset = 0;

/** @param {Response} response */
export function syncClock(response) {
  const difference = Date.parse(response.headers.get("Date") ?? "") + 500 - Date.now();
  if (Math.abs(difference - offset) > TOLERANCE_MS) offset = difference;
}

export function serverNow() {
  return Date.now() + offset;
}
