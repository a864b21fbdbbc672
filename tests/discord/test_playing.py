"""What members do in Discord."""

from case import Case, Person, in_hours
from server import eventually


class Campaign(Case):
    async def test_a_newcomer_joins_signs_in_waits_for_a_seat_and_is_paid(self):
        host, first = await self.member("Hana", permissions=["quests"]), await self.member("Finn")
        await host.slash("post", title="The barrow", seats=1, starts="2099-01-31 19:30", reward="50 gp")
        [session] = (await self.master("GET /quests"))["items"]
        message = await self.message_of(session)
        self.assertIn("has a seat", await first.click(message, "Join"))

        newcomer = await self.member("Nia")
        browser = self.visitor.signed_in(await self.visitor("POST /auth/discord", {"code": await newcomer.code("login")}))
        self.assertIn("number 1 on the waiting list", await newcomer.click(message, "Join"))
        await self.message_of(session, saying="Waiting list")
        self.assertIn("has left", await first.click(message, "Leave"))
        await self.mention_of(newcomer, "You have a seat")
        self.assertIn("is not until", await host.slash("settle", quest="The barrow"))
        await self.begin(session)
        self.assertIn("is complete", await host.slash("settle", quest="The barrow", result="They lived"))

        self.assertEqual((await browser("GET /hunters/me"))["money_coppers"], 5000)
        self.assertEqual((await self.message_of(session, saying="They lived")).components, [])
        self.assertEqual(len(self.messages_of(session)), 1)

    async def test_a_player_makes_a_character_and_chooses_who_comes(self):
        sam, session = await self.member("Sam"), await self.session()
        self.assertIn("waits for an officer", await sam.slash("character", new="Mira"))
        [mira] = (await self.master("GET /hunters?pending=true"))["items"]
        await self.master(f"POST /hunters/{mira['id']}/approve")

        self.assertIn("Who comes", await sam.click(await self.message_of(session), "Join"))
        self.assertIn("**Mira** has a seat", await sam.select(mira["id"]))
        await self.master(f"PATCH /quests/{session['id']}", {"starts_at": in_hours(200)})

        await self.mention_of(sam, "<t:")
        self.assertIn("You now play **Mira**", await sam.slash("character", play="Mira"))
        self.assertIn("Mira", await sam.slash("profile"))
        other = await self.member("Oz")
        self.assertIn("not one of your characters", await other.slash("character", play=f"id:{mira['id']}"))

    async def test_a_player_whose_first_character_retires_goes_on_with_the_next(self):
        ranks = (await self.master("GET /guild/rulebook"))["ranks"]
        low, high = (self.discord_server.create_role(name).id for name in ["Low", "High"])
        await self.configure(rank_roles={ranks[0]["key"]: str(low), ranks[1]["key"]: str(high)})
        sam, officer = await self.member("Sam", power=5), await self.member("Olu", permissions=["rewards"])
        mira = await self.master("POST /hunters", {"username": "mira", "name": "Mira", "power": 1, "player_id": sam.hunter})
        await eventually(lambda: list(sam.roles()) == [high])
        award = {"to": sam.mention, "reason": "A map", "amount": "1 gp"}
        self.assertIn("Sam, Mira", await officer.slash("award", **award))

        await self.master(f"PATCH {sam.path}", {"retired": True})

        self.assertIn("**Mira**", await sam.slash("profile"))
        await officer.slash("award", **award)
        self.assertEqual((await self.master(f"GET /hunters/{mira['id']}"))["money_coppers"], 100)
        await eventually(lambda: list(sam.roles()) == [low])

    async def test_the_list_of_sessions_signs_up_and_a_cancellation_mentions_the_seated(self):
        sam, session = await self.member("Sam"), await self.session()
        await self.message_of(session)
        self.assertIn("0 of 1 seats", await sam.slash("sessions"))
        self.assertIn("has a seat", await sam.select(sam.reply.components[0]["components"][0]["options"][0]["value"]))

        await self.master(f"POST /quests/{session['id']}/cancel", {"reason": "Snow"})

        await self.mention_of(sam, "cancelled")
        await self.message_of(session, saying="Cancelled")

    async def test_a_reminder_mentions_the_seated(self):
        sam, session = await self.member("Sam"), await self.session(starts_at=in_hours(1 + 8 / 3600))
        await sam.click(await self.message_of(session), "Join")

        await self.mention_of(sam, "<t:")

    async def test_nothing_that_a_user_writes_pings_links_or_formats(self):
        text = "@everyone **[x](https://evil.example)** <@1>"
        sam, session = await self.member("Sam"), await self.session(text, description=text, location=text)
        await sam.click(await self.message_of(session), "Join")
        await self.master(f"POST /quests/{session['id']}/cancel", {"reason": text})

        mention = await self.mention_of(sam, "cancelled")

        self.assertEqual((list(mention.ping_user_ids), mention.mention_everyone), ([sam.id], False))
        for shown in [sam.reply.content, mention.content, str(self.messages_of(session)[0].embeds)]:
            for live in ["@everyone", "**[x]", "https://evil", "<@1>"]:
                self.assertNotIn(live, shown)

    async def test_a_rank_has_its_role_until_the_member_is_suspended(self):
        ranks = (await self.master("GET /guild/rulebook"))["ranks"]
        low, high = (self.discord_server.create_role(name).id for name in ["Low", "High"])
        await self.configure(rank_roles={ranks[0]["key"]: str(low), ranks[1]["key"]: str(high)})
        sam = await self.member("Sam")
        await eventually(lambda: list(sam.roles()) == [low])

        await self.master(f"PATCH {sam.path}", {"power": 5})
        await eventually(lambda: list(sam.roles()) == [high])

        await self.master(f"PATCH {sam.path}", {"suspended": True})
        await eventually(lambda: not sam.roles())
        self.assertIn("suspended", await sam.slash("profile"))


