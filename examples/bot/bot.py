#!/usr/bin/env python3
"""A small Guildhall chat bot, with standard input and output in place of a chat service.

It reads the server's address from GUILDHALL_URL and its API key from GUILDHALL_KEY. See docs/guide/bots.md.
"""

import argparse
import getpass
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from http.client import HTTPException
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ATTEMPTS = 5
# Longer than the gap between a stream's keep-alives, so that only a dead connection times out.
TIMEOUT_SECONDS = 60
NEWCOMER_POWER = 35
# `act` to play for its users, `roster` to enrol them, and `review` to relay its moderators' verdicts.
PERMISSIONS = ["act", "roster", "review"]
HELP = "Say join, board, take ID, submit ID [RESULT] or purse. Moderators: approve ID or reject ID NOTE."
OWN_WORDS = {
    "hunter_not_found": "Say join first.",
    "username_taken": "You have joined already.",
    "external_id_taken": "You have joined already.",
}
ANNOUNCEMENTS = {
    "quest.created": "New on the board: {title} (rank {rank}, {reward_text})",
    "quest.taken": "{taken_by[name]} set out on {title}",
    "quest.completed": "{taken_by[name]} completed {title} for {reward_text}",
    "quest.expired": "{taken_by[name]} ran out of time on {title}",
    "hero.leveled_up": "{hunter_name} reached level {level}",
}


class Refusal(Exception):
    """The server said no. The message is a sentence that a player can read."""

    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.code = problem["code"]


class Unavailable(Exception):
    """The server could not be reached, or asked for a later try."""

    def __init__(self, cause: object, wait_seconds: float = 1) -> None:
        super().__init__(f"Guildhall is not answering: {cause}")
        self.wait_seconds = wait_seconds


@dataclass(frozen=True)
class Guildhall:
    url: str
    headers: dict[str, str] = field(default_factory=dict)

    def sending(self, name: str, value: str) -> "Guildhall":
        return replace(self, headers={**self.headers, name: value})

    def lines(self, path: str, body: Json | None = None) -> Iterator[bytes]:
        """The reply to one GET, or to one POST if there is a body."""
        data = None if body is None else json.dumps(body).encode()
        headers = {**self.headers, "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/api/v1{path}", data, headers)
        try:
            with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as reply:
                yield from reply
        except urllib.error.HTTPError as error:
            is_problem = error.headers.get_content_type() == "application/problem+json"
            problem = json.load(error) if is_problem else {"code": None, "detail": str(error)}
            if error.code == 429 or error.code >= 500 or problem["code"] == "idempotency_key_in_use":
                raise Unavailable(problem["detail"], float(error.headers.get("Retry-After", 1))) from error
            raise Refusal(problem) from error
        except (OSError, HTTPException) as error:
            raise Unavailable(error) from error

    def call(self, path: str, body: Json | None = None) -> Json:
        """Retries are safe: every attempt has the same Idempotency-Key, so at most one takes effect."""
        client = self if body is None else self.sending("Idempotency-Key", str(uuid.uuid4()))
        for _ in range(ATTEMPTS - 1):
            try:
                return json.loads(b"".join(client.lines(path, body)))
            except Unavailable as error:
                time.sleep(error.wait_seconds)
        return json.loads(b"".join(client.lines(path, body)))


def make_key(server: Guildhall, username: str) -> str:
    """Keys are made by the Guild Master in person, once."""
    password = os.environ.get("GUILDHALL_PASSWORD") or getpass.getpass()
    tokens = server.call("/auth/login", {"username": username, "password": password})
    master = server.sending("Authorization", f"Bearer {tokens['access_token']}")
    return master.call("/api-keys", {"name": "Example bot", "permissions": PERMISSIONS})["key"]


