import { api } from "../../core/api/client.js";
import { isMaster } from "../../core/auth/current-user.js";
import { h } from "../../ui/dom.js";
import { backLink, pageHead } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { eventList, noEvents } from "./event-list.js";

export function eventsScreen() {
  const events = paged({
    load: (cursor) => api.get("/events", { query: { order: "desc", cursor, limit: 20 } }),
    empty: noEvents,
    render: (items) => eventList(items),
  });
  return [
    backLink(isMaster() ? "#/" : "#/office", "Overview"),
    pageHead("The chronicle", "All that has happened, the latest first."),
    h("div", "panel", events.element),
  ];
}
