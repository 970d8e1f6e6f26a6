import re

import pytest

from linkcast.locations import PROJECT

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page):
    text = page.read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {"__name__": "example"})
    targets = re.findall(r"\]\(([^)#:]+)[)#]", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
