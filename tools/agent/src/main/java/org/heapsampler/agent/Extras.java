// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.util.HashMap;
import java.util.Map;
import org.heapsampler.api.DumpOptions;

/** The parts of a dump that pause the application: a collection, and a search for paths. */
record Extras(boolean gc, boolean paths) {
  static final Extras NONE = new Extras(false, false);
  static final String TOO_OFTEN = "requests have paused the application too often";

  /** Only samples that a collection has found alive get a path, so paths=1 collects by default. */
  static Extras of(Request request) {
    boolean paths = request.flag("paths");
    return new Extras(request.parameters().containsKey("gc") ? request.flag("gc") : paths, paths);
  }

  static Extras withoutPaths(Request request) {
    return new Extras(request.flag("gc"), false);
  }

  DumpOptions options() {
    return DumpOptions.defaults().gc(gc).paths(paths).pathsLimit(Pauses.LONGEST_SEARCH);
  }

  /** Returns the headers which tell a client that these were left out. */
  Map<String, String> skippedHeaders() {
    Map<String, String> headers = new HashMap<>();
    if (gc) {
      headers.put("Heapsampler-Collection", "skipped: " + TOO_OFTEN);
    }
    if (paths) {
      headers.put("Heapsampler-Paths", "skipped: " + TOO_OFTEN);
    }
    return headers;
  }
}
