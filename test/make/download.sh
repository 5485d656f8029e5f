# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Tests of the choice among Debian's releases of OpenJDK, for run.sh. The real apt reads two mirrors
# that are folders here, and each test has a project and a cache of its own.
# shellcheck shell=bash

set_up() {
  export HEAPSAMPLER_CACHE=$PWD/cache APT_CONFIG=$PWD/apt/apt.conf
  unset JDK_SOURCE
  mirrors=$PWD/mirrors
  mkdir -p apt/{apt.conf.d,preferences.d,sources.list.d} project
  write "$APT_CONFIG" "Dir::Etc \"$PWD/apt\";" 'APT::Sandbox::User "root";' \
    'Acquire::AllowInsecureRepositories "true";' 'APT::Get::AllowUnauthenticated "true";' \
    'Acquire::Retries::Delay "false";'
  write apt/sources.list "deb copy:$mirrors/debian old main" \
    "deb copy:$mirrors/debian-security old-security main"
  offer debian trixie 25.0.5+8
  offer debian-security trixie-security 25.0.5.1+2
  cd project || return
  cp -r "$SCRIPTS" "$ROOT/Makefile" .
}

# listing FILE...: the lines by which Debian's indexes name files.
listing() {
  local file
  for file in "$@"; do
    echo " $(sha256sum <"$file" | cut -d ' ' -f 1) $(stat --format=%s "$file") $file"
  done
}

# offer MIRROR SUITE VERSION: makes that the suite's only OpenJDK. Its file "version" tells which.
offer() (
  local tarball=openjdk-25_$3.orig.tar.gz packages
  packages=main/binary-$(dpkg --print-architecture)/Packages
  mkdir -p "$mirrors/$1/dists/$2"
  cd "$mirrors/$1" || exit
  write jdk/make/conf/version-numbers.conf DEFAULT_VERSION_FEATURE=25
  write jdk/version "$3"
  tar -czf "$tarball" jdk
  write "dists/$2/main/source/Sources" 'Package: openjdk-25' "Version: $3-1" 'Directory: .' \
    Checksums-Sha256: "$(listing "$tarball")"
  cd "dists/$2" || exit
  install -D --mode=644 /dev/null "$packages"
  write Release "Codename: $2" "Date: $(date --utc --rfc-email)" SHA256: \
    "$(listing main/source/Sources "$packages")"
)

choose() {
  make source 2>progress
}

builds_from() {
  [[ $(<"$(make/source.sh)/version") == "$1" ]]
}

let_a_day_pass() {
  touch --date=yesterday "$HEAPSAMPLER_CACHE/downloads/last-check"
}

test_security_suite_is_taken_when_it_is_newer() {
  builds_from 25.0.5.1+2
}

test_main_suite_is_taken_when_it_is_newer() {
  offer debian trixie 25.0.10+1
  builds_from 25.0.10+1
}

test_system_without_a_security_mirror_is_told() {
  sed -i /old-security/d ../apt/sources.list
  choose
  grep 'may lack security fixes' progress
  builds_from 25.0.5+8

  # The same cache, once the system has that mirror.
  echo "deb copy:$mirrors/debian-security old-security main" >>../apt/sources.list
  let_a_day_pass
  choose
  builds_from 25.0.5.1+2
}

test_security_mirror_that_fails_is_told() {
  rm -r "$mirrors/debian-security"
  choose
  grep 'Could not read trixie-security' progress
  builds_from 25.0.5+8
}

test_warm_cache_notices_a_newer_release_only_when_make_starts() {
  choose
  offer debian-security trixie-security 25.0.6+7
  choose
  [[ ! -s progress ]]
  let_a_day_pass
  builds_from 25.0.5.1+2
  choose
  grep 'Moving from .*25.0.5.1+2.* to .*25.0.6+7' progress
  builds_from 25.0.6+7
}

test_download_by_another_checkout_leaves_a_running_make_alone() {
  choose
  offer debian-security trixie-security 25.0.6+7
  let_a_day_pass
  mkdir ../other
  cp -r make Makefile ../other
  make --directory=../other source
  builds_from 25.0.5.1+2
  choose
  builds_from 25.0.6+7
}

test_warm_cache_works_without_the_mirrors_and_a_cold_one_says_what_to_do() {
  choose
  rm -r "$mirrors"
  let_a_day_pass
  choose
  grep 'Could not ask Debian' progress
  builds_from 25.0.5.1+2
  rm -r "$HEAPSAMPLER_CACHE"
  refuses JDK_SOURCE=PATH make/source.sh
}
