"""What every kind of storage must do. A suite says `from stores.contract import *`.

It gives the fixture `store`, an empty folder there, as an object with these members:

    url(name)           the URL of a name in the folder
    write(name, bytes)  these three go through a client other than Hibana
    read(name)
    names()             every file below the folder, hidden or not, by its path from there
    inside              words to put before a command, such as those of `nsenter`
    environment         all the variables of a command
"""

from dataclasses import dataclass

import pytest

pytest.register_assert_rewrite("stores.contract")


@dataclass
class OnStore:
    """A `Program` that reaches the store. In a line, `@` stands for the URL of the folder."""

    program: object
    store: object

    def words(self, line):
        return self.program.command(line.replace("@", self.store.url("")))

    def command(self, line):
        variables = (f"{name}={value}" for name, value in self.store.environment.items())
        return [*self.store.inside, "env", "-i", *variables, *self.words(line)]

    def __call__(self, line, status=0, **variables):
        first, *rest = [*self.store.inside, *self.words(line)]
        wrapped = type(self.program)(first, self.program.master, self.program.folder)
        return wrapped("", *rest, status=status, env=self.store.environment | variables)


def stored(store, folder):
    """The contents of each file below a folder of the store."""
    start = folder + "/"
    return {
        name.removeprefix(start): store.read(name)
        for name in store.names()
        if name.startswith(start)
    }


def on_disk(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
