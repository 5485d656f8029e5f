# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Tests of what users take away from a build, for run.sh: the example agent and the tarball.
# shellcheck shell=bash

# Keeps 64 MiB from line 5 and drops 512 MiB from line 6.
set_up() {
  write App.java 'public class App {' \
    '  static byte[][] kept = new byte[65536][];' \
    '  static volatile Object dropped;' \
    '  public static void main(String[] arguments) {' \
    '    for (int i = 0; i < kept.length; i++) kept[i] = new byte[1008];' \
    '    for (int i = 0; i < 8 * kept.length; i++) dropped = new byte[1008];' \
    '    System.gc();' \
    '  }' \
    '}'
  "$BUILD/jdk/bin/javac" App.java
  chmod a+r App.class
}

# first_site TITLE SITE LEAST MOST: the agent's table TITLE starts with SITE, at so many MiB.
first_site() {
  grep -A 1 "^$1" output |
    awk -v site="$2" -v least="$3" -v most="$4" 'END { exit !($4 == site && $1 > least && $1 < most) }'
}

test_example_agent_finds_live_memory_and_garbage() {
  "$SCRIPTS/example-agent.sh" libheap_sites.so
  "$BUILD/jdk/bin/java" -Xmx256m "-agentpath:$PWD/libheap_sites.so" App | tee output
  # 1,016 and 8,128 samples are expected; each bound is more than five standard deviations away.
  first_site 'Live memory' App.main:5 53 75
  first_site Garbage App.main:6 481 543
}

test_example_agent_says_that_a_stock_jvm_has_no_sampler() {
  "$SCRIPTS/example-agent.sh" libheap_sites.so
  refuses 'has no heap sampler' "$("$SCRIPTS/boot-jdk.sh")/bin/java" \
    "-agentpath:$PWD/libheap_sites.so" App
}

test_tarball_works_under_any_name_for_any_user() {
  local tarball as_user=()
  ((EUID != 0)) || as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  tarball=$("$SCRIPTS/dist.sh")
  env --chdir="$(dirname "$tarball")" sha256sum --check "$tarball.sha256"
  mkdir unpacked
  tar -xf "$tarball" -C unpacked
  mv --no-target-directory unpacked/* 'our jdk'

  'our jdk/bin/java' --version | grep -F "heapsampler-$VERSION"
  "${as_user[@]}" 'our jdk/bin/heapsampler' run -o app.pb.gz -- java App
  'our jdk/bin/heapsampler' top app.pb.gz | grep -F App.main

  local system_store=/etc/ssl/certs/java/cacerts
  [[ -f $system_store ]] || return 0
  write Trust.java 'void main() throws Exception { javax.net.ssl.SSLContext.getDefault(); }'
  'our jdk/bin/java' -Djavax.net.debug=ssl:trustmanager Trust.java 2>trust.log
  [[ $(sed -n 's/.*trustStore is: //p' trust.log) -ef $system_store ]]
}
