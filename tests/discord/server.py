"""A Guildhall server, and a client of its API."""

import asyncio
import glob
import json
import os
import re
import shutil
import subprocess
import tempfile
import time

import aiohttp

PASSWORD = "a-password-for-these-tests"
OPERATOR_KEY = "an-operator-key-for-these-tests-and-no-more"
PSQL = shutil.which("psql") or max(glob.glob("/usr/lib/postgresql/*/bin/psql"))
# Nothing connects to it: the stand-in sends its interactions to a server's own address.
PUBLIC_URL = "https://guild.example"


class Server:
    """Without `database_url` it runs a PostgreSQL of its own."""

    def __init__(self, discord_api, database_url=None, public_url=PUBLIC_URL):
        self.folder = tempfile.mkdtemp()
        # Under root, PostgreSQL runs as another user, who must be able to reach its data.
        os.chmod(self.folder, 0o755)
        self.environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        self.environment |= {"GUILDHALL_MASTER_PASSWORD": PASSWORD, "GUILDHALL_OPERATOR_KEY": OPERATOR_KEY}
        self.environment |= {"DATABASE_URL": database_url} if database_url else {}
        command = [os.environ["GUILDHALL_BIN"], "serve", "--bind", "127.0.0.1:0", "--discord-api", discord_api]
        command += ["--data-dir", f"{self.folder}/data"] + (["--public-url", public_url] if public_url else [])
        with open(f"{self.folder}/log", "w") as log:
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        while not (found := re.search(r"127\.0\.0\.1:\d+", self.log())):
            assert self.process.poll() is None, self.log()
            time.sleep(0.05)
        self.url = f"http://{found[0]}"

    def log(self):
        with open(f"{self.folder}/log") as log:
            return log.read()

    def database_url(self, name="guildhall"):
        return f"postgres://postgres@/{name}?host={self.folder}/data/postgres"

    def run(self, *arguments, database="guildhall"):
        environment = os.environ | {"DATABASE_URL": self.database_url(database)}
        subprocess.run([os.environ["GUILDHALL_BIN"], *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)

    def sql(self, statement):
        return subprocess.check_output([PSQL, self.database_url(), "-Atc", statement], text=True).strip()

    def stop(self):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class Client:
    def __init__(self, server, token=None):
        self.server, self.token = server, token

    async def __call__(self, request, body=None, expect=None):
        """`request` is such as "GET /guild". Any success will do, unless `expect` names a status."""
        method, path = request.split(" ")
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        async with aiohttp.request(method, f"{self.server.url}/api/v1{path}", json=body, headers=headers) as reply:
            content = await reply.read()
            assert reply.status == expect if expect else reply.ok, (request, reply.status, content)
            return json.loads(content) if "json" in reply.content_type and content else content

    def signed_in(self, tokens):
        return Client(self.server, tokens["access_token"])


async def eventually(find, seconds=30):
    deadline = time.monotonic() + seconds
    while True:
        found = find()
        if found := await found if asyncio.iscoroutine(found) else found:
            return found
        assert time.monotonic() < deadline, "it did not happen in time"
        await asyncio.sleep(0.05)
