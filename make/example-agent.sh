#!/usr/bin/env bash
# Copyright The heapsampler authors
# SPDX-License-Identifier: GPL-2.0-only
#
# Usage: example-agent.sh LIBRARY
# Compiles examples/jvmti-agent against build/jdk.

source "$(dirname "$0")/common.sh"

gcc -std=c11 -O2 -Wall -Wextra -Werror -shared -fPIC "-I$BUILD/jdk/include" \
  "-I$BUILD/jdk/include/linux" -o "$1" "$ROOT/examples/jvmti-agent/heap_sites.c"
