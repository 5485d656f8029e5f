// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Results go to standard output, and all else to standard error. */
final class Console {
  /** Control characters, and those that reverse the direction of text. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069]");

  private final Writer out;
  private final PrintWriter err;

  Console(Writer out, Writer err) {
    this.out = out;
    this.err = new PrintWriter(err, true);
  }

  /** Escapes what would let a name move the cursor, or forge a line. */
  static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement("\\u%04x".formatted((int) match.group().charAt(0))));
  }

  Writer out() {
    return out;
  }

  void print(List<String> lines) throws IOException {
    for (String line : lines) {
      out.write(printable(line) + "\n");
    }
    out.flush();
  }

  void print(JsonArray json) throws IOException {
    out.write(new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(json));
    out.write('\n');
    out.flush();
  }

  void note(String line) {
    err.println(printable(line));
  }

  void notes(List<String> lines) {
    lines.forEach(this::note);
  }

  /** Writes a line that the next one replaces. Only for a terminal. */
  void passingNote(String line) {
    err.print("\u001b[K" + printable(line) + "\r");
    err.flush();
  }

  void error(String message) {
    note("heapsampler: " + message);
  }
}
