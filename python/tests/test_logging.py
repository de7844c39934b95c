import io
import logging

import pytest
from uvicorn.logging import AccessFormatter

import softland


@pytest.fixture
def logger():
    logger, handler = logging.Logger("test"), logging.StreamHandler(io.StringIO())
    handler.addFilter(softland.logging.Filter(secrets=["open sesame"]))
    logger.addHandler(handler)
    logger.output, logger.use = handler.stream.getvalue, handler.setFormatter
    return logger


def test_keeps_frames_and_hides_secrets(logger):
    words, password = "open sesame", "tulip"
    try:
        try:
            raise ValueError(f"{words} was refused")
        except ValueError as error:
            raise RuntimeError(f"postgres://app:{password}@db/main") from error
    except RuntimeError:
        logger.exception("100%% wrong: password=%s", password, stack_info=True)
    output = logger.output()
    assert output.startswith("100% wrong: password=[secret]\nTraceback")
    assert f'File "{__file__}"' in output and "in test_keeps_frames_and_hides_secrets" in output
    assert "ValueError: [secret] was refused" in output
    assert "tulip" not in output


def test_leaves_a_harmless_record_as_it_is():
    request = object()
    record = logging.makeLogRecord({"msg": "%d of %s", "args": (3, "four"), "request": request})
    assert softland.logging.Filter().filter(record)
    assert (record.msg, record.args, record.request) == ("%d of %s", (3, "four"), request)


def test_hides_in_arguments_extras_and_dicts(logger):
    logger.use(logging.Formatter("%(message)s %(args)s %(api_key)s %(user)s"))
    extra = {"api_key": "tulip", "user": {"id": 7, "password": "tulip"}}
    logger.error("password=%s, token=%d", "tulip", 8140277395, extra=extra)
    logger.error("password=%(word)s", {"word": "tulip"}, extra=extra)
    logger.error({"password": "tulip"}, extra=extra)
    assert logger.output().count("[secret] {'id': 7, 'password': '[secret]'}\n") == 3
    assert "tulip" not in logger.output() and "8140277395" not in logger.output()


def test_uvicorns_access_log_still_formats(logger):
    logger.use(AccessFormatter("%(request_line)s %(status_code)s", use_colors=False))
    logger.info('%s - "%s %s HTTP/%s" %d', "127.0.0.1:50000", "GET", "/chat?api_key=tulip", "1.1", 200)
    assert logger.output() == "GET /chat?api_key=[secret] HTTP/1.1 200 OK\n"


def test_a_record_that_cannot_be_formatted_leaks_nothing(logger, capsys):
    logger.error("two: %s %s", "open sesame")
    assert logger.output() == 'two: %s %s ["[secret]"]\n'
    assert capsys.readouterr().err == ""


def test_keeps_the_reference_in_softlands_own_entry(log):
    log.addFilter(softland.logging.Filter())
    references = [softland.to_problem(TimeoutError()).body["reference"] for _ in range(200)]
    assert [entry.split()[1] for entry in log.entries] == references
