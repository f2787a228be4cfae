"""Reading what a report has drawn, from Playwright's page."""

import pytest

on_threads = pytest.mark.parametrize("master", ["local[2]"], ids=["threads"])
on_executors = pytest.mark.parametrize("master", ["local-cluster[2,1,2048]"], ids=["executors"])
HOSTILE = ["<i>hub</i>", "</script>", "<!--", "a&amp;b", "\"quoted\", 'x'", "$x$", "<img src=x>"]


def labels(page, selector):
    """What each mark says when it is pointed at."""
    page.locator(f"{selector}[aria-label]").first.wait_for(state="attached")
    return page.locator(selector).evaluate_all("all => all.map(mark => mark.ariaLabel)")


def places(page):
    """Each dot's place in the first map, by its name."""
    labels(page, ".answer circle")
    find = "all => all.map(dot => [dot.dataset.name, [dot.cx.baseVal.value, dot.cy.baseVal.value]])"
    return dict(page.locator(".answer circle").evaluate_all(find))


def result(page):
    """The rows of the card of the result, as `csv.DictReader` would give them."""
    card = page.locator(".result")
    card.wait_for()
    if card.get_by_role("button").count():
        card.get_by_role("button").click()
    cells = "all => all.map(row => [...row.cells].map(cell => cell.textContent))"
    names, *rows = card.locator("tr").evaluate_all(cells)
    return [dict(zip(names, row, strict=True)) for row in rows]


def frames(page):
    """Moves the slider through each frame. Gives its sentence, its bars and its dots."""
    labels(page, ".search circle")
    return page.locator(".search").evaluate("""card => {
        const slider = card.querySelector('input');
        const all = (selector, read) => [...card.querySelectorAll(selector)].map(read);
        return Array.from({length: Number(slider.max) + 1}, (_, index) => {
            slider.value = index;
            slider.dispatchEvent(new Event('input'));
            return {
                sentence: card.querySelector('.frame').textContent,
                work: all('.partitions .numeric', bar => bar.textContent),
                dots: all('circle', dot => [dot.dataset.name, dot.classList[0], dot.ariaLabel]),
            };
        });
    }""")


def has_no_markup(page):
    return page.locator("body i, body img").count() == 0
