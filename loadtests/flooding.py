"""One client that asks for far more at once than its limit allows."""

import json
from collections import Counter
from http.client import HTTPException

from loadtests.inputs import abstracts
from loadtests.server_process import Client

_CONNECTIONS = 200
_ADDRESS = "127.2.0.1"


class Flooder:
    def __init__(self, port: int) -> None:
        self._clients = [Client(port, _ADDRESS) for _ in range(_CONNECTIONS)]
        documents = [{"text": text} for text in abstracts()[:20]]
        self._body = json.dumps({"documents": documents}).encode()

    def burst(self) -> Counter[int]:
        """Send on every connection before reading any reply. Counts the statuses; 0 is none."""
        for client in self._clients:
            client.send("/v1/annotate", self._body)
        return Counter(map(_status, self._clients))


def _status(client: Client) -> int:
    try:
        return client.receive()[0]
    except (OSError, HTTPException):
        client.close()
        return 0
