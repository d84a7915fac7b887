"""Serves SimCord's page with our additions. It uses private hooks, so SimCord is pinned."""

import io
from importlib.resources import files
from typing import ClassVar

import simcord
from aiohttp import web
from PIL import Image
from simcord.preview import Preview
from simcord.preview._markdown import _FIELD_POLICIES
from simcord.preview._server import PreviewServer

FAVICON = "/favicon.ico"
ADDITIONS = {"/app.js": ("page.js", "controls.js", "comeback.js"), "/preview.css": ("page.css",)}
OPENS_A_PAGE = '"/api/pages", "POST", {}'
OPENS_AS_BEFORE = '"/api/pages", "POST", { viewer_id: sessionStorage.getItem("player") }'


def adapt(preview: Preview, port: int | None) -> Preview:
    """For a preview that has yet to be entered."""
    for field in ("embed_description", "embed_field_value"):  # Discord renders these there too.
        _FIELD_POLICIES[field].update(mentions=True, commands=True, subtext=True)
    preview._server = PageServer(preview, port or 0)
    return preview


class PageServer(PreviewServer):
    _STATIC_FILES: ClassVar[dict[str, str]] = {**PreviewServer._STATIC_FILES, FAVICON: ""}

    async def _static(self, request: web.Request) -> web.Response:
        if request.path == FAVICON:
            return _blank_picture()
        response: web.Response = await super()._static(request)
        if names := ADDITIONS.get(request.path):
            folder = files("bot.demo").joinpath("static")
            additions = (folder.joinpath(name).read_text(encoding="utf-8") for name in names)
            own = (response.text or "").replace(OPENS_A_PAGE, OPENS_AS_BEFORE)
            response.text = "\n".join((own, *additions))
        return response

    async def _asset(self, request: web.Request) -> web.Response:
        """A picture can be replaced before it is fetched. The page's next poll has the new one."""
        response: web.Response = await super()._asset(request)
        if response.status == 404 and "download" not in request.query and self._is_gone(request):
            return _blank_picture()
        return response

    def _is_gone(self, request: web.Request) -> bool:
        context = request.headers.get("X-Simcord-Context")
        try:
            self.preview._authorized_asset(context, request.match_info["asset_id"])
        except (simcord.SetupError, simcord.BackendError):
            return True
        return False


def _blank_picture() -> web.Response:
    png = io.BytesIO()
    Image.new("RGBA", (1, 1)).save(png, "PNG")
    headers = PreviewServer._SECURITY_HEADERS
    return web.Response(body=png.getvalue(), content_type="image/png", headers=headers)
