import pytest
from playwright.sync_api import expect
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from engine.languages import translate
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


def test_it_is_styled_and_in_the_users_language(browser, form):
    with browser.new_page() as page:
        body = form("fr, es-MX;q=0.8, en;q=0.5")
        page.route(STUDIO, lambda route: route.fulfill(body=body, content_type="text/html"))
        page.goto(STUDIO)
        expect(page.get_by_role("button")).to_have_css("background-color", "rgb(168, 72, 42)")
        assert page.inner_text("label") == translate("es", "Password")
        page.select_option("select", "zh")
        page.reload()
        assert page.inner_text("label") == translate("zh", "Password")
