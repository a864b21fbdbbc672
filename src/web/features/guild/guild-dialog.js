import { api, getTagged } from "../../core/api/client.js";
import { isMaster } from "../../core/auth/current-user.js";
import { editDialog } from "../../ui/form/edit-dialog.js";
import { checkField, textField } from "../../ui/form/fields.js";
import { personFields } from "../people/hunter-dialogs.js";

export async function editGuild() {
  const reread = () => getTagged("/guild");
  const opened = await reread();
  const guild = opened.value;
  const name = textField({ name: "name", label: "Guild name", required: true, value: guild.name });
  const masterName = textField({
    name: "master.name",
    label: isMaster() ? "Your name" : "Guild Master’s name",
    required: true,
    value: guild.master.name,
  });
  const person = personFields(guild.master, "master.");
  const publicBoard = checkField({
    name: "public_board",
    label: "Show the quest board to visitors",
    value: guild.public_board,
    hint: "Anyone with the guild’s link can read the open quests, but sees no members.",
  });
  editDialog("Edit guild", {
    opened,
    reread,
    read: () => ({
      name: name.read(),
      master: { name: masterName.read(), ...person.read() },
      public_board: publicBoard.read(),
    }),
    async save(body, etag) {
      await api.patch("/guild", { body, etag });
      return "The guild is saved.";
    },
    content: [name.element, masterName.element, person.element, publicBoard.element],
  });
}
