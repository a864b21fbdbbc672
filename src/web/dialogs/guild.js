import { api } from "../api/client.js";
import { formDialog } from "../ui/dialog.js";
import { textField } from "../ui/fields.js";
import { personFields } from "./hunter.js";

export async function editGuild() {
  const guild = await api.get("/guild");
  const name = textField({ name: "name", label: "Guild name", required: true, value: guild.name });
  const masterName = textField({ name: "master.name", label: "Your name", required: true, value: guild.master.name });
  const person = personFields(guild.master, "master.");
  formDialog("Edit guild", {
    content: [name.element, masterName.element, person.element],
    submitLabel: "Save changes",
    async submit() {
      await api.patch("/guild", { body: { name: name.read(), master: { name: masterName.read(), ...person.read() } } });
      return "The guild is saved.";
    },
  });
}
