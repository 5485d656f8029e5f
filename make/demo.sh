#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Profiles javac while it compiles OpenJDK's java.xml module, with two recordings at once: the
# example agent's, and the flag's, which leaves a profile for the tools.

source "$(dirname "$0")/common.sh"

jdk=$BUILD/jdk
demo=$BUILD/demo
sources=$("$SCRIPTS/source.sh")/src/java.xml/share/classes

lock "$BUILD/demo.lock"
rm -rf "$demo"
mkdir -p "$demo"
cd "$demo"

"$SCRIPTS/example-agent.sh" libheap_sites.so
find "$sources" -name '*.java' ! -name module-info.java -printf '"%p"\n' >sources.txt

say "Compiling $(wc -l <sources.txt) files with javac, under examples/jvmti-agent"
# javac has dropped its trees by the time it exits, so a last collection would leave little to see.
"$jdk/bin/javac" -J-Xmx512m "-J-agentpath:$demo/libheap_sites.so" \
  -J-XX:StartHeapSampling=rate=64k,exitgc=false,file=javac.pb.gz \
  --patch-module "java.xml=$sources" -d classes -Xlint:none -XDsuppressNotes @sources.txt
rm -r classes

echo
say "The same run without an agent: heapsampler top build/demo/javac.pb.gz"
"$jdk/bin/heapsampler" top javac.pb.gz

echo
say "The flame graph: heapsampler report build/demo/javac.pb.gz -o build/demo/javac.html"
"$jdk/bin/heapsampler" report javac.pb.gz -o "$demo/javac.html"
