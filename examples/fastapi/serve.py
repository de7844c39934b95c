"""`npm run fastapi`: the app, its page and the stand-in provider, in one server. Nothing leaves this machine."""

import logging
import os
import secrets
import socket
from pathlib import Path

import uvicorn
from app import create_app
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from provider import BREAK, FAULTS, provider

import softland

HERE = Path(__file__).parent

key = secrets.token_urlsafe(24)
handler = logging.StreamHandler()
handler.addFilter(softland.logging.Filter(secrets=[key]))
logging.basicConfig(handlers=[handler])

listener = socket.create_server(("127.0.0.1", int(os.environ.get("PORT", "8000"))))
url = f"http://127.0.0.1:{listener.getsockname()[1]}"

site = FastAPI()
site.mount("/api", create_app(f"{url}/provider", key))
site.mount("/provider", provider)
site.mount("/softland", StaticFiles(directory=HERE / "../../pkg/esm"))
site.mount("/", StaticFiles(directory=HERE / "page", html=True))

print(
    f"""Open {url}, or try:

  curl -i {url}/api/chat --json '{{"message": "rate limit"}}' -H 'accept-language: de'
  curl -N {url}/api/agent --json '{{"message": "{BREAK}"}}'

Messages that fail: {", ".join([*FAULTS, BREAK])}""",
    flush=True,
)
uvicorn.Server(uvicorn.Config(site, log_config=None)).run([listener])
