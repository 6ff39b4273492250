"""The review page, read over HTTP or in a browser by someone who follows its links and sends its forms."""

import re
import subprocess
import sys
from contextlib import contextmanager
from html import unescape
from pathlib import Path


class Visitor:
    def __init__(self, service, secret, **place):
        self.http, self.place = service.http(), place
        self.http.follow_redirects = True
        self.form_key = re.search(
            r'"form_key" value="(\w+)"', self.http.post("/ui/enter", data={"token": secret}).text
        )[1]

    def get(self, page, **params):
        return self.http.get(f"/ui/{page}", params=self.place | params)

    def post(self, action, form=(), headers=None, **params):
        form = {"form_key": self.form_key, **dict(form)}
        return self.http.post(f"/ui/{action}", params=self.place | params, data=form, headers=headers)

    def follow(self, page, relation):
        found = re.search(f'rel="{relation}" href="(.+?)"', page.text)
        return found and self.http.get(unescape(found[1]))


def statements(page):
    return [unescape(text) for text in re.findall(r'class="statement"[^>]*>(?:<bdi>)?([^<]*)<', page.text)]


def marks(page):
    return [unescape(text) for text in re.findall("<mark>([^<]*)</mark>", page.text)]


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def enter(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")


def sign_in(page, service, space, url=None):
    """It ends on the memories of the org's only space."""
    page.goto(f"{url or service.url}/ui")
    page.get_by_label("Your token").fill(service.token("admin", org=space.org))
    enter(page)
    with page.expect_navigation():
        page.locator(".cards .statement").click()


@contextmanager
def quoth_ui(*arguments):
    """The command as a process of its own, with the link that it printed."""
    command = [Path(sys.executable).with_name("quoth"), "ui", "--no-open", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.terminate()