class Community(Case):
    preset = "community"

    async def test_a_member_does_a_daily_buys_and_pays(self):
        ada, bo = await self.member("Ada"), await self.member("Bo")
        await self.quest("Water the garden", repeat="day", reward_coppers=20, needs_review=False)
        item = await self.master("POST /items", {"name": "Sticker"})
        await self.master("POST /shop/items", {"ware": {"kind": "item", "item_id": item["id"]}, "price_coppers": 5})
        await self.has_command(ada, "buy")

        self.assertIn("Water the garden", await ada.slash("quests"))
        [daily] = (await ada.suggestions("take", "quest", "wat")).values()
        self.assertIn("You took", await ada.slash("take", quest=daily))
        self.assertIn("is complete", await ada.slash("submit"))
        self.assertNotIn("You took", await ada.slash("take", quest=daily))
        self.assertIn("Sticker", await ada.slash("shop"))
        [sticker] = (await ada.suggestions("buy", "item")).values()
        self.assertIn("You bought 2 × **Sticker**", await ada.slash("buy", item=sticker, quantity=2))
        self.assertIn("You gave **Bo**", await ada.slash("pay", to=bo.mention, amount="3"))

        self.assertEqual([await self.purse(ada), await self.purse(bo)], [7, 3])
        self.assertIn("Sticker", await ada.slash("bag"))
        self.assertIn("Ada", await bo.slash("top"))

    async def test_a_daily_is_claimed_in_one_command_and_once(self):
        ada = await self.member("Ada")
        await self.quest("Water the garden", repeat="day", reward_coppers=20, needs_review=False)

        self.assertIn("is complete", await ada.slash("take", quest="Water the garden", done=True))
        await ada.slash("take", quest="Water the garden", done=True)

        self.assertEqual(await self.purse(ada), 20)

    async def test_a_price_that_has_changed_since_the_suggestion_buys_nothing(self):
        ada = await self.member("Ada")
        await self.fund(ada, 100)
        item = await self.master("POST /items", {"name": "Sticker"})
        listing = {"ware": {"kind": "item", "item_id": item["id"]}, "price_coppers": 5}
        listed = await self.master("POST /shop/items", listing)
        [(label, sticker)] = (await ada.suggestions("buy", "item")).items()
        await self.master(f"PATCH /shop/items/{listed['id']}", {"price_coppers": 50})

        for chosen in [sticker, label]:
            self.assertNotIn("You bought", await ada.slash("buy", item=chosen))
        self.assertEqual(await self.purse(ada), 100)

    async def test_money_goes_only_to_the_member_whose_whole_name_was_typed(self):
        ada, samantha = await self.member("Ada"), await self.member("Samantha")
        number = await self.member(str(samantha.hunter))
        await self.fund(ada, 100)

        self.assertIn("matches nothing", await ada.slash("pay", to="Sam", amount="1"))
        await ada.slash("pay", to=str(samantha.hunter), amount="2")
        await ada.slash("pay", to="samantha", amount="4")

        self.assertEqual([await self.purse(samantha), await self.purse(number)], [4, 2])

    async def test_a_reviewer_sends_back_and_approves_and_their_rights_count_at_the_press(self):
        ada, officer = await self.member("Ada"), await self.member("Olu", permissions=["review"])
        await self.quest("Write a guide", reward_coppers=20, needs_review=True)
        await ada.slash("take", quest="Write a guide")
        await ada.slash("submit", result="A draft")
        self.assertIn("review", await ada.slash("review"))
        await officer.slash("review")
        about_the_draft = officer.reply
        await officer.click(about_the_draft, "Reject")
        self.assertIn("sent back", await officer.answered(officer.actor.submit_modal(officer.result, {"note": "More"})))
        await ada.slash("submit", result="All of it")

        self.assertIn("submitted again", await officer.click(about_the_draft, "Approve"))
        await officer.slash("review")
        about_all = officer.reply
        await self.master(f"PATCH {officer.path}", {"permissions": []})
        self.assertIn("permission", await officer.click(about_all, "Approve"))
        self.assertEqual(await self.purse(ada), 0)
        await self.master(f"PATCH {officer.path}", {"permissions": ["review"]})
        self.assertIn("is complete", await officer.click(about_all, "Approve"))
        self.assertEqual(await self.purse(ada), 20)

    async def test_only_officers_award_and_post_and_direct_messages_are_by_choice(self):
        ada, bo, officer = await self.member("Ada"), await self.member("Bo"), await self.member("Olu", permissions=["rewards"])
        self.assertIn("permission", await ada.slash("award", to="Bo", reason="Friends", amount="9"))
        self.assertIn("permission", await officer.slash("post", title="A quest"))
        self.assertNotIn("is awarded", await officer.slash("award", to="Olu", reason="Mine", amount="9"))
        await bo.slash("notify", direct_messages=True)

        for person in [ada, bo]:
            self.assertIn("is awarded", await officer.slash("award", to=person.mention, reason="Helping", amount="9"))

        await eventually(bo.direct_messages)
        await self.until_idle()
        self.assertEqual((len(bo.direct_messages()), ada.direct_messages()), (1, []))


class Classic(Case):
    preset = "classic"

    async def test_the_commands_follow_the_rulebook(self):
        person = Person(self, "sam")
        self.assertFalse({"pay", "character", "sessions", "move", "cancel", "correct"} & set(person.actor.available_commands(self.channel)))

        await self.master("PUT /guild/rulebook", await self.master("GET /guild/rulebook") | {"gifts": True})

        await self.has_command(person, "pay")
