#!/bin/bash
# make-image.sh PROGRAM NAME:TAG ROOT ARCHIVE: an image of one program, in docker-archive form.
set -euo pipefail
program=$1 name=$2 root=$3 archive=$4
work=$archive.work
install -D --target-directory "$work/files/bin" "$program"
cd "$work"
mkdir --mode 1777 files/tmp
# conda-forge's servers need no library, but do name the loader.
install -D --target-directory files/lib64 "$root/usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2"
tar -C files -cf layer.tar .
cat > config.json << JSON
{"architecture": "amd64", "os": "linux", "config": {"Env": ["PATH=/bin"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum layer.tar | cut -d' ' -f1)"]}}
JSON
echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"$name\"], \"Layers\": [\"layer.tar\"]}]" > manifest.json
tar -cf "$archive" manifest.json config.json layer.tar
rm -r "$work"
