// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.REACHABLE_SPACE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.heapsampler.api.Profile;
import org.heapsampler.api.Row;

/**
 * Picks, from a path from the roots, the field that a person would fix: the one that owns the
 * collection in which the objects pile up.
 *
 * <p>A path may lead through several collections: {@code Registry.services}, then {@code
 * Bus.listeners}, then {@code Listener.history}. The innermost is taken, unless the samples show
 * that there are many of its kind: then it is the listeners that pile up, not their histories.
 */
final class Holders {
  private static final String ARROW = " -> ";
  private static final int MANY_SAMPLES = 3;
  private static final List<String> COLLECTION_LIBRARIES =
      List.of(
          "java.util.",
          "java.lang.ThreadLocal$",
          "com.github.benmanes.caffeine.",
          "com.google.common.",
          "it.unimi.dsi.fastutil.",
          "kotlin.collections.",
          "org.apache.commons.collections",
          "org.eclipse.collections.",
          "scala.collection.");
  private static final Set<String> CHAIN_FIELDS =
      Set.of("next", "prev", "previous", "left", "right", "parent");
  private static final List<String> WEAKER_LINKS = List.of("[soft reference]", "[finalizer]");

  private final Map<String, List<Row>> rowsByPath;
  private final Map<String, String> holderByPath = new HashMap<>();

  Holders(Profile profile) {
    List<Row> traced = profile.rows().stream().filter(row -> row.path().isPresent()).toList();
    rowsByPath = Rows.groupBy(traced, row -> row.path().orElseThrow());
  }

  static boolean hasPaths(Profile profile) {
    return profile.comment("paths").isPresent();
  }

  /** Splits a path into its root and links. A thread's name, in quotes, may itself hold arrows. */
  static List<String> elements(String path) {
    List<String> elements = new ArrayList<>();
    int start = 0;
    int arrow = path.indexOf(ARROW, path.startsWith("[thread") ? path.lastIndexOf('"') : 0);
    for (; arrow >= 0; arrow = path.indexOf(ARROW, start)) {
      elements.add(path.substring(start, arrow));
      start = arrow + ARROW.length();
    }
    elements.add(path.substring(start));
    return elements;
  }

  String holderOf(Row row) {
    return row.path()
        .map(path -> holderByPath.computeIfAbsent(path, this::pick))
        .orElse("[no path]");
  }

  private String pick(String path) {
    List<String> elements = elements(path);
    String holder = elements.get(holderIndex(elements));
    return WEAKER_LINKS.stream()
        .filter(elements::contains)
        .findFirst()
        .map(link -> holder + " " + link)
        .orElse(holder);
  }

  private int holderIndex(List<String> path) {
    List<Integer> owners =
        IntStream.range(0, path.size() - 1)
            .filter(i -> !isStructure(path, i) && isStructure(path, i + 1))
            .boxed()
            .toList();
    List<Integer> ours = owners.stream().filter(i -> isApplication(path.get(i))).toList();
    if (!ours.isEmpty()) {
      int choice = ours.size() - 1;
      while (choice > 0 && hasManyOwners(path, ours.get(choice))) {
        choice--;
      }
      return ours.get(choice);
    }
    int end = owners.isEmpty() ? path.size() - 1 : owners.get(0);
    for (int i = end; i > 0; i--) {
      if (isApplication(path.get(i))) {
        return i;
      }
    }
    return owners.isEmpty() || isApplication(path.get(0)) ? 0 : end;
  }

  /** Looks at the field's owner and at the collection's shell: one owner has just one of each. */
  private boolean hasManyOwners(List<String> path, int field) {
    for (int last = field - 1; last < path.size(); last++) {
      if (last > field && (path.get(last).endsWith("[]") || isChain(path.get(last)))) {
        return false;
      }
      List<Row> rows = rowsByPath.get(String.join(ARROW, path.subList(0, last + 1)));
      if (last < field && rows != null) {
        String owner = path.get(field).substring(0, Math.max(0, path.get(field).lastIndexOf('.')));
        rows = rows.stream().filter(row -> Rows.className(row).equals(owner)).toList();
      }
      if (rows != null && Rows.samples(rows, REACHABLE_SPACE) >= MANY_SAMPLES) {
        return true;
      }
    }
    return false;
  }

  private static boolean isApplication(String element) {
    return !element.startsWith("[") && !Names.isJdk(element);
  }

  private static boolean isStructure(List<String> path, int index) {
    String link = path.get(index);
    return index > 0
        && (link.endsWith("[]")
            || isChain(link)
            || Names.startsWithAny(link, COLLECTION_LIBRARIES));
  }

  private static boolean isChain(String link) {
    return link.contains("|") || CHAIN_FIELDS.contains(link.substring(link.lastIndexOf('.') + 1));
  }
}
