from stores.python_programs import *  # noqa: F403
