"""What a campaign's organiser does in Discord."""

from case import Case, Person


class Organising(Case):
    async def game_master(self):
        return await self.member("Gail", permissions=["quests", "review", "rewards"])

    async def test_a_month_is_posted_moved_cancelled_settled_and_corrected(self):
        gail, sam, jo = await self.game_master(), await self.member("Sam"), await self.member("Jo")
        pip = await self.master("POST /hunters", {"username": "pip", "name": "Pip", "power": 1})
        terms = {"seats": 2, "starts": "2099-01-02 19:30", "reward": "60 gp", "renown": 100, "length": "3 hours"}
        await gail.slash("post", title="The barrow", weeks=4, **terms)
        first, second, third, fourth = weeks = (await self.master("GET /quests?sign_up=true"))["items"]
        self.assertEqual([it["starts_at"][:16] for it in weeks], [f"2099-01-{day:02}T19:30" for day in [2, 9, 16, 23]])
        self.assertEqual((fourth["duration_seconds"], fourth["renown"]), (10800, 100))
        for person, session in [(sam, first), (jo, first), (sam, second), (jo, third)]:
            await person.click(await self.message_of(session), "Join")

        _, to_move, to_cancel, _ = await gail.suggestions("move", "session")
        self.assertIn("permission", await sam.slash("move", session=f"id:{second['id']}", starts="2099-01-10 18:00"))
        self.assertIn("permission", await sam.slash("cancel", session=f"id:{third['id']}", reason="No"))
        await gail.slash("move", session=to_move, starts="2099-01-10 18:00")
        await gail.slash("cancel", session=to_cancel, reason="Snow")
        await self.mention_of(sam, "was moved")
        await self.mention_of(jo, "cancelled")
        await self.message_of(third, saying="Snow")

        await self.begin(first)
        played, *_ = (await gail.suggestions("settle", "quest")).values()
        await gail.slash("settle", quest=played)
        self.assertIn("correct to change it", await gail.slash("settle", quest=played))
        self.assertIn("permission", await sam.slash("correct", session=played, attended=sam.mention))
        await gail.slash("correct", session="The barrow", attended=f"{sam.mention} pip", reward="80 gp")

        self.assertEqual([await self.purse(sam), await self.purse(jo)], [4000, 0])
        self.assertEqual((await self.master(f"GET /hunters/{pip['id']}"))["money_coppers"], 4000)
        self.assertNotIn("Jo", await sam.slash("top", period="month"))

    async def test_the_label_of_a_settled_session_does_not_mean_another_of_its_title(self):
        gail, sam = await self.game_master(), await self.member("Sam")
        first, second = await self.session(), await self.session(starts_at=None)
        await self.begin(first)
        label, _ = await gail.suggestions("settle", "quest")
        self.assertIn("is complete", await gail.slash("settle", quest=label, attended=sam.mention))

        self.assertIn("matches nothing", await gail.slash("settle", quest=label, attended=sam.mention))

        self.assertEqual((await self.master(f"GET /quests/{second['id']}"))["state"], "available")

    async def test_a_post_with_a_mistake_posts_nothing(self):
        gail = await self.game_master()
        for options, cause in [
            ({"starts": "2020-01-02 19:30"}, "in the past"),
            ({"weeks": 2}, "date"),
            ({"length": "3"}, "such as 3 hours"),
        ]:
            self.assertIn(cause, await gail.slash("post", title="The barrow", seats=2, **options))
        self.assertIn("length is only for a session", await gail.slash("post", title="The barrow", length="3 hours"))
        self.assertEqual((await self.master("GET /quests"))["items"], [])

    async def test_fair_seating_mentions_the_seated_with_the_date(self):
        gail, sam = await self.game_master(), await self.member("Sam")
        await gail.slash("post", title="The barrow", seats=1, starts="2099-01-02 19:30", seating="longest_wait")
        [session] = (await self.master("GET /quests"))["items"]
        self.assertIn("has asked for a seat", await sam.click(await self.message_of(session), "Join"))

        await self.master(f"POST /quests/{session['id']}/seat", {})

        self.assertIn("<t:", (await self.mention_of(sam, "You have a seat")).content)

    async def test_a_character_is_sent_back_and_then_approved_as_it_was_shown(self):
        gail, sam = await self.game_master(), await self.member("Sam")
        browser = self.visitor.signed_in(await self.visitor("POST /auth/discord", {"code": await sam.code("login")}))
        await gail.slash("character", new="Her own")
        await sam.slash("character", new="Mira")
        self.assertEqual(await gail.slash("review"), "Waiting for review: 1")
        outdated = gail.reply
        await gail.click(outdated, "Reject")
        reply = await gail.answered(gail.actor.submit_modal(gail.result, {"note": "Which class?"}))
        self.assertEqual(reply, "**Mira** is sent back.\nNothing waits for your review.")
        [mira] = (await browser("GET /hunters/me/characters"))["items"]
        await browser(f"PATCH /hunters/{mira['id']}", {"profile": {"class": "Bard"}})

        self.assertIn("changed since", await gail.click(outdated, "Approve"))
        await gail.slash("review")
        self.assertEqual([(it.name, it.value) for it in gail.reply.embeds[0].fields], [("Class", "Bard")])
        self.assertIn("can now play", await gail.click(gail.reply, "Approve"))

        self.assertFalse((await self.master(f"GET /hunters/{mira['id']}"))["pending"])

    async def test_a_player_on_the_roster_is_not_enrolled_again(self):
        await self.master("POST /hunters", {"username": "sam", "name": "Mira", "power": 3})
        sam = Person(self, "sam_1990")

        self.assertIn("in the guild already", await sam.slash("join", name="mira"))
        self.assertIn("personal link", await sam.slash("link"))

        self.assertEqual(len((await self.master("GET /hunters"))["items"]), 1)
