"""Keys that arrive in one burst, as over a slow link, do what they would do one by one."""

from textual.events import Key

from tests.ui.driving import app_for, until


def burst(app, *parts):
    for part in parts:
        for key, character in [("enter", "\r")] if part == "enter" else zip(part, part, strict=True):
            app.post_message(Key({"/": "slash", ":": "colon", "-": "minus"}.get(key, key), character))


async def test_the_key_after_a_filter_acts_on_its_result(demo):
    async with app_for(demo("daemon-reload")).run_test() as pilot:
        await until(pilot, "device-access-lost")
        burst(pilot.app, "/gpu-3", "enter", "f")
        await until(pilot, "restart-plugin on gpu-3")


async def test_the_key_after_a_command_acts_on_the_screen_that_it_opens(demo):
    async with app_for(demo("daemon-reload")).run_test() as pilot:
        await until(pilot, "device-access-lost")
        burst(pilot.app, ":gpu-2", "enter", "t")
        await until(pilot, "times in UTC")
        assert pilot.app.top.node == "gpu-2"
