#!/usr/bin/env bash
# Installs manyarms, moves it, and uses it as someone who has never seen its source.
# Usage: install_test.sh SOURCE_DIR BUILD_DIR
set -euo pipefail
source_dir=$1
build_dir=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix="$scratch/moved prefix"
examples="$prefix/share/doc/manyarms/examples"
quickly=-DCMAKE_BUILD_TYPE=None # It neither optimises nor writes symbols.
unset MANYARMS_PLUGIN_PATH CMAKE_PREFIX_PATH CMAKE_BUILD_TYPE CXX CXXFLAGS

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" ]] && grep -qE -- "$2" <<<"$output" && return
  fail "${*:3} gave status $status, and should give $1 and /$2/:"$'\n'"$output"
}

# build SOURCE FOLDER [OPTION...]
build() {
  cmake -S "$1" -B "$2" "${@:3}" >/dev/null
  cmake --build "$2" >/dev/null
}

# Runs the commands that `manyarms new` prints.
follow() { "$@" | grep '^  ' | bash -e; }

test_four_commands() {
  manyarms new policy Mine --dir mine >/dev/null
  cmake -S mine -B mine/build >/dev/null && cmake --build mine/build >/dev/null
  expect 0 'Mine passed' manyarms check Mine --plugin mine/build
  expect 0 'Mine +[0-9]' manyarms run --plugin mine/build --policy Mine --policy klUCB --means 0.2,0.5,0.8
  expect 0 'rare rewards' manyarms tournament mine/experiment.toml --plugin mine/build --repetitions 5
  [[ $(nm -D --defined-only --format=just-symbols mine/build/*.so) == manyarms_entry ]] ||
    fail "a plugin exports more than its entry"
}

test_other_kinds() {
  CXX=clang++ expect 0 'Test passed' follow manyarms new arm Test --dir 'an arm'
  expect 0 'Steps passed' follow "$build_dir/bin/manyarms" new learner Steps
  expect 0 'Radio passed' follow manyarms new player Radio
  expect 0 "manyarms_DIR:PATH=$build_dir/" cat steps/build/CMakeCache.txt
}

test_example_plugins() {
  build "$examples/plugins" tutorial "$quickly"
  for name in RootBonus WinStay Matching WarmUp 'WarmUp(policy=WinStay)' Jackpot InTurn; do
    expect 0 ' passed' manyarms check "$name" --plugin tutorial
  done
  expect 0 'InTurn +2,?500' manyarms run --plugin tutorial --policy InTurn --means 0.25,0.75
}

test_embedding() {
  build "$examples/embedding" embedding
  expect 0 'and 9[0-9]{3} times' embedding/drive
  expect 0 'SparseklUCB.*regret 1[2-4][0-9]\.' embedding/compare
  expect 0 '^100%' embedding/resume
  expect 0 Thompson cat study/summary.csv
  if nm -DC --defined-only --format=just-symbols "$prefix/lib/libmanyarms.so" | grep -v '^manyarms::api::'; then
    fail "the library exports more than its API"
  fi
}

# Also shows that the installed headers need nothing but a standard library.
test_libcxx() {
  mkdir foreign
  (cd "$prefix/include" && printf '#include <%s>\n' manyarms/*.h*) >foreign/headers.cpp
  if grep -rE '#include ("|<[a-zA-Z0-9]+/)' "$prefix/include" | grep -v '<manyarms/'; then
    fail "an installed header includes another library's"
  fi
  cp "$source_dir/tests/fixtures/broken/broken.cpp" "$examples/plugins/warm_up.cpp" foreign
  cat >foreign/CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.17)
project(foreign LANGUAGES CXX)
find_package(manyarms REQUIRED)
manyarms_add_plugin(broken broken.cpp headers.cpp)
manyarms_add_plugin(warm_up warm_up.cpp)
CMAKE
  CXX=clang++ CXXFLAGS=-stdlib=libc++ build foreign foreign/build "$quickly"
  local run=(manyarms run --means '0.2,0.8' --repetitions 5 --format csv --plugin)
  expect 0 'WarmUp passed' manyarms check WarmUp --plugin foreign/build
  [[ $("${run[@]}" foreign/build --policy WarmUp) == "$("${run[@]}" tutorial --policy WarmUp)" ]] ||
    fail "clang++ with libc++ plays another game than g++"
  # These words are libc++'s own.
  expect 1 'stoul: no conversion' "${run[@]}" foreign/build --policy Throws
  expect 2 'nothing suits it' "${run[@]}" foreign/build --policy Refuses
  expect 2 'WarmUp: TakeFixedArm: armIndex' "${run[@]}" foreign/build --policy 'WarmUp(policy=TakeFixedArm(arm=7))'
}

test_fetch_content() {
  git init -q -b main origin
  cp -r "$source_dir"/{CMakeLists.txt,arms,cmake,core,plugins,policies,runner,tests} origin
  git -C origin add .
  git -C origin -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm Snapshot
  build "$examples/fetch_content" fetched -DMANYARMS_URL="file://$PWD/origin" "$quickly"
  expect 0 'WinStay passed' manyarms check WinStay --plugin fetched
  [[ $(find fetched -name '*.cpp.o' | wc -l) == 1 ]] || fail "FetchContent built more than the plugin"
  if grep -i boost fetched/CMakeCache.txt; then fail "FetchContent looked for Boost"; fi
}

# completions WORD... prints what bash would offer for the last word.
completions() {
  COMP_WORDS=(manyarms "$@") COMP_CWORD=$#
  _manyarms
  echo "${COMPREPLY[*]}"
}

test_manuals() {
  local page="$prefix/share/man/man1/manyarms.1"
  expect 0 'manyarms check SPEC' cat "$page"
  expect 0 'time\\-limit' cat "$page"
  # shellcheck source=runner/cli/manual/manyarms.bash disable=SC1091
  source "$prefix/share/bash-completion/completions/manyarms"
  expect 0 '^tournament$' completions tour
  expect 0 '^--policy$' completions run --shuffle --pol
  expect 0 '^SparseklUCB$' completions run --policy sparsek
  expect 0 '^Mine$' completions run --plugin = mine/build --policy = Min
  expect 0 '^Bernoulli$' completions run --family Bern
  expect 0 '^Mine$' completions check --plugin mine/build Min
  expect 0 '^json$' completions list --format j
  expect 0 '^policy arm learner player$' completions new ''
}

test_debian_package() {
  cpack --config "$build_dir/CPackConfig.cmake" -B package -D CPACK_DEBIAN_COMPRESSION_TYPE=none >/dev/null
  expect 0 'libboost-program-options.*libcsv' dpkg-deb --field package/*.deb Depends
  expect 0 gnuplot dpkg-deb --field package/*.deb Recommends
  if dpkg-deb --field package/*.deb Depends | grep -E 'mpi|gnuplot|-dev'; then
    fail "the package requires what is optional"
  fi
  dpkg-deb --extract package/*.deb unpacked
  expect 0 "$PWD/unpacked/usr/lib" unpacked/usr/bin/manyarms describe klUCB
}

cmake --install "$build_dir" --prefix "$scratch/first prefix" >/dev/null
mv "$scratch/first prefix" "$prefix"
if grep -rlF -e "$source_dir/" -e "$build_dir/" -e 'first prefix' "$prefix/lib/cmake"; then
  fail "the CMake package names a folder outside its prefix"
fi
mkdir "$scratch/elsewhere"
cd "$scratch/elsewhere"
PATH="$prefix/bin:$PATH"
expect 0 "$prefix/lib" manyarms describe klUCB

for name in four_commands other_kinds example_plugins embedding libcxx fetch_content manuals debian_package; do
  echo "$name"
  "test_$name"
done
