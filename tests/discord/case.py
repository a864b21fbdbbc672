"""Each test has a guild of its own, with a bot in a simulated Discord server."""

import asyncio
import atexit
import datetime
import functools
import logging
import re
import secrets
import socket
import time
import unittest

import discord
import simcord
from server import OPERATOR_KEY, PASSWORD, Client, Server, eventually
from simcord.results import ResponseMessage
from stand_in import StandIn

logging.disable(logging.WARNING)
SOCKET = socket.create_server(("127.0.0.1", 0))
DISCORD_API = f"http://127.0.0.1:{SOCKET.getsockname()[1]}"
SIMCORD_EPOCH = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC).timestamp()


@functools.cache
def shared_server():
    server = Server(f"{DISCORD_API}/shared")
    atexit.register(server.stop)
    return server


def in_hours(hours):
    return (datetime.datetime.now(datetime.UTC) + datetime.timedelta(hours=hours)).isoformat(timespec="seconds")


class Person:
    """A member of the Discord server. Each action gives the bot's reply."""

    def __init__(self, case, name):
        self.case = case
        self.actor = case.discord_server.add_member(case.env.create_user(name))
        self.id, self.mention = self.actor.id, self.actor.mention

    async def answered(self, action):
        self.result = await action
        await self.case.discord.deliver()
        if self.result.modal:
            return None
        assert self.result.ephemeral
        self.reply = await eventually(lambda: self.result.response)
        return self.reply.content

    async def slash(self, command, /, **options):
        return await self.answered(self.actor.slash(self.case.channel, command, **options))

    async def click(self, message, label):
        return await self.answered(self.actor.click(message, label=label))

    async def select(self, value, custom_id=None):
        return await self.answered(self.actor.select(self.reply, [str(value)], custom_id=custom_id))

    async def suggestions(self, command, option, typed=""):
        await self.actor.autocomplete(self.case.channel, command, option, typed)
        return {it["name"]: it["value"] for it in (await self.case.discord.deliver())["data"]["choices"]}

    async def code(self, command):
        return re.search(rf"#/{command}/(\S+)>", await self.slash(command))[1]

    def roles(self):
        return self.case.backend.get_guild(self.case.discord_server.id).members[self.id].role_ids

    def direct_messages(self):
        channel = self.case.backend.dm_channels.get(self.id)
        return [message.content for message in self.case.backend.messages.get(channel, {}).values()]


class Case(unittest.IsolatedAsyncioTestCase):
    preset = "tabletop"

    def start_server(self):
        return shared_server()

    async def start_simulator(self):
        """In a task of its own, since it must be left in the context in which it was entered."""
        started, is_done = asyncio.Future(), asyncio.Event()

        async def run():
            async with simcord.run(discord.Client(intents=discord.Intents.default())) as env:
                started.set_result(env)
                await is_done.wait()

        self.addAsyncCleanup(asyncio.wait_for, asyncio.create_task(run()), 30)
        self.addCleanup(is_done.set)
        return await started

    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)
        self.server = self.start_server()
        self.env = await self.start_simulator()
        self.backend = self.env.backend
        self.backend.advance_clock(max(0, time.time() - SIMCORD_EPOCH))
        self.backend.application_id += secrets.randbelow(2**40)
        self.discord_server = self.env.create_guild("The Marches")
        self.channel = self.discord_server.create_text_channel("sessions")
        self.discord = StandIn(self.backend, self.server)
        self.addAsyncCleanup((await self.discord.listen(SOCKET)).cleanup)
        self.visitor = Client(self.server)
        self.slug, self.master = await self.new_guild()
        await self.master("PUT /guild/discord", {"bot_token": self.discord.token})
        await self.configure(server_id=str(self.discord_server.id), channel_id=str(self.channel.id), open_to_join=True)

    async def asyncTearDown(self):
        self.discord.intercept = None
        await self.master("DELETE /guild/discord")
        self.assertEqual(self.discord.faults, [])
        self.assertNotIn(self.discord.token, self.server.log())
        self.assertNotIn("ERROR", self.server.log())

    async def new_guild(self):
        slug, master = f"g{secrets.token_hex(6)}", {"username": "master", "password": PASSWORD}
        guild = {"slug": slug, "name": "The Marches", "preset": self.preset, "master": master}
        await Client(self.server, OPERATOR_KEY)("POST /guilds", guild)
        return slug, self.visitor.signed_in(await self.visitor("POST /auth/login", master | {"guild": slug}))

    async def configure(self, **settings):
        return await self.master("PATCH /guild/discord", settings)

    async def member(self, name, **changes):
        person = Person(self, name.lower())
        self.assertIn("Welcome", await person.slash("join", name=name))
        [hunter] = (await self.master(f"GET /hunters?external_id=discord:{person.id}"))["items"]
        person.hunter, person.path = hunter["id"], f"/hunters/{hunter['id']}"
        if changes:
            await self.master(f"PATCH {person.path}", changes)
        return person

    async def purse(self, person):
        return (await self.master(f"GET {person.path}"))["money_coppers"]

    async def fund(self, person, coppers):
        await self.master(f"POST {person.path}/adjustments", {"amount_coppers": coppers, "reason": "A start"})

    async def quest(self, title, **fields):
        rank = (await self.master("GET /guild/rulebook"))["ranks"][0]["key"]
        objective = {"type": "custom", "name": title, "rank": rank}
        return await self.master("POST /quests", {"title": title, "objective": objective} | fields)

    async def session(self, title="The barrow", **fields):
        return await self.quest(title, **{"seats": 1, "starts_at": in_hours(100)} | fields)

    async def begin(self, session):
        await self.master(f"PATCH /quests/{session['id']}", {"starts_at": in_hours(-1)})

    def posts(self, channel=None):
        return [it for it in self.backend.messages.get((channel or self.channel).id, {}).values() if not it.is_ephemeral]

    def messages_of(self, session, channel=None):
        footer = f"Session {session['id']}"
        return [it for it in self.posts(channel) if it.embeds and it.embeds[0]["footer"]["text"] == footer]

    async def message_of(self, session, saying=""):
        [message] = await eventually(lambda: [it for it in self.messages_of(session) if saying in str(it.embeds)])
        return ResponseMessage(self.env, message)

    async def mention_of(self, person, saying):
        found = await eventually(lambda: [it for it in self.posts() if person.id in it.ping_user_ids and saying in it.content])
        return found[0]

    async def has_command(self, person, name):
        await eventually(lambda: name in person.actor.available_commands(self.channel))

    async def problems(self):
        return " ".join((await self.master("GET /guild/discord"))["problems"])

    async def until_idle(self):
        sql = f"""SELECT NOT has_work AND NOT EXISTS (SELECT FROM events WHERE guild_id = guilds.id AND position > read_through)
            FROM discord_bots JOIN guilds ON id = guild_id WHERE slug = '{self.slug}'"""
        await eventually(lambda: self.server.sql(sql) == "t")
