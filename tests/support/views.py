"""Finding things on a page, as a reader would."""

VIEWS = ["Jobs", "Lineage", "Timeline", "Shuffles", "Memory", "Loops", "Failures", "Settings"]


def view(page, name):
    """Goes to a tab, and gives what it shows."""
    page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()
    shown = page.locator(f"[data-view={name.lower()}]")
    shown.wait_for()
    return shown


def card(within, title):
    heading = within.page.get_by_role("heading", name=title, exact=True)
    return within.locator(".card").filter(has=heading)


def tile(within, label):
    term = within.page.get_by_role("term").get_by_text(label, exact=True)
    return within.locator(".tile").filter(has=term).locator("dd").first


def rows(within):
    return within.locator("tbody tr")


def state(page):
    return page.locator("header .badge")


def read_off(chart, *keys):
    """Presses keys in a chart, and gives the note that appears."""
    for key in keys:
        chart.get_by_role("group").press(key)
    return chart.get_by_role("status")
