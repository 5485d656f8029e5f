// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.heapsampler.api.Profile;

/**
 * One HTML page that needs no network: leak suspects, flame graph, tables and growth over time.
 *
 * <p>Names reach the page only inside one block of JSON, and its script writes them only as text.
 * As a second line, the page's policy allows no script but its own, and no request at all.
 */
public final class Report {
  private final String title;
  private final List<Profile> profiles;
  private final List<Profile> base;

  private Report(String title, List<Profile> profiles, List<Profile> base) {
    if (profiles.isEmpty()) {
      throw new IllegalArgumentException("a report needs at least one profile");
    }
    this.title = title;
    this.profiles = List.copyOf(profiles);
    this.base = List.copyOf(base);
  }

  /**
   * Different {@linkplain Heaps heaps} are summed; several profiles of one recording show growth
   * over time.
   */
  public static Report of(String title, List<Profile> profiles) {
    return new Report(title, profiles, List.of());
  }

  /** Returns a report that also shows what changed since these profiles. */
  public Report comparedWith(List<Profile> base) {
    return new Report(title, profiles, base);
  }

  /** Writes the page, which must be stored or sent as UTF-8. */
  public void write(Writer out) throws IOException {
    write(out, FlameTree.MAX_NODES);
  }

  /** Writes the page with at most so many frames in a flame graph, since each takes some heap. */
  public void write(Writer out, int flameNodes) throws IOException {
    JsonObject data = new ReportData(profiles, base).toJson(title, flameNodes);
    String style = resource("report.css");
    String script =
        String.join(
            "\n",
            "/* d3-flame-graph: Apache License 2.0. d3: ISC License, copyright Mike Bostock. */",
            resource("npm/d3-selection/dist/d3-selection.min.js"),
            resource("npm/d3-flame-graph/dist/d3-flamegraph.min.js"),
            resource("report-parts.js"),
            resource("report-flame.js"),
            resource("report-growth.js"),
            resource("report-census.js"),
            resource("report-native.js"),
            resource("report.js"));
    String policy =
        "default-src 'none'; img-src data:; style-src %s; script-src %s"
            .formatted(hash(style), hash(script));
    // Gson writes < and > as escapes, so no name can end the block.
    // The data is most of the page, so it goes straight to the writer and never into a string.
    String[] aroundData =
        resource("report.html").formatted(policy, style, "\0", script).split("\0", 2);
    out.write(aroundData[0]);
    new Gson().toJson(data, out);
    out.write(aroundData[1]);
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Report.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static String hash(String source) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
