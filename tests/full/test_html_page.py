"""The HTML report in headless Chromium, opened from a file with no name resolution."""

import importlib
import json
import re
from pathlib import Path

import pytest

from harness import need_command, need_python
from sample_inputs import (
    DRIFTING_FLOPS,
    EXACT_SAVINGS,
    FRESH_FLOPS,
    HOSTILE_NAMES,
    REPEATED_FLOPS,
    TOTAL_FLOPS,
    Site,
    record_every_layout,
    record_three_sites,
    render,
    shown,
    without_run_time,
    write_clocked_trace,
    write_hostile_trace,
    write_trace,
)

CSS = "css selector"
ARROW_DOWN = "\ue015"


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, *arguments):
        page = Path("report.html").resolve()
        render("html", "-o", page, *arguments)
        self.driver.get(page.as_uri())

    def all(self, selector):
        return self.driver.find_elements(CSS, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def find(self, selector, text):
        return self.all(selector)[[text in found for found in self.texts(selector)].index(True)]

    def column(self, title):
        return self.texts(f"tbody td:nth-child({self.texts('th').index(title) + 1})")

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def requests(self):
        events = [json.loads(e["message"])["message"] for e in self.driver.get_log("performance")]
        sent = [e for e in events if e["method"] == "Network.requestWillBeSent"]
        return [event["params"]["request"]["url"] for event in sent]


@pytest.fixture(scope="module")
def driver():
    need_python("selenium")
    webdriver = importlib.import_module("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = str(need_command("chromium"))
    # The sandbox cannot start as root or in most containers.
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1400,1200"):
        options.add_argument(f"--{flag}")
    options.add_argument("--remote-debugging-pipe")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = webdriver.chrome.service.Service(str(need_command("chromedriver", "chromium-driver")))
    with webdriver.Chrome(options=options, service=service) as started:
        started.get("about:blank")
        yield started


@pytest.fixture
def browser(driver):
    """Whatever a test does, the page must log nothing and ask for nothing but itself."""
    browser = Browser(driver)
    browser.requests()
    browser.prefer("light")
    yield browser
    assert driver.get_log("browser") == []
    asked = {url for url in browser.requests() if not url.startswith("data:")}
    assert asked == {Path("report.html").resolve().as_uri()}


@pytest.fixture
def page(browser):
    browser.open(without_run_time(record_three_sites()))
    return browser


def callers(page):
    return [name.split(" < ")[1].split()[0] for name in page.texts("tbody .name")]


def test_without_clocks_every_share_is_of_flops(page):
    assert page.texts("#overview li .words") == [
        "The linear algebra inside multiply is done about 5 times over for the same inputs. Call "
        "it once, before the loop, unless it also draws random numbers or changes state."
    ]
    assert page.column("Saves") == [f"{EXACT_SAVINGS:.0%}", "–", "–"]
    assert page.column("Headroom") == ["–", f"{DRIFTING_FLOPS / TOTAL_FLOPS / 1.01:.0%}", "–"]
    assert not page.all("#run-card")[0].is_displayed()


def test_with_clocks_every_share_is_of_the_run(browser):
    # Two seconds of other work, then calls for six of eight.
    write_clocked_trace("t.csv", [(2, 10, 6, 0)])
    browser.open("t.csv")
    assert browser.texts("[role=cell]:first-child") == ["60%", "40%"]
    assert (browser.column("Cost"), browser.column("Saves")) == (["60%"], ["54%"])
    assert "60% of the run; 90% of that" in browser.all(".frame")[0].get_attribute("title")
    whole = browser.all(".steps")[0].rect["height"] - 2
    heights = [bar.rect["height"] / whole for bar in browser.all(".steps i")]
    assert heights == pytest.approx([0] * 24 + [0.75] * 96, abs=0.01)
    assert browser.texts("#run-legend .name")[0].endswith("sgemm")


def test_the_ranking_sorts_and_filters(page):
    assert callers(page) == ["repeated", "drifting", "fresh"]
    page.find("th button", "Cost").click()
    assert callers(page) == ["repeated", "drifting", "fresh"]
    page.find("th button", "Cost").click()
    assert callers(page) == ["fresh", "drifting", "repeated"]
    page.find("th button", "Site").click()
    assert callers(page) == ["drifting", "fresh", "repeated"]
    for _ in ("descending", "ascending"):
        page.find("th button", "Saves").click()
        assert callers(page)[0] == "repeated"
    page.all("#filter")[0].send_keys("DRIFT")
    assert callers(page) == ["drifting"]


def test_the_flame_graph_is_sized_by_flops_and_coloured_by_reuse(page):
    whole = page.find(".frame", "all").rect["width"]
    frames = [page.find(".frame", name) for name in ("repeated", "drifting", "fresh")]
    shares = [flops / TOTAL_FLOPS for flops in (REPEATED_FLOPS, DRIFTING_FLOPS, FRESH_FLOPS)]
    assert [frame.rect["width"] / whole for frame in frames] == pytest.approx(shares, abs=0.002)
    repeated, drifting, fresh = (f.value_of_css_property("background-color") for f in frames)
    assert repeated != drifting == fresh
    assert "80% of that is needless" in frames[0].get_attribute("title")


def test_the_flame_graph_zooms_and_leads_to_a_site(page):
    whole = page.find(".frame", "all").rect["width"]
    page.find(".frame", "fresh").click()
    assert [frame.rect["width"] for frame in page.all(".frame")] == [whole] * 3
    page.find(".frame", "sgemm").click()
    assert "fresh" in page.texts("#detail h2")[0]
    assert "fresh" in page.texts("tr.chosen")[0]
    page.find("#crumbs button", "all").click()
    assert page.texts(".frame").count("sgemm") == 3


def test_a_site_shows_advice_path_and_charts(page):
    assert "Hoist it out of the loop" in page.texts(".advice")[0]
    assert page.texts(".path span:first-child") == ["multiply", "repeated", "main"]
    assert "80% with 2\xa0KiB" in page.texts(".cache text")
    steps = [title.split(": ")[1] for title in page.texts(".timeline title")]
    assert steps == ["0% reusable"] + 4 * ["100% reusable"]
    assert len(page.all(".histogram rect")) == 3 * 32

    page.find("tbody tr", "repeated").send_keys(ARROW_DOWN)
    assert "no exact saving" in page.texts(".advice")[0]
    page.find("tbody tr", "fresh").click()
    assert page.texts(".operand .badge")[0] == "sparse"
    heights = [float(bar.get_attribute("height")) for bar in page.all(".histogram rect")[:32]]
    assert heights.index(max(heights)) in (15, 16)


def test_the_other_rankings_have_tabs(browser):
    browser.open("--report", "shapes", record_three_sites())
    assert browser.column("m") == ["32", "16", "8"]
    browser.find("#tabs button", "Structure").click()
    browser.find("tbody tr", "sparse").click()
    assert "fresh" in browser.texts("#detail h2")[0]
    browser.find("#tabs button", "Motifs").click()
    assert ("3", "5") in zip(browser.column("Length"), browser.column("Count"), strict=True)


# The contrast ratios of WCAG 2 between each piece of text and the nearest painted background.
CONTRASTS = """
    const canvas = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    const pixel = (colour) => {
        canvas.clearRect(0, 0, 1, 1);
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        return [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255);
    };
    const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
    const behind = (node) => {
        const colour = pixel(getComputedStyle(node).backgroundColor);
        return colour[3] > 0 ? light(colour) : behind(node.parentElement);
    };
    const hasText = (node) => [...node.childNodes].some((c) => c.nodeType === 3 && c.data.trim());
    const nodes = [...document.querySelectorAll("header *, main *:not(noscript)")].filter(hasText);
    const ratios = nodes.map((node) => {
        const pair = [light(pixel(getComputedStyle(node).color)) + 0.05, behind(node) + 0.05];
        return [Math.max(...pair) / Math.min(...pair), node.textContent];
    });
    return [behind(document.body), ratios];
"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_in_light_and_dark(browser, scheme):
    browser.prefer(scheme)
    browser.open(record_three_sites(calls=50))
    brightness, ratios = browser.driver.execute_script(CONTRASTS)
    assert (brightness > 0.5) == (scheme == "light")
    assert len(ratios) > 50 and min(ratios)[0] >= 4.5, min(ratios)
    browser.all("#theme")[0].click()
    assert (browser.driver.execute_script(CONTRASTS)[0] > 0.5) == (scheme == "dark")


def test_names_stay_text(browser):
    write_hostile_trace()
    browser.open()
    for row, name in zip(browser.all("tbody tr"), HOSTILE_NAMES, strict=True):
        row.click()
        assert browser.texts(".path span")[0] == shown(name)
        assert f"sgemm · {shown(name)}" in browser.texts(".badges .badge")
        assert f"sgemm · {shown(name)}" in browser.texts(".frame")
    assert browser.texts("#overview aside") == [shown(" ".join(HOSTILE_NAMES))]
    assert browser.driver.title.endswith("&lt; · opscope")
    assert (len(browser.all("script")), browser.all("img, a")) == (2, [])
    assert browser.driver.execute_script("return document.body.scrollWidth <= innerWidth")


def test_a_thousand_sites_are_drawn_a_part_at_a_time(browser):
    stacks = [[f"layer{i}", f"block{i // 10}", f"stage{i // 100}", "main"] for i in range(1000)]
    write_trace([Site(stack, rows=i + 1) for i, stack in enumerate(stacks)])
    browser.open()
    assert browser.texts("tbody .name")[:2] == ["layer999 a.c:1", "layer998 a.c:1"]
    assert len(browser.texts("body *")) < 5000
    browser.find("th button", "Site").click()
    scroll = "table.scrollTop = table.scrollHeight; table.dispatchEvent(new Event('scroll'))"
    for _ in range(10):
        browser.driver.execute_script(scroll)
    assert browser.texts("tbody .name") == [f"layer{i} a.c:1" for i in range(1000)]
    for caller in ("stage3", "block35"):
        browser.find(".frame", caller).click()
    assert browser.texts(".frame").count("sgemm") == 10


def test_the_flame_graph_reaches_a_thousand_equal_sites_under_one_caller(browser):
    write_trace([Site([f"layer{i}", "main"], calls=1) for i in range(1000)])
    browser.open()
    assert len(browser.texts(".frame[title^=layer]")) == 1000


def test_every_kind_of_input_makes_a_page(browser, tmp_path):
    layouts = record_every_layout(tmp_path)
    counts = record_three_sites("counts.csv", OPSCOPE_DETAIL="counts")
    for path in (layouts["summary"], layouts["tidy"], counts):
        browser.open(path)
        assert browser.column("Calls") == ["5"] * 3
        assert browser.texts("#overview aside")
        for element in browser.all("tbody tr") + browser.all("#tabs button"):
            element.click()
            assert not re.search("undefined|NaN|null", browser.texts("#columns")[0])
    write_trace([])
    browser.open()
    assert browser.texts("h1") == ["No BLAS call was recorded."]
