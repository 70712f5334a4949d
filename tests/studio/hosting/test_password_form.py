import pytest
from playwright.sync_api import expect
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from studio.web.hosting.password import Password

STUDIO, HOST = "http://127.0.0.1:7901/", "http://127.0.0.1:7902/"  # answered inside the browser


@pytest.fixture(scope="module")
def form():
    client = TestClient(Password(PlainTextResponse("The studio"), "lime"))
    headers = {"accept": "text/html"}
    return lambda language: client.get("/", headers=headers | {"accept-language": language}).text


def test_in_a_frame_it_offers_a_tab_of_its_own(browser, form):
    with browser.new_context() as context:
        context.route(
            STUDIO, lambda route: route.fulfill(body=form("en"), content_type="text/html")
        )
        frame = f'<iframe src="{STUDIO}" width="600" height="600"></iframe>'
        context.route(HOST, lambda route: route.fulfill(body=frame, content_type="text/html"))
        page = context.new_page()
        page.goto(HOST)
        with page.expect_popup() as opened:
            page.frame_locator("iframe").get_by_text("its own tab").click()
        expect(opened.value.get_by_label("Password")).to_be_visible()
        expect(opened.value.get_by_text("its own tab")).to_be_hidden()
        assert opened.value.url == STUDIO


def test_it_is_in_the_browsers_language(form):
    assert "propia pestaña" in form("fr, es-MX;q=0.8, en;q=0.5")
