# The image for Hibana's pods: the `hibana` command, and Python with the package. A C++ program
# needs no image of its own, since executors fetch it from the driver. From the top of the tree:
#
#     docker build -f kubernetes/Dockerfile -t REGISTRY/hibana .

ARG DEBIAN=trixie

FROM python:3.15-slim-${DEBIAN} AS python

FROM gcc:16-${DEBIAN} AS build
COPY --from=python /usr/local /usr/local
WORKDIR /source
COPY scripts scripts
RUN ldconfig && scripts/packages
COPY . .
RUN python3.15 -m pip wheel --no-deps --wheel-dir /wheels .

# For a Python driver outside the cluster, which must be the same build as its executors.
FROM scratch AS wheel
COPY --from=build /wheels /

FROM python
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libcurl4 \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=from=build,source=/wheels,target=/wheels pip install --no-cache-dir /wheels/*.whl
# By number, so that a namespace which forbids root can tell.
RUN useradd --uid 1000 --create-home hibana
USER 1000
WORKDIR /home/hibana
CMD ["hibana", "--help"]
