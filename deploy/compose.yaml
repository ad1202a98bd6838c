# Three analyzers that stay warm, and a command that scores with them. From the repository's root:
#
#     mkdir -p -m 777 runs
#     docker compose -f deploy/compose.yaml run --rm score \
#         examples/tasks.jsonl examples/responses.jsonl --out runs/compose
#
# They talk over Unix sockets in a volume, so no port is open and no certificate is needed.
name: assay

x-build: &build
  context: ..
  dockerfile: deploy/Dockerfile
  args:
    BASE: ${ASSAY_DOCKER_BASE:-debian:bookworm-slim}

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

# The ceilings suit two jobs with the default limits.
x-analyzer: &analyzer
  <<: *confined
  restart: unless-stopped
  volumes: ["sockets:/run/assay"]
  cpus: 2
  mem_limit: 10g
  memswap_limit: 10g
  pids_limit: 8192

services:
  python:
    <<: *analyzer
    image: assay-python
    build: { <<: *build, target: python }
    command: --listen unix:/run/assay/python.sock --metrics 127.0.0.1:7701 --jobs 2

  java:
    <<: *analyzer
    image: assay-java
    build: { <<: *build, target: java }
    command: --listen unix:/run/assay/java.sock --metrics 127.0.0.1:7701 --jobs 2

  go:
    <<: *analyzer
    image: assay-go
    build: { <<: *build, target: go }
    command: --listen unix:/run/assay/go.sock --metrics 127.0.0.1:7701 --jobs 2

  score:
    <<: *confined
    profiles: [score]
    image: assay-orchestrator
    build: { <<: *build, target: orchestrator }
    entrypoint:
      - tini
      - --
      - assay
      - score
      - --analyzer=python=unix:/run/assay/python.sock
      - --analyzer=java=unix:/run/assay/java.sock
      - --analyzer=go=unix:/run/assay/go.sock
    network_mode: none
    healthcheck: { disable: true }
    volumes: ["sockets:/run/assay", "${PWD:-..}:/work"]
    depends_on:
      python: { condition: service_healthy }
      java: { condition: service_healthy }
      go: { condition: service_healthy }

volumes:
  sockets:
