# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Types the commands of the JVM's reference pages, and compares their tables with the JVM, for run.sh.
# The tools' own tests type the lines that start with "heapsampler".
# shellcheck shell=bash disable=SC2016 # The backquotes are Markdown's.

# App keeps 32 MiB in the heap and 32 MiB outside, and as much for each byte of input. No sample hits that with a chance of exp(-64).
set_up() {
  export JAVA_HOME=$BUILD/jdk PATH=$BUILD/jdk/bin:$PATH
  write src/main/java/acme/Cache.java 'package acme;' \
    'public class Cache {' \
    '  static java.util.List<byte[]> entries = new java.util.ArrayList<>();' \
    '  static java.util.List<Object> buffers = new java.util.ArrayList<>();' \
    '  public static void put() {' \
    '    for (int i = 0; i < 1024; i++) entries.add(new byte[32768]); // the leak' \
    '    buffers.add(java.nio.ByteBuffer.allocateDirect(32 << 20));' \
    '  }' \
    '}'
  write App.java 'public class App {' \
    '  public static void main(String[] arguments) throws Exception {' \
    '    do {' \
    '      acme.Cache.put();' \
    '      System.gc();' \
    '      System.out.println("grown");' \
    '    } while (System.in.read() >= 0);' \
    '  }' \
    '}'
  javac -J-XX:TieredStopAtLevel=1 -d . App.java src/main/java/acme/Cache.java
  : >typed
}

end_app() {
  local job
  for job in $(jobs -pr); do
    kill "$job"
  done
  wait
}

# start_app OPTION...: App runs until the test ends, which waits for its exit profile.
start_app() {
  coproc APP { exec java "$@" App; }
  pid=$!
  trap end_app EXIT
  read -r <&"${APP[0]}"
}

grow_app() {
  echo >&"${APP[1]}"
  read -r <&"${APP[0]}"
}

# commands_of PAGE: those in blocks, and those for a running JVM in the text.
commands_of() {
  awk '/^```/ { in_block = !in_block } in_block && /^(java|jcmd|go|g\+\+) /' "$ROOT/docs/$1"
  sed -n 's/.*`\(jcmd PID [^`]*\)`.*/\1/p' "$ROOT/docs/$1"
}

# type_in PAGE WORDS: runs the page's first command that has these words. What it prints goes to "output".
type_in() {
  local command
  command=$(commands_of "$1" | grep -F -- "$2" | sed -n 1p)
  echo "$command" >>typed
  bash -e -o pipefail -c "${command/PID/${pid:-}}" </dev/null | tee output
}

# typed_all PAGE: a new command in the page fails here until a test types it.
typed_all() {
  diff <(commands_of "$1" | sort) <(sort typed)
}

# keys_in PAGE HEADING: the code in the first column of the tables under the heading.
keys_in() {
  awk -F '|' -v heading="$2" '/^#/ { inside = $0 == heading } inside && /^\|/ { print $2 }' \
    "$ROOT/docs/$1" | grep -o '`[^`]*`' | tr -d '`' | sort
}

shows_the_leak() {
  go tool pprof -top "$1" >top
  grep -F acme.Cache.put top
}

test_commands_page_works_as_typed() {
  type_in commands.md event=census
  [[ -z $(find . -name '*.pb.gz') ]]
  type_in commands.md 'StartHeapSampling App'
  shows_the_leak heap-*.pb.gz
  type_in commands.md interval=60s
  shows_the_leak profiles/app-*.pb.gz

  start_app
  type_in commands.md HeapSampler.start
  grow_app
  type_in commands.md file=now.pb.gz
  shows_the_leak now.pb.gz
  rm now.pb.gz
  type_in commands.md base64
  shows_the_leak now.pb.gz
  type_in commands.md 'my profiles'
  shows_the_leak 'my profiles/a.pb.gz'
  type_in commands.md HeapSampler.census
  go tool pprof -top -cum census-*.pb.gz | grep -F acme.Cache.entries
  type_in commands.md event=native
  grow_app
  type_in commands.md name=native
  go tool pprof -top -cum native-*.pb.gz | grep -F acme.Cache.put
  type_in commands.md HeapSampler.status
  grep -x 'state: running' output
  type_in commands.md HeapSampler.close
  grep Closed output
  typed_all commands.md
}

# options_of COMMAND: as its help lists them.
options_of() {
  jcmd "$pid" help "$1" | awk '$3 == "[optional]" { print $1 }' | sort
}

test_pages_list_the_options_and_comments_that_the_jvm_has() {
  # The main thread has the id 3.
  start_app -XX:StartHeapSampling=onlythread=3,paths,file=heap.pb.gz -Xmx64m
  diff <(keys_in commands.md '## Options of the flag and of `start`') <(options_of HeapSampler.start)
  diff <(keys_in commands.md '## Options of `dump`') <(options_of HeapSampler.dump | grep -vx name)
  diff <(keys_in commands.md '### Options of `census`') <(options_of HeapSampler.census)

  # The profile of an OutOfMemoryError has every comment.
  echo >&"${APP[1]}"
  wait "$pid" || (($? == 1))
  go tool pprof -comments heap.oom.pb.gz | cut -d : -f 1 | grep -vx heapsampler_format | sort -u >keys
  diff <(keys_in profile-format.md '## Comments') keys
}

test_profile_format_page_works_as_typed() {
  start_app -XX:StartHeapSampling=file=after.pb.gz
  jcmd "$pid" HeapSampler.dump file=before.pb.gz
  grow_app
  jcmd "$pid" HeapSampler.dump
  cp after.pb.gz heap.pb.gz

  local words
  for words in 'pprof -top' -tagfocus -diff_base; do
    type_in profile-format.md "$words"
    grep -F acme.Cache.put output
  done
  type_in profile-format.md -list
  grep 'MB .*// the leak' output
  type_in profile-format.md -comments
  grep -x 'heapsampler_format: 1' output
  typed_all profile-format.md
}

test_jvmti_page_works_as_typed() {
  manual_block jvmti Agent_OnLoad >agent.cpp
  type_in jvmti.md g++
  type_in jvmti.md -agentpath
  grep -F 'bytes of [B from put' output
  refuses 'has no heap sampler' "$("$SCRIPTS/boot-jdk.sh")/bin/java" \
    -agentpath:./libagent.so App
  start_app -agentpath:./libagent.so
  type_in jvmti.md HeapSampler.status
  grep -x 'recording_name: jvmti-1' output
  typed_all jvmti.md
}

test_performance_page_has_the_report_of_a_whole_run() {
  sed -n '/^<!-- From here/,/^<!-- End of/p' "$ROOT/docs/performance.md" >report
  grep -F '| Sample on javac, against the cheapest peer' report
  grep -F '### Error of the estimated bytes' report
  [[ $(<report) != *'not measured'* ]]
}