def answer(bot: Guildhall, user: str, message: str) -> str:
    """One request a command. The server knows who the user is and what they may do, so the bot needs no database."""
    external_id = f"chat:{user}"
    hunter = bot.sending("Act-As-Hunter", "external:" + urllib.parse.quote(external_id, safe=""))
    match message.split(maxsplit=2):
        case ["join"]:
            newcomer = {"username": external_id, "name": user, "power": NEWCOMER_POWER, "external_id": external_id}
            return "Welcome, {name}.".format_map(bot.call("/hunters", newcomer))
        case ["board"]:
            page = hunter.call("/recommendations/solo?limit=5")
            if page["blocked_by"]:
                return page["blocked_by"]["detail"]
            return "; ".join("#{id} {title} ({reward_text})".format_map(q) for q in page["items"]) or "Nothing today."
        case ["take", quest_id] if is_id(quest_id):
            return "You set out on {title}.".format_map(hunter.call(f"/quests/{quest_id}/take", {"mode": "solo"}))
        case ["submit", quest_id, *result] if is_id(quest_id):
            quest = hunter.call(f"/quests/{quest_id}/submit", {"result": result[0]} if result else {})["quest"]
            return f"You earned {quest['reward_text']}." if quest["state"] == "completed" else "It awaits review."
        case ["purse"]:
            return "You have {money_text}.".format_map(hunter.call("/hunters/me"))
        case ["approve", quest_id] if is_id(quest_id):
            return "You approved {title}.".format_map(hunter.call(f"/quests/{quest_id}/approve", {})["quest"])
        case ["reject", quest_id, note] if is_id(quest_id):
            return "You sent {title} back.".format_map(hunter.call(f"/quests/{quest_id}/reject", {"note": note}))
    return HELP


def is_id(word: str) -> bool:
    """Only digits may go from a chat message into a path."""
    return word.isascii() and word.isdigit()


def chat(bot: Guildhall) -> None:
    for line in sys.stdin:
        user, _, message = line.strip().partition(" ")
        if not user:
            continue
        try:
            reply = answer(bot, user, message)
        except Refusal as refusal:
            reply = OWN_WORDS.get(refusal.code, str(refusal))
        except Unavailable as error:
            reply = str(error)
        print(f"@{user} {reply}", flush=True)


def follow(bot: Guildhall, bookmark: Path) -> None:
    """Announces events for ever. The bookmark holds the last one's cursor, so that a restart misses none."""
    if not bookmark.exists():
        latest = bot.call("/events?order=desc&limit=1")["items"]
        save(bookmark, latest[0]["cursor"] if latest else "")
    while True:
        cursor = bookmark.read_text()
        try:
            for line in (bot.sending("Last-Event-ID", cursor) if cursor else bot).lines("/events/stream"):
                # A line without its end was cut off, and comes again after the reconnection.
                if line.startswith(b"data:") and line.endswith(b"\n"):
                    event = json.loads(line.removeprefix(b"data:"))
                    if template := ANNOUNCEMENTS.get(event["type"]):
                        print(template.format_map(event["data"]), flush=True)
                    save(bookmark, event["cursor"])
        except Unavailable as error:
            print(error, file=sys.stderr)
        time.sleep(1)


def save(bookmark: Path, cursor: str) -> None:
    """By renaming, so that a crash never leaves half a cursor."""
    draft = bookmark.with_name(bookmark.name + ".new")
    draft.write_text(cursor)
    draft.replace(bookmark)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("key", help="print a new API key").add_argument("username", help="the Guild Master's")
    commands.add_parser("chat", help="answer lines of `USER MESSAGE` from standard input")
    commands.add_parser("follow", help="announce events").add_argument("bookmark", type=Path, help="a file to keep")
    arguments = parser.parse_args()

    server = Guildhall(os.environ.get("GUILDHALL_URL", "http://127.0.0.1:8080").rstrip("/"))
    if arguments.command == "key":
        print(make_key(server, arguments.username))
        return
    key = os.environ.get("GUILDHALL_KEY") or sys.exit("Set GUILDHALL_KEY; `bot.py key guildmaster` makes one.")
    bot = server.sending("Authorization", f"Bearer {key}")
    if arguments.command == "chat":
        chat(bot)
    else:
        follow(bot, arguments.bookmark)


if __name__ == "__main__":
    try:
        main()
    except (Refusal, Unavailable) as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        pass
