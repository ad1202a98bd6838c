# Targets: python, java, go and orchestrator. Build from the root of the repository:
#
#     docker build -f deploy/Dockerfile --target go -t assay-go .
#
# The base is Debian 12 or later, or an image made from it that has your mirrors and certificates.
# `--runtime docker` builds this too, through an API that has none of BuildKit's syntax.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS system
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      ca-certificates python3 python3-venv socat tini tzdata \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --create-home assay \
 && install --directory --owner assay --group assay /var/cache/assay /run/assay /work \
 && python3 -m venv /opt/assay/venv
# Docker denies namespaces, so there is no use in looking for the sandbox's outer ring.
ENV PATH=/opt/assay/venv/bin:$PATH LANG=C.UTF-8 \
    ASSAY_CACHE_DIR=/var/cache/assay ASSAY_NAMESPACES=off
LABEL assay.image=true

# An editable install of empty packages, so that the sources are only ever copied.
FROM system AS libraries
WORKDIR /opt/assay/src
COPY pyproject.toml constraints.txt ./
RUN for package in services/assay analyzers/assay_analyzers languages/assay_languages \
      proto/assay_proto; do mkdir -p $package && touch $package/__init__.py; done \
 && mkdir deploy && touch deploy/Dockerfile README.md \
 && pip install --quiet --no-cache-dir --constraint constraints.txt --editable .
EXPOSE 7700 7701
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["python", "-IS", "-c", \
    "import http.client as h; c = h.HTTPConnection('localhost', 7701); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]

FROM libraries AS sources
COPY proto/assay_proto proto/assay_proto
COPY languages/assay_languages languages/assay_languages
COPY analyzers/assay_analyzers analyzers/assay_analyzers
COPY services/assay services/assay
RUN python -m compileall -q .

FROM sources AS orchestrator
COPY deploy/Dockerfile deploy/
USER 10001:10001
WORKDIR /work
ENTRYPOINT ["tini", "--", "assay"]
CMD ["serve", "--listen", "0.0.0.0:7700", "--metrics", "0.0.0.0:7701"]

# An analyzer has three parts, and each sees only the sources that it needs, so that few changes
# reach it: the toolchain; the workers and common libraries; and the rest, which is a mere copy.
FROM libraries AS installer
COPY languages/assay_languages/cache.py languages/assay_languages/disk.py \
     languages/assay_languages/errors.py languages/assay_languages/settings.py \
     languages/assay_languages/toolchains.py languages/assay_languages/

FROM installer AS python
USER 10001:10001
COPY proto/assay_proto proto/assay_proto
COPY languages/assay_languages/*.py languages/assay_languages/
COPY languages/assay_languages/sandbox languages/assay_languages/sandbox
COPY languages/assay_languages/python languages/assay_languages/python
COPY analyzers/assay_analyzers analyzers/assay_analyzers
COPY services/assay/containers/warmup.py services/assay/containers/
RUN python -m assay.containers.warmup python
COPY --from=sources /opt/assay/src .
ENTRYPOINT ["tini", "--", "python", "-m", "assay.analyzer", "--language", "python"]
CMD ["--listen", "0.0.0.0:7700", "--metrics", "0.0.0.0:7701"]

FROM installer AS java
USER 10001:10001
COPY languages/assay_languages/java/jdk.py languages/assay_languages/java/
RUN python -c "import asyncio, assay_languages.java.jdk as m; asyncio.run(m.TOOLCHAIN.prefix())" \
 && rm -rf /var/cache/assay/downloads
COPY proto/assay_proto proto/assay_proto
COPY languages/assay_languages/*.py languages/assay_languages/
COPY languages/assay_languages/sandbox languages/assay_languages/sandbox
COPY languages/assay_languages/java languages/assay_languages/java
COPY analyzers/assay_analyzers analyzers/assay_analyzers
COPY services/assay/containers/warmup.py services/assay/containers/
RUN python -m assay.containers.warmup java
COPY --from=sources /opt/assay/src .
ENTRYPOINT ["tini", "--", "python", "-m", "assay.analyzer", "--language", "java"]
CMD ["--listen", "0.0.0.0:7700", "--metrics", "0.0.0.0:7701"]

FROM installer AS go
# For tasks that use cgo.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends g++ \
 && rm -rf /var/lib/apt/lists/*
USER 10001:10001
COPY languages/assay_languages/go/toolchain.py languages/assay_languages/go/overlay.py \
     languages/assay_languages/go/
RUN python -c "import asyncio, assay_languages.go.toolchain as m; asyncio.run(m.TOOLCHAIN.prefix())" \
 && rm -rf /var/cache/assay/downloads
COPY proto/assay_proto proto/assay_proto
COPY languages/assay_languages/*.py languages/assay_languages/
COPY languages/assay_languages/sandbox languages/assay_languages/sandbox
COPY languages/assay_languages/go languages/assay_languages/go
COPY analyzers/assay_analyzers analyzers/assay_analyzers
COPY services/assay/containers/warmup.py services/assay/containers/
RUN python -m assay.containers.warmup go
COPY --from=sources /opt/assay/src .
ENTRYPOINT ["tini", "--", "python", "-m", "assay.analyzer", "--language", "go"]
CMD ["--listen", "0.0.0.0:7700", "--metrics", "0.0.0.0:7701"]
