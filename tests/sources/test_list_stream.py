"""A list reads the same however the network cuts it up."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import objects
from gputui.evidence.objects import Pod
from gputui.sources.list_stream import decode_list

BOUNDARY = ',{"metadata":{"name":'


def as_served(pods):
    """The server leaves the kind off each item, and puts its name first."""
    items = [{"metadata": {"name": ""} | pod["metadata"], "spec": pod["spec"], "status": pod["status"]} for pod in pods]
    return msgspec.json.encode({"kind": "PodList", "metadata": {"resourceVersion": "7"}, "items": items})


def pieces(whole, size):
    return [whole[start : start + size] for start in range(0, len(whole), size)]


@settings(max_examples=40)
@given(st.integers(0, 20), st.integers(5, 30_000), st.sampled_from(["", "ü€", BOUNDARY, f"}}{BOUNDARY}\\"]))
def test_any_cuts_give_the_same_pods_as_decoding_the_whole(count, size, note):
    pods = [objects.pod(0, index, {"waiting": {"message": note}}) for index in range(count)]
    for pod in pods:
        pod["spec"] |= {"runtimeClassName": "nvidia"}
    whole = as_served(pods)

    listing = decode_list(pieces(whole, size), "Pod")

    for pod in pods:
        whole = whole.replace(pod["spec"]["volumes"][-1]["name"].encode(), b"kube-api-access")
    assert listing.items == msgspec.convert(msgspec.json.decode(whole)["items"], list[Pod])
    assert listing.version == "7"


def test_pods_of_one_template_share_it_and_others_do_not():
    pods = [objects.pod(number, 0) for number in range(3)]
    pods[2]["spec"]["containers"][0]["env"][0]["value"] = "other"

    first, second, third = decode_list([as_served(pods)], "Pod").items

    assert first.spec.containers is second.spec.containers
    assert third.spec.containers[0].env[0].value == "other"
    assert second.spec.node_name == "node-0001"


@pytest.mark.parametrize("items", [b"null", b"[]"])
def test_an_empty_list(items):
    assert decode_list([b'{"items":%b,"metadata":{"resourceVersion":"1"}}' % items], "ClusterPolicy") == ([], "1")


def test_a_list_that_is_cut_off_is_an_error_and_not_a_shorter_list():
    whole = as_served(objects.pod(0, index) for index in range(5))

    for end in (0, whole.rindex(BOUNDARY.encode()), len(whole) - 1):
        with pytest.raises(msgspec.DecodeError):
            decode_list(pieces(whole[:end], 4000), "Pod")
