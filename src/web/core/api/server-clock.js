// The server's clock. Deadlines are set by it, and a device's own may be hours out.

// A Date header is cut to the second, so a smaller difference says nothing about the device.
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
