"""Who an interaction counts as, and who may hold the bot."""

import gzip
import pathlib

from case import DISCORD_API, Case, Person
from nacl.signing import SigningKey
from server import OPERATOR_KEY, PASSWORD, Client, Server, eventually
from stand_in import StandIn


class Accounts(Case):
    async def with_password(self, username, **fields):
        credentials = {"username": username, "password": PASSWORD}
        hunter = await self.master("POST /hunters", credentials | {"name": username, "power": 1} | fields)
        return hunter, self.visitor.signed_in(await self.visitor("POST /auth/login", credentials | {"guild": self.slug}))

    async def test_a_forged_or_stale_interaction_is_refused(self):
        await Person(self, "sam").actor.slash(self.channel, "join")

        for wrong in [{"key": SigningKey.generate()}, {"age": 600}, {"age": -600}]:
            self.assertEqual((await self.discord.post(self.discord.last_interaction, **wrong))[0], 401)

        self.assertEqual((await self.master("GET /hunters"))["items"], [])

    async def test_nobody_joins_a_closed_guild_or_from_another_server(self):
        await self.configure(open_to_join=False)
        self.assertIn("by invitation", await Person(self, "sam").slash("join"))

        await self.configure(open_to_join=True)
        self.discord_server = self.env.create_guild("Elsewhere")
        self.channel = self.discord_server.create_text_channel("general")
        self.assertIn("own Discord server", await Person(self, "eve").slash("join"))

    async def test_a_login_link_works_once_and_not_late_or_after_a_suspension(self):
        sam = await self.member("Sam")
        code = await sam.code("login")
        await self.visitor("POST /auth/discord", {"code": code})
        await self.visitor("POST /auth/discord", {"code": code}, expect=404)

        code = await sam.code("login")
        self.server.sql("UPDATE discord_codes SET expires_at = now()")
        await self.visitor("POST /auth/discord", {"code": code}, expect=404)

        code = await sam.code("login")
        self.assertNotIn(code, str(await self.discord.post(self.discord.last_interaction)))
        await self.master(f"PATCH {sam.path}", {"suspended": True})
        await self.visitor("POST /auth/discord", {"code": code}, expect=403)

    async def test_a_link_ties_only_the_discord_account_that_its_user_names(self):
        hunter, browser = await self.with_password("samwise")
        sam, eve = Person(self, "sam"), Person(self, "eve")
        await browser("POST /auth/discord-link", {"code": await eve.code("link"), "discord_username": "sam"}, expect=422)
        link = {"code": await sam.code("link"), "discord_username": "@Sam"}
        await self.visitor("POST /auth/discord", {"code": link["code"]}, expect=404)
        minted = self.visitor.signed_in(await self.master(f"POST /hunters/{hunter['id']}/tokens"))
        await minted("POST /auth/discord-link", link, expect=403)

        await browser("POST /auth/discord-link", link)

        self.assertIn("samwise", await sam.slash("profile"))
        self.assertIn("not in the guild", await eve.slash("profile"))
        from_discord = self.visitor.signed_in(await self.visitor("POST /auth/discord", {"code": await sam.code("login")}))
        await browser("DELETE /auth/discord-link")
        self.assertIn("not in the guild", await sam.slash("profile"))
        await from_discord("GET /auth/me", expect=401)

    async def test_a_discord_account_that_an_officer_chose_gains_nothing_by_a_promotion(self):
        _, officer = await self.with_password("olu", permissions=["roster"])
        second_account = Person(self, "olu2")
        fields = {"username": "sam", "name": "Sam", "power": 1, "external_id": f"discord:{second_account.id}"}
        hunter = await officer("POST /hunters", fields)
        self.assertIn("Sam", await second_account.slash("profile"))

        promoted = await self.master(f"PATCH /hunters/{hunter['id']}", {"permissions": ["rewards"]})

        self.assertIsNone(promoted["external_id"])
        self.assertIn("not in the guild", await second_account.slash("profile"))

    async def test_a_new_password_does_not_make_an_officers_choice_of_discord_account_safe(self):
        _, officer = await self.with_password("olu", permissions=["roster", "act"])
        named, linked = Person(self, "olu2"), Person(self, "olu3")
        ada = await officer("POST /hunters", {"username": "ada", "name": "Ada", "power": 1, "external_id": f"discord:{named.id}"})
        credentials = {"username": "bo", "password": PASSWORD}
        bo = await officer("POST /hunters", credentials | {"name": "Bo", "power": 1})
        as_bo = self.visitor.signed_in(await self.visitor("POST /auth/login", credentials | {"guild": self.slug}))
        await as_bo("POST /auth/discord-link", {"code": await linked.code("link"), "discord_username": "olu3"})

        for hunter, account in [(ada, named), (bo, linked)]:
            await self.master(f"PATCH /hunters/{hunter['id']}", {"password": PASSWORD + "2"})
            tokens = await self.visitor("POST /auth/discord", {"code": await account.code("login")})

            promoted = await self.master(f"PATCH /hunters/{hunter['id']}", {"permissions": ["rewards"]})

            self.assertEqual((promoted["external_id"], promoted["has_password"]), (None, True))
            await self.visitor("POST /auth/refresh", {"refresh_token": tokens["refresh_token"]}, expect=401)

    async def test_a_members_own_discord_account_outlasts_an_officers_password_and_a_promotion(self):
        _, officer = await self.with_password("olu", permissions=["roster", "act"])
        sam = await self.member("Sam")
        await officer(f"PATCH {sam.path}", {"password": PASSWORD})

        await self.master(f"PATCH {sam.path}", {"permissions": ["review"]})

        self.assertIn("Nothing waits", await sam.slash("review"))

    async def test_a_new_bot_unlinks_an_officer_whose_discord_account_another_chose(self):
        _, officer = await self.with_password("olu", permissions=["roster"])
        own, other = await self.member("Ada", permissions=["review"]), Person(self, "olu2")
        await self.master("DELETE /guild/discord")
        hunter = await officer("POST /hunters", {"username": "bo", "name": "Bo", "power": 1, "external_id": f"discord:{other.id}"})
        await self.master(f"PATCH /hunters/{hunter['id']}", {"permissions": ["rewards"]})

        await self.master("PUT /guild/discord", {"bot_token": self.discord.token})

        await self.configure(server_id=str(self.discord_server.id))
        self.assertIn("not in the guild", await other.slash("profile"))
        self.assertIn("Ada", await own.slash("profile"))

    async def test_taking_a_discord_account_from_a_hunter_ends_its_sign_ins(self):
        sam = await self.member("Sam")
        browser = self.visitor.signed_in(await self.visitor("POST /auth/discord", {"code": await sam.code("login")}))
        await self.master(f"PATCH {sam.path}", {"name": "Samwise"})
        await browser("GET /auth/me")

        await self.master(f"PATCH {sam.path}", {"external_id": None})

        await browser("GET /auth/me", expect=401)

    async def test_a_link_made_with_a_password_that_an_officer_chose_ends_with_their_office(self):
        olu, officer = await self.with_password("olu", permissions=["roster"])
        credentials = {"username": "sam", "password": PASSWORD}
        await officer("POST /hunters", credentials | {"name": "Sam", "power": 1})
        browser = self.visitor.signed_in(await self.visitor("POST /auth/login", credentials | {"guild": self.slug}))
        second_account = Person(self, "olu2")
        await browser("POST /auth/discord-link", {"code": await second_account.code("link"), "discord_username": "olu2"})
        self.assertIn("Sam", await second_account.slash("profile"))

        await self.master(f"PATCH /hunters/{olu['id']}", {"permissions": []})

        self.assertIn("not in the guild", await second_account.slash("profile"))

    async def test_a_retired_member_takes_no_seat(self):
        sam, session = await self.member("Sam", retired=True), await self.session()
        self.assertIn("retired", await sam.click(await self.message_of(session), "Join"))

    async def test_an_erased_member_leaves_the_sessions_message(self):
        sam, session = await self.member("Samwise"), await self.session()
        await sam.click(await self.message_of(session), "Join")
        await self.master(f"POST /quests/{session['id']}/settle", {})
        await self.message_of(session, saying="Played")

        await self.master(f"DELETE {sam.path}?erase=true")

        await self.until_idle()
        self.assertNotIn("Samwise", str(self.messages_of(session)[0].embeds))
        self.assertIn("not in the guild", await sam.slash("profile"))

    async def test_a_bot_serves_one_guild(self):
        slug, other = await self.new_guild()

        refusal = await other("PUT /guild/discord", {"bot_token": self.discord.token}, expect=409)

        self.assertEqual(refusal["code"], "discord_in_use")
        self.assertEqual((await self.discord.post({"type": 1}, url=f"/discord/{slug}"))[0], 401)
        self.assertEqual(await self.master("POST /guild/discord/check"), {"problems": []})
        await other("PUT /guild/discord", {"bot_token": "not-a-token"}, expect=422)

    async def test_two_guilds_in_one_discord_server_keep_their_members_sessions_and_roles_apart(self):
        async def give_lowest_rank(role):
            rank = (await self.master("GET /guild/rulebook"))["ranks"][0]["key"]
            await self.configure(rank_roles={rank: str(role)})

        west, east = (self.discord_server.create_role(name).id for name in ["West", "East"])
        await give_lowest_rank(west)
        sam, barrow = await self.member("Sam"), await self.session("The barrow")
        await self.fund(sam, 500)
        join_barrow, code = await self.message_of(barrow), await sam.code("login")
        first = self.discord, self.slug, self.master
        self.discord.other_bot = self.discord = StandIn(self.backend, self.server)
        self.discord.application_id += 1
        self.slug, self.master = await self.new_guild()
        await self.master("PUT /guild/discord", {"bot_token": self.discord.token})
        await self.configure(server_id=str(self.discord_server.id), channel_id=str(self.channel.id), open_to_join=True)
        await give_lowest_rank(east)

        self.assertIn("not in the guild", await sam.slash("profile"))
        await sam.slash("join", name="Samwise")
        self.assertIn("Purse: 0 cp", await sam.slash("profile"))
        self.assertEqual((await self.discord.post(self.discord.last_interaction, url=f"/discord/{first[1]}"))[0], 401)
        await sam.code("login")
        browser = self.visitor.signed_in(await self.visitor("POST /auth/discord", {"code": code}))
        self.assertEqual((await browser("GET /hunters/me"))["name"], "Sam")
        tomb = await self.session("The tomb")
        await sam.click(await self.message_of(tomb, saying="The tomb"), "Join")
        await self.message_of(tomb, saying="Samwise")
        self.assertNotIn("has a seat", await sam.click(join_barrow, "Join"))
        await self.message_of(barrow, saying="Nobody yet")
        await eventually(lambda: set(sam.roles()) == {west, east})

        await self.configure(rank_roles={})
        await eventually(lambda: set(sam.roles()) == {west})
        self.assertEqual(self.discord.faults, [])
        await self.master("DELETE /guild/discord")
        self.discord, self.slug, self.master = first
        self.assertEqual(await self.master("POST /guild/discord/check"), {"problems": []})
        self.assertIn("Purse: 5 gp", await sam.slash("profile"))

    async def test_the_token_is_in_no_answer_and_no_backup(self):
        whole = pathlib.Path(self.server.folder, "whole.backup")
        self.server.run("backup", whole)

        for backup in [whole.read_bytes(), await self.master("GET /guild/backup")]:
            self.assertIn(str(self.channel.id).encode(), gzip.decompress(backup))
            self.assertNotIn(self.discord.token.encode(), gzip.decompress(backup))
        self.assertNotIn(self.discord.token, str(await self.master("GET /guild/discord")))

    async def test_a_restored_guild_keeps_its_settings_and_waits_for_the_token(self):
        sam, session = await self.member("Sam"), await self.session()
        await self.message_of(session)
        await self.until_idle()
        backup = pathlib.Path(self.server.folder, "guild.backup")
        backup.write_bytes(await self.master("GET /guild/backup"))
        await Client(self.server, OPERATOR_KEY)(f"DELETE /guilds/{self.slug}")
        self.server.sql("CREATE DATABASE restored")
        self.server.run("restore", backup, database="restored")
        self.discord.server = Server(f"{DISCORD_API}/restored", self.server.database_url("restored"))
        self.addCleanup(self.discord.server.stop)
        visitor = Client(self.discord.server)
        self.master = visitor.signed_in(await visitor("POST /auth/login", {"username": "master", "password": PASSWORD}))
        self.assertIn("Enter the token again", await self.problems())

        await self.master("PUT /guild/discord", {"bot_token": self.discord.token})

        await sam.click(await self.message_of(session), "Join")
        await self.message_of(session, saying="Sam")
        self.assertEqual(len(self.messages_of(session)), 1)

    async def test_a_server_without_a_public_url_says_so_and_calls_nobody(self):
        server = Server(f"{DISCORD_API}/private", self.server.database_url(), public_url=None)
        self.addCleanup(server.stop)
        _, master = await self.new_guild()

        refusal = await Client(server, master.token)("PUT /guild/discord", {"bot_token": "token"}, expect=409)

        self.assertEqual(refusal["code"], "no_public_url")
