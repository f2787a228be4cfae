from stores.contract import *  # noqa: F403
