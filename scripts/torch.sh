#!/usr/bin/env bash
# Builds patience with the libtorch back end, installing libtorch first if need be.
#
#   scripts/torch.sh              build ./patience
#   scripts/torch.sh COMMAND...   run COMMAND with the settings that the tag needs,
#                                 as in: scripts/torch.sh go test -tags torch ./train/...
#
# LIBTORCH        a copy of libtorch 2.1.0 to use: the folder that holds include/ and lib/
# PATIENCE_TOOLS  where to install; the default is ~/.cache/patience
#
# It changes neither Go's settings nor the sources in the module cache.
set -euo pipefail

version=2.1.0 # the one that gotch v0.9.1 binds
tools=${PATIENCE_TOOLS:-$HOME/.cache/patience}
libtorch=${LIBTORCH:-$tools/libtorch}

fail() {
  echo "$0: $*" >&2
  exit 1
}

[[ $(uname -s) == Linux ]] || fail "the libtorch back end builds on Linux only"
compiler=$(command -v "${CXX:-g++}") || fail "a C++ compiler is needed: install g++, or set CXX"

if [[ -z ${LIBTORCH:-} && ! -e $libtorch/lib/libtorch.so ]]; then
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "install micromamba, mamba or conda, or set LIBTORCH to a copy of libtorch $version"
  echo "Installing libtorch $version (1.3 GB) into $libtorch" >&2
  "$conda" create --yes --quiet --prefix "$libtorch" --override-channels --channel conda-forge \
    "libtorch=$version=cpu_mkl*" >&2
fi

header=$libtorch/include/torch/csrc/api/include/torch/version.h
[[ -e $libtorch/lib/libtorch.so && -e $header ]] ||
  fail "$libtorch: no libtorch here: name the folder that holds include/ and lib/libtorch.so"
grep -qF "\"$version\"" "$header" || fail "$libtorch: this is not libtorch $version, which gotch needs"
libtorch=$(cd "$libtorch" && pwd)

# gotch always links CUDA's libraries, some of which need the GPU's driver, but calls none.
# An empty archive stands in for each, and libtorch loads those that it needs.
mkdir -p "$tools/gotch"
work=$(cd "$tools/gotch" && pwd)
for name in cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt c10_cuda torch_cuda; do
  echo '!<arch>' >"$work/lib$name.a"
done

# gotch asks for -O3, which doubles the time to build its thin bindings and gains nothing.
printf '#!/usr/bin/env bash\nexec %q "$@" -O0 -g0\n' "$compiler" >"$work/c++.new"
chmod +x "$work/c++.new"
mv "$work/c++.new" "$work/c++"

export CGO_ENABLED=1 CXX="'$work/c++'" GOTCH_CACHE=$work
export CGO_CXXFLAGS="-isystem '$libtorch/include' -isystem '$libtorch/include/torch/csrc/api/include'"
# Nothing names a symbol of libtorch.so itself, but it is what brings in CUDA's kernels.
export CGO_LDFLAGS="'-L$work' '-L$libtorch/lib' '-Wl,-rpath,$libtorch/lib'"
CGO_LDFLAGS+=" -Wl,--push-state,--no-as-needed -ltorch -Wl,--pop-state"
if ! grep -qa __cxx11 "$libtorch/lib/libc10.so"; then
  CGO_CXXFLAGS+=" -D_GLIBCXX_USE_CXX11_ABI=0"
fi

if (($# > 0)); then
  exec "$@"
fi
cd "$(dirname "$0")/.."
echo "Building; the first time takes about two minutes" >&2
go build -tags torch -o patience ./cmd/patience
echo "Built $PWD/patience" >&2
