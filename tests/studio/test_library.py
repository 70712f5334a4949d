"""Examples, thumbnails and titles."""

from playwright.sync_api import expect

from tests.studio.gestures import download, marked_wall, upload, visit


def test_an_example_says_what_it_is_and_can_be_reset(page, server):
    client = server.visitor()
    name = client.get("/library").json()["examples"][0]["name"]
    example = client.post("/examples", params={"name": name}).json()["id"]
    page.evaluate("id => localStorage.intonacoProject = id", example)
    visit(page)
    page.click("#clear")
    expect(page.locator("#status")).to_contain_text("Brush over the damage")
    page.get_by_role("button", name="Reset the example").click()
    page.click("#question .primary")
    expect(page.locator("#status")).to_contain_text("an example, and its damage is already marked")
    expect(page.locator("#redo")).to_be_disabled()
    assert client.get("/examples/thumbnail", params={"name": name}).content[:2] == b"\xff\xd8"


def test_a_title_names_the_exports_and_travels_with_the_project(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    page.get_by_role("button", name="Rename").click()
    page.fill("#question input", "<Apse> 1/2 壁画")
    page.keyboard.press("Enter")
    expect(page.locator("#name")).to_have_text("<Apse> 1/2 壁画")
    report = download(page, "report", tmp_path).read_text("utf-8")
    assert "<b>&lt;Apse&gt; 1/2 壁画</b> (wall.png)" in report
    archive = download(page, "project", tmp_path)
    assert archive.name == "-Apse- 1-2 壁画.intonaco"
    page.click("#open")
    card = page.locator("#projects li").first
    expect(card).to_contain_text("<Apse> 1/2 壁画")
    expect(card.locator("img")).to_have_js_property("naturalWidth", picture.shape[1])
    upload(page, "wall", archive)
    expect(page.locator("#name")).to_have_text(archive.stem)
