#!/bin/sh
# Runs a command against the Docker engine in DOCKER_HOST or, without one, against an engine of its
# own, which needs root on Debian. That one leaves the machine's firewall alone and pulls no image.
set -eu

if [ -n "${DOCKER_HOST:-}" ]; then
    exec "$@"
fi
if [ "$(id -u)" != 0 ]; then
    echo "Set DOCKER_HOST to the engine to test on, or run this as root to have one started." >&2
    exit 2
fi
if ! command -v dockerd >/dev/null || ! command -v debootstrap >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        docker.io debootstrap >/dev/null
fi

# The images stay here between runs.
home=${ASSAY_CACHE_DIR:-$HOME/.cache/assay}/test-engine
mkdir -p "$home"
echo '{}' >"$home/daemon.json"
run=$(mktemp -d)
export DOCKER_HOST="unix://$run/docker.sock" ASSAY_DOCKER_BASE=assay-test-base ASSAY_DOCKER_NETWORK=host
dockerd --host "$DOCKER_HOST" --config-file "$home/daemon.json" --data-root "$home/data" \
    --exec-root "$run/exec" --pidfile "$run/pid" --iptables=false --ip-forward=false --bridge=none \
    >"$home/log" 2>&1 &
engine=$!
trap 'kill $engine && wait $engine; umount -q "$run/exec/netns/default" || :; rm -rf "$run"' EXIT
trap 'exit 130' INT TERM
until docker info >/dev/null 2>&1; do
    kill -0 $engine 2>/dev/null || { tail "$home/log" >&2; exit 2; }
    sleep 0.5
done

if ! docker image inspect $ASSAY_DOCKER_BASE >/dev/null 2>&1; then
    debootstrap --variant=minbase --include=ca-certificates bookworm "$run/base" >/dev/null
    # It trusts what this machine trusts, such as a company's proxy.
    cp -RL /usr/local/share/ca-certificates "$run/base/usr/local/share"
    chroot "$run/base" update-ca-certificates >/dev/null
    trusted=/etc/ssl/certs/ca-certificates.crt
    tar --create --directory "$run/base" . |
        docker import --change "ENV SSL_CERT_FILE=$trusted PIP_CERT=$trusted" - $ASSAY_DOCKER_BASE
fi
"$@"
