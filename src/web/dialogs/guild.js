import { api, getTagged } from "../api/client.js";
import { textField } from "../ui/fields.js";
import { editDialog } from "./edit.js";
import { personFields } from "./hunter.js";

export async function editGuild() {
  const reread = () => getTagged("/guild");
  const opened = await reread();
  const guild = opened.value;
  const name = textField({ name: "name", label: "Guild name", required: true, value: guild.name });
  const masterName = textField({ name: "master.name", label: "Your name", required: true, value: guild.master.name });
  const person = personFields(guild.master, "master.");
  editDialog("Edit guild", {
    opened,
    reread,
    read: () => ({ name: name.read(), master: { name: masterName.read(), ...person.read() } }),
    async save(body, etag) {
      await api.patch("/guild", { body, etag });
      return "The guild is saved.";
    },
    content: [name.element, masterName.element, person.element],
  });
}
