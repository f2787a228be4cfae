# The set-up that the scripts share. Source it. It writes to standard error only.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build/release
venv=$root/build/venv

# Debian 12's default Boost is too old; later releases' default will do.
boost=$(grep -qs '^12\.' /etc/debian_version && echo 1.81 || true)

build_packages=(
  binutils ccache ninja-build patchelf pkg-config
  libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc libssl-dev
  "libboost$boost-dev" libeigen3-dev libhwy-dev
  libcli11-dev libfmt-dev nlohmann-json3-dev libsnappy-dev
  libxxhash-dev libisal-dev libexpat1-dev libzstd-dev libutf8proc-dev libxlsxwriter-dev
  libcurl4-openssl-dev node-d3 node-dagre-layout
  "libboost-graph$boost-dev" libgmock-dev libgtest-dev librapidcheck-dev
)
test_packages=(chromium dpkg-dev file fish git man-db zsh)
lint_packages=(clang-format-22 clang-tidy-22 git libomp-22-dev)

say() { echo "hibana: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian, so nothing is installed. If a step fails, you lack one of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if (($(id -u) != 0)); then
    command -v sudo >/dev/null ||
      fail "packages are missing. Have root run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  {
    "${as_root[@]}" apt-get update -qq &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}"
  } </dev/null >&2 || fail "that failed. Have root run: apt-get install ${missing[*]}"
}

configure() {
  command -v cmake >/dev/null || fail "CMake 4.4 or later is missing"
  command -v "${CXX:-g++}" >/dev/null || fail "GCC 16 or later is missing"
  install_python_group build
  [[ $build/build.ninja -nt $root/CMakePresets.json ]] || cmake -S "$root" --preset "${build##*/}" >&2
}

# Builds the given targets, or everything.
build_targets() {
  configure
  cmake --build "$build" --target "${@:-all}" | sed -u '/Re-checking globbed\|^ninja: no work/d' >&2
}

# Usage: install_python_group GROUP [VIRTUAL_ENVIRONMENT [PYTHON]]
# Installs a dependency group of pyproject.toml.
install_python_group() {
  local group=$1 folder=${2:-$venv} python=${3:-python3.15}
  cmp -s "$root/pyproject.toml" "$folder/$group.installed" && return
  command -v "$python" >/dev/null || fail "$python is missing"
  say "installing the Python packages of the group \"$group\" in $folder"
  [[ -x $folder/bin/pip ]] || "$python" -m venv --upgrade-deps "$folder" >&2
  "$folder/bin/pip" install --quiet --group "$root/pyproject.toml:$group" >&2
  cp "$root/pyproject.toml" "$folder/$group.installed"
}

# Puts Hadoop's servers, and the program that runs them for tests, in build/hadoop.
install_hadoop() {
  local source=$root/tests/support/hadoop jars=$root/build/hadoop
  command -v mvn >/dev/null || fail "Maven 3.10 and Java 25 or later are missing"
  if ! cmp -s "$source/pom.xml" "$jars/pom.xml"; then
    say "fetching Hadoop into $jars"
    rm -rf "$jars"
    MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" mvn --batch-mode --quiet \
      --file "$source/pom.xml" dependency:copy-dependencies -DoutputDirectory="$jars" >&2
    cp "$source/pom.xml" "$jars"
  fi
  [[ $jars/classes/Servers.class -nt $source/Servers.java ]] ||
    javac -J-XX:TieredStopAtLevel=1 -proc:none -cp "$jars/*" -d "$jars/classes" "$source/Servers.java"
}

# Puts an S3 server in build/seaweedfs.
install_seaweedfs() {
  [[ -x $root/build/seaweedfs/bin/weed ]] && return
  command -v micromamba >/dev/null || fail "micromamba is missing"
  say "fetching SeaweedFS into $root/build/seaweedfs"
  micromamba create --quiet --yes --prefix "$root/build/seaweedfs" --channel conda-forge seaweedfs >&2
}
