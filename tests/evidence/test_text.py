"""Secrets are hidden, and what only looks like one is not."""

import pytest

from gputui.evidence.text import plain


@pytest.mark.parametrize(
    "text", ["automountServiceAccountToken: false", '{"automountServiceAccountToken":false,"x":1}', "ml/token-7"]
)
def test_a_switch_or_a_name_is_shown_as_it_is(text):
    assert plain(text) == text


@pytest.mark.parametrize("secret", ["falsehood", "true-S3CRET", '"false"', "hunter2"])
def test_a_secret_is_hidden_however_it_begins(secret):
    assert plain(f"password: {secret}") == "password: <hidden>"
