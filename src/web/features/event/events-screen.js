import { api } from "../../core/api/client.js";
import { isMaster } from "../../core/auth/current-user.js";
import { h } from "../../ui/dom.js";
import { filterBar, noMatches } from "../../ui/filters.js";
import { backLink, pageHead } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { hunterFilter } from "../people/hunter-filter.js";
import { eventList, noEvents } from "./event-list.js";

export function eventsScreen() {
  const hunter = hunterFilter("Whose events?");
  const events = paged({
    load: (cursor) =>
      api.get("/events", { query: { hunter_id: hunter.read() || undefined, order: "desc", cursor, limit: 20 } }),
    empty: () => (hunter.read() ? noMatches() : noEvents()),
    render: (items) => eventList(items),
  });
  return [
    backLink(isMaster() ? "#/" : "#/office", "Overview"),
    pageHead("The chronicle", "All that has happened, the latest first."),
    h("div", "panel", filterBar({ hunter }, events.reload), events.element),
  ];
}
