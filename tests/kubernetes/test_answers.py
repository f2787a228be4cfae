from clusters.answers import *  # noqa: F403
