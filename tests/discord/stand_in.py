"""Puts simcord, a simulator of Discord that lives in a process, behind HTTP on loopback."""

import json
import secrets
import time

import aiohttp
import spec
from aiohttp import web
from nacl.signing import SigningKey
from server import PUBLIC_URL
from simcord.backend.errors import BackendError
from simcord.http import router


class StandIn:
    """It adds what simcord lacks: tokens, signatures and the application's own settings."""

    def __init__(self, backend, server):
        self.backend, self.server = backend, server
        self.token, self.key = secrets.token_urlsafe(40), SigningKey.generate()
        self.application_id, self.interactions_url = backend.application_id, None
        # A second bot at the same address. simcord has only one, so they share their user and their commands.
        self.other_bot = None
        self.is_token_valid = True
        # Each is a method and a path.
        self.calls = []
        self.faults = []
        # Gets the request and a function that gives the usual answer.
        self.intercept = None
        self.last_interaction = None
        backend.subscribers.append(self.on_event)

    def on_event(self, name, payload):
        if name == "INTERACTION_CREATE":
            self.last_interaction = payload

    async def listen(self, socket):
        app = web.Application()
        app.router.add_route("*", "/{caller}/{path:.*}", self.handle)
        runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await runner.setup()
        await web.SockSite(runner, socket.dup()).start()
        return runner

    async def handle(self, request):
        if self.other_bot and request.headers.get("Authorization") == f"Bot {self.other_bot.token}":
            return await self.other_bot.handle(request)
        path = "/" + request.match_info["path"]
        if not path.startswith("/webhooks/") and request.headers.get("Authorization") != f"Bot {self.token}":
            return web.json_response({"message": "401: Unauthorized", "code": 0}, status=401)
        self.calls.append((request.method, path))
        if not self.is_token_valid:
            return web.json_response({"message": "401: Unauthorized", "code": 0}, status=401)
        body = json.loads(await request.read() or "null")

        async def usual():
            try:
                if path == "/applications/@me":
                    self.faults += spec.faults(request.method, path, {}, body)
                    return await self.application(body)
                answer = self.dispatch(request.method, path, dict(request.query), body)
            except BackendError as error:
                return web.json_response(error.to_json(), status=error.status)
            return web.Response(status=204) if answer is None else web.json_response(answer)

        return await (self.intercept(request, usual) if self.intercept else usual())

    def dispatch(self, method, path, query, body):
        self.faults += spec.faults(method, path, query, body)
        return router.dispatch(self.backend, method, path, json=body, params=query)

    async def application(self, changes):
        if changes:
            url = changes["interactions_endpoint_url"]
            forged = await self.post({"type": 1}, url=url, key=SigningKey.generate())
            if forged[0] != 401 or await self.post({"type": 1}, url=url) != (200, {"type": 1}):
                return web.json_response({"message": "Invalid Form Body", "code": 50035}, status=400)
            self.interactions_url = url
        return web.json_response({
            "id": str(self.application_id),
            "name": "Herald",
            "verify_key": self.key.verify_key.encode().hex(),
            "bot": {"id": str(self.backend.bot_user.id)},
            "interactions_endpoint_url": self.interactions_url,
        })

    async def post(self, interaction, url=None, key=None, age=0):
        """Gives the status and the body."""
        body, timestamp = json.dumps(interaction).encode(), str(int(time.time()) - age)
        signature = (key or self.key).sign(timestamp.encode() + body).signature.hex()
        headers = {"X-Signature-Ed25519": signature, "X-Signature-Timestamp": timestamp, "Content-Type": "application/json"}
        url = self.server.url + (url or self.interactions_url).removeprefix(PUBLIC_URL)
        async with aiohttp.request("POST", url, data=body, headers=headers) as reply:
            return reply.status, await reply.json(content_type=None)

    async def deliver(self):
        """Sends the last interaction, and hands the answer to the simulator."""
        interaction = self.last_interaction
        status, answer = await self.post(interaction)
        assert status == 200, answer
        self.dispatch("POST", f"/interactions/{interaction['id']}/{interaction['token']}/callback", {}, answer)
        return answer
