"""`POST /BeCalm`."""

import hmac

from mamba.errors import InputError
from mamba.jobs import JobRunner, Order, as_http_errors
from mamba.server import Handler, HttpError, Next, Outcome, Plugin, Response
from mamba_becalm.messages import CustomParameters, Incomplete, Message, Parameters, or_default
from mamba_becalm.order import order_for
from mamba_becalm.output import SaveAnnotations
from mamba_becalm.settings import BeCalmSettings

_QUICK_BYTES = 16 * 1024
_FORMAT_ERROR = ("FORMAT_ERROR", "1")
_NEED_PARAMETERS = ("NEED_PARAMETERS", "12")
_ERRORS_BY_STATUS = {
    405: ("INCORRECT_TRANSFER_REQUEST_METHOD", "2"),
    # The protocol's one code that means "try again later".
    429: ("VALIDATIONS_ON_SAVE", "3"),
    503: ("VALIDATIONS_ON_SAVE", "3"),
}
_OPENAPI = {
    "post": {
        "summary": "The BeCalm protocol: getState, or getAnnotations to start a job",
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": Message, "example": {"method": "getState"}}},
        },
        "responses": {
            "200": {
                "description": "The state, or the acknowledgement.",
                "content": {"application/json": {"schema": {"required": ["success", "key"]}}},
            }
        },
    }
}


class BeCalmServices(Plugin):
    """What the handler needs of its plugin."""

    settings: BeCalmSettings
    runner: JobRunner


class BeCalmRequest(Handler):
    segment = "BeCalm"
    methods = ("POST",)
    queue = None  # getState waits behind nothing.
    stores_body = True
    openapi = _OPENAPI
    plugin: BeCalmServices

    def start(self) -> Outcome:
        return self._read() if len(self.request.body) <= _QUICK_BYTES else Next("parse", self._read)

    def render_error(self, error: HttpError) -> Response:
        return _failure(error, *_ERRORS_BY_STATUS.get(error.status, _FORMAT_ERROR))

    def _read(self) -> Outcome:
        self._message = message = self.request.json(Message)
        self._custom = or_default(message.custom_parameters, CustomParameters)
        self._is_trusted = self._authenticate(str(message.becalm_key or ""))
        if message.method in ("getState", "getStatus"):
            return self._state()
        if message.method == "getAnnotations":
            return Next("parse", self._accept)
        if message.method is None:
            return _failure(HttpError(400, "no method"), *_NEED_PARAMETERS)
        raise InputError(f"the method {message.method!r:.80} is not getState or getAnnotations")

    def _authenticate(self, shown: str) -> bool:
        secret = self.plugin.settings.secret
        if self.request.admin or not secret:
            return self.request.admin
        if not hmac.compare_digest(shown.encode(), secret.encode()):
            raise HttpError(401, "becalm_key is not this server's secret (plugins.becalm.secret)")
        return True

    def _state(self) -> Response:
        server, settings = self.server, self.plugin.settings
        state = "Overloaded" if server.overloaded else "Running"
        data = {
            "state": "Shutdown" if server.draining else state,
            "version": settings.version,
            "version_changes": settings.version_changes,
            "max_analyzable_documents": self.plugin.runner.settings.max_documents,
        }
        return Response.json(self._success() | {"data": data})

    def _accept(self) -> Response:
        try:
            order = self._order()
        except Incomplete as error:
            return _failure(HttpError(400, str(error)), *_NEED_PARAMETERS)
        with as_http_errors():
            job = self.plugin.runner.submit(SaveAnnotations, order, self.request.client)
        return Response.json(self._success(), headers={"Location": f"/v1/jobs/{job.id}"})

    def _order(self) -> Order:
        asked = or_default(self._message.parameters, Parameters)
        del self._message  # It is several times the size of the order, so it goes first.
        self.plugin.runner.check_size(len(asked.documents or ()))
        return order_for(asked, self._custom, self.plugin.settings, trusted=self._is_trusted)

    def _success(self) -> dict[str, object]:
        key = self._custom.apikey or (self._is_trusted and self.plugin.settings.apikey) or ""
        return {"status": 200, "success": True, "key": key}


def _failure(error: HttpError, name: str, code: str) -> Response:
    failure = {"status": error.status, "success": False, "message": error.detail}
    return Response.json(failure | {"errorName": name, "errorCode": code}, status=error.status)
