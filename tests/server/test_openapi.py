"""Requests that schemathesis makes up from our OpenAPI description, valid and not."""

import math
import os
from contextlib import suppress
from itertools import islice

import numpy as np
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.core.control import SkipTest
from server.remote import BRIEF, Remote, block, messages
from serving import PATIENCE, serving

EXAMPLES = int(os.environ.get("REALIZER_EXAMPLES", "3"))
"""For each route, valid and not. A longer search takes more."""


@pytest.fixture(scope="module")
def remote():
    with serving() as url, Remote(url) as remote:
        yield remote


def test_no_request_gives_a_500_a_hang_or_a_frame_that_is_not_finite(remote):
    schema, tried = schemathesis.openapi.from_dict(remote.get("/openapi.json")), set()
    remote.http.put("/anticipators/drum", json={"kind": "metronome"}).raise_for_status()
    for operation in (result.ok() for result in schema.get_all_operations()):
        # The routes of a named world are those of the default one, and the event stream has no end.
        if operation.path.startswith("/worlds/{world}/") or operation.path == "/feedback":
            continue
        # Any text may stand in a path, so only a body or a query can be invalid.
        for mode in GenerationMode if len(operation.body) or len(operation.query) else [GenerationMode.POSITIVE]:

            @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
            @given(operation.as_strategy(generation_mode=mode))
            def answers(case):
                if "observations" in case.path:
                    case.path_parameters = {"id": "drum"}
                case.query.pop("wait", None)
                answer = case.call(remote.url, timeout=PATIENCE, proxies={"no_proxy": "*"})
                assert answer.status_code < 500, case.as_curl_command()
                assert answer.status_code < 400 or answer.headers["content-type"] == ["application/problem+json"]
                tried.add(case.path)

            with suppress(Unsatisfiable, SkipTest):  # Nor can a body that may be any bytes.
                answers()
    assert {"/bml", "/say", "/targets/{id}", "/assets/{name}", "/worlds/{world}"} <= tried
    assert remote.metrics()["realizer_faults_total"] == 0
    assert (
        remote.post(block(BRIEF, characterId="default", composition="REPLACE"), wait="end").json()["status"] == "DONE"
    )
    header, frame = islice(messages(remote.socket("/frames?format=json")), 2)
    assert header["type"] == "header"
    assert all(map(math.isfinite, np.ravel(frame["rotations"])))
