"""How an answer finds its network when a notebook shows it."""

import weakref
from collections import deque
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from hibana.graph._network import Network

#: `roads.without("bridge").route(a, b)` would lose its network before it is shown.
_latest: deque[Network] = deque(maxlen=1)


class OnNetwork:
    """An answer that is shown on a small network. It does not keep that network alive."""

    def _on(self, network: Network) -> Self:
        if network._is_small:
            vars(self)["_network"] = weakref.ref(network)
            _latest.append(network)
        return self

    def _picture(self) -> str:
        network = vars(self).get("_network", lambda: None)()
        return "" if network is None else network._picture(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_network"}
