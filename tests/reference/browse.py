"""Uses a report as a reader would, in Chromium, from disk. usage: browse.py CASE RUN_FOLDER"""

import io
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas
from playwright.sync_api import expect, sync_playwright

MARKUP = '<svg onload="alert(1)"></script>'


def listed(page):
    return page.locator("tbody th").all_inner_texts()


def download(page, figure, button):
    with page.expect_download() as waiting:
        page.locator(figure).get_by_role("button", name=button).click()
    return Path(waiting.value.path()).read_bytes()


def table(page, run):
    assert listed(page)[0] == "plant" and len(listed(page)) == 5
    page.get_by_label("Word").fill("BAN")
    assert listed(page) == ["bank"]
    page.get_by_label("Word").fill("")
    for label, value, words in (
        ("Kind", "semantic", ["plant"]),
        ("From", "1940", []),
        ("From", "1930", ["plant"]),
        ("Part of speech", "verb", []),
        ("Part of speech", "noun", ["plant"]),
        ("Size", "0.4", ["plant"]),
    ):
        page.get_by_label(label).select_option(value)
        assert listed(page) == words, (label, value)
    page.reload()
    assert listed(page) == ["plant"]
    page.goto((run / "report/index.html").as_uri())
    page.get_by_role("button", name="Word").click()
    assert listed(page) == ["bank", "plant", "sing", "कल", "数字"]
    page.get_by_role("button", name="Word").click()
    assert listed(page)[0] == "数字"
    changes = pandas.read_csv(io.BytesIO(download(page, "#changes", "Table")), sep="\t", index_col="epoch")
    assert changes["semantic changes"].to_dict() == {year: int(year == 1930) for year in range(1900, 1960, 10)}


def sentences(page, run):
    page.get_by_role("link", name="plant").click()
    page.locator('[data-cell="2 4"]').click()
    for role in "tr":
        quotes = page.locator(f"[data-role={role}] li").all_inner_texts()
        assert quotes and all("steel" in quote and "1940" in quote for quote in quotes)
    assert set(page.locator("mark").all_inner_texts()) == {"plant"}
    address = page.url
    page.goto("about:blank")
    page.goto(address)
    expect(page.locator(".chosen")).to_have_attribute("data-cell", "2 4")
    colour = page.locator(".chosen").evaluate("point => getComputedStyle(point).fill")
    expect(page.locator("cite .swatch").first).to_have_css("background-color", colour)
    page.locator("[data-use]").last.click()
    expect(page.locator("#mapped")).to_contain_text("steel")
    expect(page.locator("#path")).to_contain_text("garden")
    expect(page.locator("#path")).to_contain_text("factory")


def downloads(page, run):
    page.get_by_role("link", name="plant").click()
    svg = download(page, "#history", "SVG")
    assert svg == subprocess.check_output(["sensedrift", "plot", run, "plant"]).strip()
    assert MARKUP[:20] in "".join(ElementTree.fromstring(svg).itertext())
    assert struct.unpack(">4sI", download(page, "#history", "PNG")[12:20]) == (b"IHDR", 3040)
    numbers = pandas.read_csv(io.BytesIO(download(page, "#history", "Table")), sep="\t").dropna(subset="count")
    shares = pandas.read_csv(run / "tables/shares.tsv", sep="\t").query("word == 'plant'")
    assert sorted(numbers["fitted"]) == sorted(shares["fitted"])
    page.get_by_label("Show").select_option("frequency")
    expect(page.locator("#history")).to_contain_text("uses per million words")
    page.get_by_label("Split by").select_option("genre")
    by_genre = pandas.read_csv(io.BytesIO(download(page, "#history", "Table")), sep="\t")
    assert by_genre.groupby("part")["count"].sum().to_dict() == {"fiction": 240, "news": 240}
    for figure in ("#history", "#map", "#path"):
        ElementTree.fromstring(download(page, figure, "SVG"))


def keyboard(page, run):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        raise AssertionError(f"the keyboard cannot reach {selector}")

    tab_to("[name=search]")
    page.keyboard.type("plant")
    tab_to("tbody a")
    page.keyboard.press("Enter")
    page.wait_for_selector("#history svg")
    tab_to("#history button")
    with page.expect_download():
        page.keyboard.press("Enter")
    tab_to("[name=epoch]")
    page.keyboard.type("1950")
    expect(page.locator("[data-role=t] cite").first).to_contain_text("1950")


def text(page, run):
    for word, quoted in (("कल", "वह कल"), ("数字", "数字"), ("bank", MARKUP)):
        page.goto((run / "report/index.html").as_uri())
        page.get_by_label("Word").fill(word)
        page.get_by_role("link", name=word).click()
        expect(page.locator("mark").first).to_have_text(word)
        expect(page.locator("[data-role=t]")).to_contain_text(quoted)
        assert page.locator("[onload]").count() == 0
    page.goto((run / "report/word.html").as_uri() + "?word=plan<b>")
    expect(page.locator("#summary")).to_contain_text("plant")


def methods(page, run):
    page.get_by_role("link", name="Methods").click()
    expect(page.locator("#settings")).to_contain_text("fdr")
    prose = " ".join(page.locator("main").inner_text().split())
    assert "5 words through 6 epochs, from 1900 to 1950" in prose and "rate of 5%" in prose and "own.csv" in prose
    assert str(run.parent) not in prose and "quartic" not in prose


def every_page(page, run):
    for word in listed(page):
        page.goto((run / "report/word.html").as_uri() + "?word=" + word)
        expect(page.locator("figure svg").first).to_be_visible()
    page.get_by_role("link", name="Methods").click()
    expect(page.locator("#settings")).to_contain_text("method")


def spaces_only(page, run):
    page.get_by_label("Word").fill("plant")
    page.get_by_role("link", name="plant").click()
    expect(page.locator("#path")).to_contain_text("factory")
    expect(page.locator("#history")).to_be_hidden()


def tables_in_pandas(page, run):
    for file in (run / "tables").glob("*.tsv"):
        frame = pandas.read_csv(file, sep="\t", keep_default_na=False, na_values=[""])
        assert frame.shape == (len(file.read_text().splitlines()) - 1, file.read_text().split("\n")[0].count("\t") + 1)
        assert "word" not in frame or frame["word"].notna().all()
    assert MARKUP in "".join(pandas.read_csv(run / "tables/senses.tsv", sep="\t")["gloss"].dropna())


def main(case, run):
    faults = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: faults.append("a dialog opened"))
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or faults.append(sent.url))
        page.goto((run / "report/index.html").as_uri())
        try:
            globals()[case](page, run)
        finally:
            assert not faults, faults


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve())
