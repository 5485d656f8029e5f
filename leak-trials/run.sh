#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: run.sh [--every-collector] [--rejudge] [REGEX]
# Builds the programs if they have changed, profiles them with build/jdk and scores the verdicts.
# The profiles stay in build/leak-trials; see docs/leak-trials.md.

source "$(dirname "$0")/../make/common.sh"

trials=$ROOT/leak-trials
jdk=$BUILD/jdk
built=$trials/harness/target/built

[[ -x $jdk/bin/heapsampler ]] || fail "There is no JDK in $jdk. Run \`make jdk\`."
if [[ ! -f $built || -n $(find "$trials" -name target -prune -o -type f -newer "$built" -print -quit) ]]; then
  say "Building the programs"
  "$SCRIPTS/packages.sh" maven:mvn
  JAVA_HOME=$jdk logged leak-trials mvn --batch-mode --file "$trials/pom.xml" -Dquick package
  touch "$built"
fi
"$jdk/bin/java" -XX:+UseSerialGC -classpath "$trials/harness/target/classes:$trials/harness/target/lib/*" \
  org.heapsampler.trials.Main "$trials" "$jdk" "$BUILD/leak-trials" "$@"
