"""Replays, stale buttons, a slow database, killed servers, and a Discord that refuses or is down."""

import asyncio
import time

from aiohttp import web
from case import DISCORD_API, Case, shared_server
from server import PSQL, Server, eventually


def is_a_post(request):
    return request.method == "POST" and request.path.endswith("/messages")


class Faults(Case):
    async def test_a_replayed_interaction_acts_once(self):
        ada, bo = await self.member("Ada"), await self.member("Bo")
        await self.fund(ada, 1000)
        await ada.actor.slash(self.channel, "pay", to=bo.mention, amount="1 gp")

        replies = await asyncio.gather(*(self.discord.post(self.discord.last_interaction) for _ in range(6)))

        self.assertEqual({status for status, _ in replies}, {200})
        self.assertEqual([await self.purse(ada), await self.purse(bo)], [900, 100])

    async def test_a_button_of_a_session_that_has_changed_or_gone_does_nothing(self):
        sam, session = await self.member("Sam"), await self.session()
        await sam.actor.click(await self.message_of(session), label="Join")
        press = self.discord.last_interaction

        async def reply_to(custom_id):
            again = press | {"id": str(self.backend.snowflake()), "data": press["data"] | {"custom_id": custom_id}}
            return (await self.discord.post(again))[1]["data"]["content"]

        for custom_id in [f"join:{session['id']}:1", "join:x", "approve", "older:1:2"]:
            self.assertIn("out of date", await reply_to(custom_id))
        await self.master(f"POST /quests/{session['id']}/cancel", {"reason": "Snow"})
        self.assertNotIn("has a seat", await reply_to(press["data"]["custom_id"]))
        self.assertEqual((await self.master(f"GET /quests/{session['id']}/sign-ups"))["items"], [])
        await self.master(f"DELETE /quests/{session['id']}")
        self.assertNotIn("has a seat", await reply_to(press["data"]["custom_id"]))

    async def test_a_message_that_was_deleted_or_whose_channel_changed_is_posted_again(self):
        session = await self.session()
        deleted = await self.message_of(session)
        await self.until_idle()
        self.backend.delete_message(self.channel.id, deleted.id)
        await self.master(f"PATCH /quests/{session['id']}", {"title": "The tomb"})
        await self.message_of(session, saying="The tomb")

        other = self.discord_server.create_text_channel("games")
        await self.configure(channel_id=str(other.id))

        await self.until_idle()
        self.assertEqual([len(self.messages_of(session, it)) for it in [self.channel, other]], [0, 1])

    async def test_a_slow_database_gets_a_deferred_reply(self):
        sam = await self.member("Sam")
        lock = "BEGIN; LOCK users; SELECT pg_sleep(4); COMMIT"
        holder = await asyncio.create_subprocess_exec(PSQL, self.server.database_url(), "-qc", lock, "-o", "/dev/null")
        await eventually(lambda: self.server.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
        result, began = await sam.actor.slash(self.channel, "profile"), time.monotonic()

        answer = await self.discord.deliver()

        self.assertLess(time.monotonic() - began, 3)
        self.assertEqual(answer, {"type": 5, "data": {"flags": 64}})
        await eventually(lambda: result.response and "Sam" in result.response.content)
        await holder.wait()

    async def test_a_discord_that_is_down_delays_nothing_else(self):
        sam, is_back = await self.member("Sam"), asyncio.Event()

        async def hang(request, usual):
            await is_back.wait()
            return web.Response(status=502)

        self.discord.intercept, calls = hang, len(self.discord.calls)
        sessions = [await self.session()]
        await eventually(lambda: len(self.discord.calls) > calls)
        began = time.monotonic()
        sessions += [await self.session(f"Session {number}") for number in range(5)]
        self.assertIn("Sam", await sam.slash("profile"))
        await self.configure(open_to_join=False)
        self.assertLess(time.monotonic() - began, 5)

        self.discord.intercept = None
        is_back.set()
        await self.until_idle()
        self.assertEqual([len(self.messages_of(session)) for session in sessions], [1] * 6)

    async def test_a_rate_limit_is_waited_out(self):
        times = []

        async def limit(request, usual):
            times.append(time.monotonic())
            if len(times) > 1:
                return await usual()
            return web.json_response({"message": "Slow down", "retry_after": 1.5}, status=429, headers={"Retry-After": "2"})

        await self.until_idle()
        self.discord.intercept = limit

        await self.message_of(await self.session())

        self.assertGreaterEqual(times[1] - times[0], 1.5)

    async def test_a_refused_token_stops_every_call_until_a_new_one_is_entered(self):
        await self.until_idle()
        self.discord.is_token_valid, self.discord.calls = False, []
        sessions = [await self.session(), await self.session()]
        self.assertIn("refused the bot's token", await eventually(self.problems))
        sessions.append(await self.session())
        await self.master("POST /guild/discord/check")
        await asyncio.sleep(1)
        self.assertEqual(len(self.discord.calls), 1)

        self.discord.is_token_valid, self.discord.token = True, "a-new-token"
        await self.master("PUT /guild/discord", {"bot_token": self.discord.token})

        await self.until_idle()
        self.assertEqual([len(self.messages_of(session)) for session in sessions], [1] * 3)

    async def test_a_refused_channel_is_left_alone_until_a_check(self):
        async def refuse(request, usual):
            return web.json_response({"message": "Missing Permissions", "code": 50013}, status=403)

        await self.until_idle()
        self.discord.intercept, self.discord.calls = refuse, []
        sessions = [await self.session(), await self.session()]
        self.assertIn("Missing Permissions", await eventually(self.problems))
        await self.until_idle()
        self.assertEqual(len(self.discord.calls), 1)

        self.discord.intercept = None
        await self.master("POST /guild/discord/check")

        for session in sessions:
            await self.message_of(session)
        self.assertEqual(await self.problems(), "")


class TwoServers(Case):
    def start_server(self):
        shared_server().sql("CREATE DATABASE pair")
        self.servers = {}
        for name in ["first", "second"]:
            self.servers[name] = Server(f"{DISCORD_API}/{name}", shared_server().database_url("pair"))
            self.addCleanup(self.servers[name].stop)
        return self.servers["first"]

    async def test_a_kill_between_posting_and_recording_leaves_one_message_per_session(self):
        sessions = await asyncio.gather(*(self.session(f"Session {number}") for number in range(4)))
        for session in sessions:
            await self.message_of(session)

        async def kill_the_poster(request, usual):
            answer = await usual()
            if is_a_post(request) and len(self.servers) == 2:
                self.servers.pop(request.match_info["caller"]).process.kill()
                [self.master.server] = self.servers.values()
            return answer

        self.discord.intercept = kill_the_poster
        sessions.append(await self.session("The last"))
        await eventually(lambda: len(self.servers) == 1)
        await self.master(f"PATCH /quests/{sessions[-1]['id']}", {"title": "Renamed"})

        await eventually(lambda: "Renamed" in str(self.messages_of(sessions[-1])), seconds=60)
        self.assertEqual([len(self.messages_of(session)) for session in sessions], [1] * 5)
