"""The web server, and who may speak to it."""

import hmac
import ipaddress
import logging
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from urllib.parse import quote, urlsplit

from flask import Flask, Response, abort, g, redirect, request
from waitress.server import create_server
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as AnyResponse

from bayeslab.desk import actions, views
from bayeslab.desk.visit import Visit
from bayeslab.desk.workspace import Workspace
from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.files import MAX_MEGABYTES

_EVERY_ADDRESS = ("0.0.0.0", "::")
_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class Access:
    """As with Jupyter, the address that the command prints holds a token, kept as a cookie."""

    def __init__(self, host: str) -> None:
        self.host = host
        self.token = secrets.token_urlsafe(24)
        # Other users can read a browser's command line, so the token there works only once.
        self.launch_token: str | None = secrets.token_urlsafe(24)
        # Cookies know no ports, so two desks on one computer need two names.
        self.cookie = f"bayeslab-{secrets.token_hex(4)}"

    def admit(self) -> AnyResponse | None:
        if not self._is_our_name(urlsplit(f"//{request.host}").hostname or ""):
            abort(403, "This desk does not answer to that host name.")
        origin = request.headers.get("Origin")  # a browser sends it with each form
        if (origin or request.method == "POST") and urlsplit(origin or "").netloc != request.host:
            abort(403, "This desk answers only its own pages.")
        if offered := request.args.get("token"):
            if self.launch_token and _same(offered, self.launch_token):
                self.launch_token, offered = None, self.token
            if _same(offered, self.token):
                response = redirect("/" + quote(request.path).lstrip("/"))
                response.set_cookie(self.cookie, self.token, httponly=True, samesite="Lax")
                return response
        if not _same(request.cookies.get(self.cookie, ""), self.token):
            abort(403, "Open the address that `bayeslab review` printed, with its token.")
        return None

    def _is_our_name(self, name: str) -> bool:
        """Another site can point a name of its own at this computer, but not a bare address."""
        try:
            return ipaddress.ip_address(name).is_loopback or self.host in (name, *_EVERY_ADDRESS)
        except ValueError:
            own = socket.gethostname() if self.host in _EVERY_ADDRESS else self.host
            return name in ("localhost", own.lower())


def _same(offered: str, token: str) -> bool:
    return hmac.compare_digest(offered.encode(), token.encode())


def create_app(workspace: Workspace, access: Access) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_MEGABYTES * 2**20
    app.config["MAX_FORM_PARTS"] = 50_000  # a group can have thousands of members
    app.before_request(access.admit)

    @app.before_request
    def begin_visit() -> None:
        """Each view is given the visit, with the class up to date."""
        workspace.refresh()
        g.visit = Visit(workspace, request.cookies)
        if request.view_args is not None:  # there are none at an unknown address
            request.view_args["visit"] = g.visit

    @app.after_request
    def add_headers(response: Response) -> Response:
        nonce = g.visit.nonce if "visit" in g else secrets.token_urlsafe()
        response.headers["Content-Security-Policy"] = _POLICY.format(nonce=nonce)
        response.headers["Cache-Control"] = "no-store"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(UsageError)
    @app.errorhandler(OSError)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return Response(error.description, error.code, mimetype="text/plain")
        status = 500 if isinstance(error, OSError) else 400
        return Response(str(error), status, mimetype="text/plain")

    app.register_blueprint(views.routes)
    app.register_blueprint(actions.routes)
    return app


def serve(
    workspace: Workspace, host: str, port: int, *, open_browser: bool, say: Callable[[str], None]
) -> None:
    access = Access(host)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise UsageError(f"cannot listen on {host}, port {port}: {error}") from None
    name = f"[{host}]" if ":" in host else host
    if host in _EVERY_ADDRESS:
        name = socket.gethostname()
    address = f"http://{name}:{listener.getsockname()[1]}/?token="
    # One thread, so that no request sees the class half changed. A short wait is no news.
    server = create_server(create_app(workspace, access), sockets=[listener], threads=1)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    say(f"The marking desk is at {address}{access.token}")
    if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        say("Other computers can reach it, and nothing is encrypted: use a network that you trust.")
    say("Each decision is saved at once. Ctrl-C closes the desk.")
    if open_browser:  # in a thread, since a browser in the terminal would not return
        first_visit = f"{address}{access.launch_token}"
        threading.Thread(target=webbrowser.open, args=[first_visit], daemon=True).start()
    server.run()
