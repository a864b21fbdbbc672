/**
 * An error message for a Discord URL that the server would accept but that could never work.
 * @param {"discord" | "json"} format
 * @param {string} url
 */
export function discordMistake(format, url) {
  const [isDiscord, path = ""] = /^https:\/\/(?:\w+\.)?discord(?:app)?\.(?:com|gg)(\/.*)?$/i.exec(url) ?? [];
  if (!isDiscord) return null;
  if (!/^\/api\/(v\d+\/)?webhooks\/\d+\/./.test(path)) {
    return "This is a link to Discord, but not a webhook’s URL. Use Discord’s button Copy Webhook URL.";
  }
  return format === "json" ? "Discord cannot read JSON events. Send to a Discord channel instead." : null;
}
