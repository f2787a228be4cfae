"""What the suites of all kinds of cluster share."""

import pytest

pytest.register_assert_rewrite("clusters.answers", "clusters.hosts", "clusters.terminal")
