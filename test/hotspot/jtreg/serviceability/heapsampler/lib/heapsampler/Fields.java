// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

import java.util.List;

/** Lines of {@code key: value}: a block of the status, or the comments of a profile. */
public record Fields(List<String> lines) {
  public List<String> all(String key) {
    String prefix = key + ": ";
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }

  public boolean has(String key) {
    return !all(key).isEmpty();
  }

  public String text(String key) {
    List<String> values = all(key);
    Check.that(values.size() == 1, "expected one " + key + " in " + lines);
    return values.getFirst();
  }

  public long number(String key) {
    return Long.parseLong(text(key));
  }

  public List<String> keys() {
    return lines.stream().map(line -> line.substring(0, line.indexOf(": "))).toList();
  }
}
