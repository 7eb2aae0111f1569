import signal
import subprocess
import sys

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.jobs.mocks import Efetch
from tests.plugins.api.small_index import ENTITIES, write_index
from tests.servers import ServerProcess, wait_until


@pytest.fixture
def index(tmp_path):
    return write_index(tmp_path / "small.mdx")


def test_metrics_of_a_server_with_the_default_profile(index, tmp_path):
    with ServerProcess(tmp_path, dictionary=index, arguments=["--config", "default"]) as server:
        server.get("/v1/annotate?text=TP53")
        assert server.metric('mamba_request_seconds_count{route="/v1/annotate",status="200"}') == 1
        wait_until(lambda: server.metric('mamba_queue_wait_seconds_count{queue="tag"}') == 1)
        names = {each.name for each in text_string_to_metric_families(server.get("/metrics").text)}
    assert {"mamba_queue_depth", "mamba_refusals", "mamba_worker_restarts"} <= names


def test_a_full_public_server_is_healthy_but_not_ready_and_guards_its_metrics(index, tmp_path):
    config = {"trusted_proxies": ["127.0.0.1"], "admin_token": "secret", "limits": {"requests": 1}}
    with ServerProcess(tmp_path, config, dictionary=index) as public:
        assert public.get("/readyz").json() == {"status": "ready"}
        with public.connect() as unfinished:
            unfinished.sendall(
                b"POST /v1/annotate HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n"
            )
            wait_until(lambda: public.get("/readyz").status_code == 503)
            assert public.get("/healthz").json() == {"status": "ok"}
            assert public.get("/metrics").status_code == 401
            assert (
                public.metric("mamba_open_requests", headers={"Authorization": "Bearer secret"})
                == 1
            )
        wait_until(lambda: public.get("/readyz").status_code == 200)


def test_sighup_takes_up_a_new_index(tmp_path):
    index = write_index(tmp_path / "live.mdx", ENTITIES[1:])
    with ServerProcess(tmp_path, {"plugins": {"api": {"dictionary": "live.mdx"}}}) as live:
        assert not live.get("/v1/lookup?name=TP53").json()["entities"]
        write_index(index)
        live.signal(signal.SIGHUP)
        live.wait_for_log("Reload finished")
        assert live.get("/v1/lookup?name=TP53").json()["entities"]


def test_a_file_that_is_no_index_stops_start_up(tmp_path):
    (tmp_path / "terms.csv").write_text("name,id,type\n")
    printed = ServerProcess(tmp_path, dictionary=tmp_path / "terms.csv").failure()
    assert "terms.csv" in printed.splitlines()[-1]
    assert "Traceback" not in printed


def test_the_server_keeps_to_its_openapi_description(index, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_headers_conformance,response_schema_conformance"
    )
    # Public, and shown no token, it contacts none of the hosts that the generated jobs name.
    config = {"trusted_proxies": ["127.0.0.1"], "timeouts": {"stream": 1}}
    with (
        Efetch() as efetch,
        ServerProcess(
            tmp_path, config, dictionary=index, env={"MAMBA_EFETCH_URL": efetch.url}
        ) as server,
    ):
        paths = server.get("/openapi.json").json()["paths"]
        assert {"/v1/annotate", "/v1/lookup", "/healthz", "/BeCalm"} <= paths.keys()
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        command += ["--checks", checks, "--phases", "examples,fuzzing", "--max-examples", "10"]
        command += [
            "--seed",
            "1",
            "--generation-database",
            "none",
            "--suppress-health-check",
            "all",
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
