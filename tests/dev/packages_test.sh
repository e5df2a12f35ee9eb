#!/usr/bin/env bash
# What ./dev asks of apt, on mock systems. Usage: packages_test.sh DEV
set -euo pipefail
grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release || exit 77
dev=$1
mocks=$(mktemp -d)
trap 'rm -rf "$mocks"' EXIT
for tool in awk bash dirname env grep nproc sed; do ln -s "$(command -v $tool)" "$mocks"; done

mock() {
  { echo '#!/usr/bin/env bash' && cat; } >"$mocks/$1"
  chmod +x "$mocks/$1"
}
mock sudo <<<'"$@"'
mock cmake <<<'echo "cmake ran" >&2; exit 1'
mock dpkg-query <<'MOCK'
for package in $HAS; do [[ $package == ${*: -1} ]] && echo "installed $package"; done
MOCK
mock apt-get <<'MOCK'
[[ $1 == update ]] && exit
[[ $2 == --simulate ]] && echo "Remv $CONFLICT [1.0]" && exit
echo "apt-get $*" >&2
[[ -z $CONFLICT || $* != *--no-remove* ]]
MOCK

# expect INSTALLED CONFLICT WANTED UNWANTED, the last two as patterns.
expect() {
  local output
  output=$(HAS=$1 CONFLICT=$2 PATH=$mocks "$dev" demo 2>&1) || true
  grep -qE -- "$3" <<<"$output" && ! grep -qE -- "$4" <<<"$output" && return
  echo "With '$1' installed, ./dev should say /$3/ and not /$4/: $output" >&2
  exit 1
}

expect '' '' 'apt-get install .*--no-remove .* libboost-program-options-dev gnuplot-nox' 'libboost1'
expect libboost1.81-dev '' ' libboost-program-options1.81-dev' 'options-dev'
expect '' libcgal-dev 'conflict.*would remove libcgal-dev' 'cmake ran'
mock gnuplot </dev/null
expect 'libboost1.74-dev libboost-program-options1.74-dev' '' 'cmake ran' 'boost|gnuplot'

# On a bare system the build runs while the tests' tools are installed, and either may fail.
mock cmake </dev/null
mock ninja <<'MOCK'
echo "ninja ran" >&2
exit "$NINJA_STATUS"
MOCK
mock ctest <<<'echo "ctest ran" >&2'
expect_of_test() {
  local output
  output=$(HAS='' CONFLICT='' NINJA_STATUS=$1 PATH=$mocks "$dev" test 2>&1 | tr '\n' ' ') || true
  grep -qE -- "$2" <<<"$output" && ! grep -qE -- "$3" <<<"$output" && return
  echo "./dev test should say /$2/ and not /$3/: $output" >&2
  exit 1
}
expect_of_test 0 'librapidcheck-dev (ninja ran )?Installing.*chromium.*ctest ran' 'ctest ran.*ninja ran'
expect_of_test 1 'ninja ran' 'ctest ran'
mock g++ </dev/null
expect_of_test 0 'chromium.*ninja ran ctest ran' 'Installing.*Installing'
