#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image.
set -euo pipefail
source_folder=$(dirname "$(realpath "$0")")

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends patchelf python3

# The programs use the libraries that came with them, and not this system's.
cp -r "$source_folder/mrlab" /opt/
chmod -R a+rX,go-w /opt/mrlab
chmod a+x /opt/mrlab/bin/* /opt/mrlab/lib/*
patchelf --set-interpreter /opt/mrlab/lib/ld-linux*.so.* --force-rpath --set-rpath /opt/mrlab/lib /opt/mrlab/bin/*
/opt/mrlab/bin/mrlab --version
chmod 700 "$source_folder"
