import { fetchFile, saveFile } from "../../core/api/download.js";
import { api } from "../../core/api/client.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { buttonRow, panel } from "../../ui/layout.js";
import { openDeletedHunters } from "../people/removal-dialogs.js";

export function backupPanel() {
  return panel("Your guild’s data", [
    h(
      "p",
      "soft",
      "One file with the whole guild and nothing of any other, from which it can play on at another server. ",
      "Keep it private: it holds everyone’s records and your webhooks’ secrets.",
    ),
    buttonRow(
      button("Download a backup", download, { icon: "download" }),
      button("Deleted hunters", openDeletedHunters),
    ),
  ]);
}

async function download() {
  const [{ slug }, file] = await Promise.all([api.get("/guild"), fetchFile("GET", "/guild/backup")]);
  saveFile(`${slug}-${new Date().toJSON().slice(0, "2000-01-01".length)}.backup`, file);
}
