import json
import socket
import subprocess

from server.remote import BRIEF, ENDLESS, block, until
from serving import PATIENCE, REALIZER


def test_hello_is_followed_to_its_end(installed, hello, world):
    events = world.events()
    result = installed("send", hello, "--url", world.url, "--format", "json")
    assert list(map(json.loads, result.stdout.splitlines())) == until(events, "hello:end")
    assert '"word": "Hello' in result.stdout
    assert result.stderr == ""


def test_feedback_is_printed_while_the_block_plays_and_is_its_own_alone(world, tmp_path):
    (tmp_path / "b.xml").write_text(block(ENDLESS + '<head id="h" lexeme="NOOD"/>'))
    command = [REALIZER, "send", "b.xml", "--url", world.url.removeprefix("http://") + "/bml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "did you mean 'NOD'" in process.stdout.readline()
            assert any("b:w:start" in line for line in process.stdout)
            world.post(block(BRIEF, "other"), wait="end")
        finally:
            world.http.post("/interrupt")
        rest = process.stdout.read()
        assert process.wait(PATIENCE) == 0
    assert rest.split()[-2:] == ["b:end", "INTERRUPTED"]
    assert "other" not in rest


def test_a_block_that_replaces_its_namesake_is_followed_to_its_own_end(realizer, world):
    world.post(block(ENDLESS))
    output = realizer("send", "-", "--url", world.url, input=block(BRIEF, composition="REPLACE")).stdout
    assert output.split()[-2:] == ["b:end", "DONE"]
    assert "INTERRUPTED" not in output


def test_a_refusal_gives_every_cause_with_its_line(realizer, world):
    bml = block('<head id="h" lexeme="NOOD"/>\n<gesture id="g" lexeme="BAET"/>')
    result = realizer("send", "-", "--url", world.url, input=bml, status=1)
    assert result.stdout == ""
    lines = result.stderr.splitlines()
    assert any(line.startswith("-:2: ") and "NOOD" in line for line in lines)
    assert any(line.startswith("-:3: ") and "BAET" in line for line in lines)


def test_a_wrong_address_is_named(realizer, hello, service):
    assert "unknown world 'none'" in realizer("send", hello, "--url", f"{service}/worlds/none", status=1).stderr
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"no service answers at {url}" in realizer("send", hello, "--url", url, status=1).stderr


def test_a_controller_with_no_end_is_not_waited_for(installed, world, tmp_path):
    hanging = '<controller xmlns="http://hmi.ewi.utwente.nl/bmlt" id="c" name="leftarmhang"/>'
    (tmp_path / "b.xml").write_text(block(hanging + BRIEF))
    assert installed("send", tmp_path / "b.xml", "--url", world.url).stdout.split()[-1] == "b:w:end"
    assert world.get("/blocks/b")["status"] == "IN_EXEC"
