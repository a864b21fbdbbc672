import { randomUUID } from "node:crypto";
import { OPERATOR_KEY, PASSWORD } from "./server.js";

export const GOLD = 10_000;

const MONSTER_POWER = { C: 40, B: 100, A: 250, S: 400 };

/** A guild as its Guild Master sees it through the API: for setting up a test and checking what the app did. */
export class Guild {
  constructor(url, slug) {
    Object.assign(this, { url, slug, link: `${url}/?guild=${slug}` });
  }

  static async create(url) {
    const guild = new Guild(url, randomUUID());
    guild.token = OPERATOR_KEY;
    await guild.post("/guilds", {
      slug: guild.slug,
      name: "The Test Guild",
      master: { username: "guildmaster", password: PASSWORD },
    });
    return Guild.open(url, guild.slug);
  }

  static async open(url, slug) {
    const guild = new Guild(url, slug);
    guild.token = (
      await guild.post("/auth/login", { username: "guildmaster", password: PASSWORD, guild: slug })
    ).access_token;
    return guild;
  }

  async call(method, path, body, hunter) {
    const headers = {
      "Content-Type": "application/json",
      ...(this.token && { Authorization: `Bearer ${this.token}` }),
      ...(hunter && { "Act-As-Hunter": hunter.id }),
    };
    const response = await fetch(`${this.url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
    return response.status === 204 ? null : response.json();
  }

  get(path) {
    return this.call("GET", path);
  }

  post(path, body = {}, hunter) {
    return this.call("POST", path, body, hunter);
  }

  async list(path) {
    return (await this.get(path)).items;
  }

  async adopt(preset) {
    const { rulebook } = (await this.list("/rulebooks")).find(({ key }) => key === preset);
    return this.call("PUT", "/guild/rulebook", rulebook);
  }

  async changeRulebook(changes) {
    return this.call("PUT", "/guild/rulebook", { ...(await this.get("/guild/rulebook")), ...changes });
  }

  hunter(name, power, extra) {
    return this.post("/hunters", { username: name.toLowerCase(), name, power, password: PASSWORD, ...extra });
  }

  quest(title, rank, extra) {
    return this.post("/quests", {
      title,
      objective: { type: "subjugation", name: "Troll", power: MONSTER_POWER[rank] },
      ...extra,
    });
  }

  session(title, seats, extra) {
    return this.quest(title, "C", { seats, ...extra });
  }

  signUp(quest, hunter) {
    return this.post(`/quests/${quest.id}/sign-ups`, {}, hunter);
  }

  party(name, members) {
    return this.post("/parties", { name, member_ids: members.map((member) => member.id) });
  }

  take(quest, hunter, mode = "solo") {
    return this.post(`/quests/${quest.id}/take`, { mode }, hunter);
  }

  submit(quest, hunter, result) {
    return this.post(`/quests/${quest.id}/submit`, { result }, hunter);
  }

  async completeQuest(quest, hunter, mode) {
    await this.take(quest, hunter, mode);
    return this.submit(quest, hunter);
  }

  /** A small quest that the hunter has taken and submitted for review. */
  async submittedQuest(title, hunter, extra, result = "Done.") {
    const quest = await this.quest(title, "C", { needs_review: true, ...extra });
    await this.take(quest, hunter);
    await this.submit(quest, hunter, result);
    return quest;
  }

  stock(name, coppers) {
    return this.post("/shop/items", { ware: { kind: "gear", slot: "head", name, defense: 1 }, price_coppers: coppers });
  }

  give(hunter, coppers, reason = "A gift") {
    return this.post(`/hunters/${hunter.id}/adjustments`, { amount_coppers: coppers, reason });
  }

  async purse(hunter) {
    return (await this.get(`/hunters/${hunter.id}`)).money_coppers;
  }
}
