// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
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
  private static final String THREAD_LOCAL = "[thread-local ";
  private static final int MANY_SAMPLES = 3;
  private static final int MANY_OBJECTS = 50;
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
    String holder = fieldOf(elements.get(holderIndex(elements)));
    return WEAKER_LINKS.stream()
        .filter(elements::contains)
        .findFirst()
        .map(link -> holder + " " + link)
        .orElse(holder);
  }

  private int holderIndex(List<String> path) {
    List<Integer> fields =
        IntStream.range(0, path.size()).filter(i -> !isStructure(path, i)).boxed().toList();
    List<Integer> ours = fields.stream().filter(i -> isApplication(path.get(i))).toList();
    if (ours.isEmpty()) {
      return fields.stream().filter(i -> ownsCollection(path, i)).findFirst().orElse(0);
    }
    // Of the application's fields between two collections, the last is the nearest to the second.
    int choice = ours.get(ours.size() - 1);
    for (int i = ours.size() - 2; i >= 0; i--) {
      int outer = ours.get(i);
      if (IntStream.range(outer, choice).anyMatch(link -> ownsCollection(path, link))) {
        if (!hasManyOwners(path, choice)) {
          break;
        }
        choice = outer;
      }
    }
    return choice;
  }

  /** Looks at what the field refers to, up to the next fork: one owner has just one of each. */
  private boolean hasManyOwners(List<String> path, int field) {
    for (int end = field + 1; end <= path.size() && !isFork(path.get(end - 1)); end++) {
      if (areMany(rowsByPath.getOrDefault(String.join(ARROW, path.subList(0, end)), List.of()))) {
        return true;
      }
    }
    String name = path.get(field);
    List<Row> owners =
        rowsByPath.getOrDefault(String.join(ARROW, path.subList(0, field)), List.of());
    return areMany(
        owners.stream().filter(row -> name.startsWith(Rows.className(row) + ".")).toList());
  }

  /** One sample may do: a lone object is unlikely to be sampled with a weight this high. */
  private static boolean areMany(List<Row> rows) {
    return Rows.samples(rows, REACHABLE_SPACE) >= MANY_SAMPLES
        || Rows.sum(rows, INUSE_OBJECTS) >= MANY_OBJECTS;
  }

  private static boolean ownsCollection(List<String> path, int index) {
    return index + 1 < path.size() && !isStructure(path, index) && isStructure(path, index + 1);
  }

  private static boolean isApplication(String element) {
    String field = fieldOf(element);
    return !field.startsWith("[") && !Names.isJdk(field);
  }

  /** A thread-local's value is as good as held by the static field that has its key. */
  private static String fieldOf(String element) {
    return element.startsWith(THREAD_LOCAL) && element.endsWith("]")
        ? element.substring(THREAD_LOCAL.length(), element.length() - 1)
        : element;
  }

  private static boolean isStructure(List<String> path, int index) {
    String link = path.get(index);
    return index > 0 && (isFork(link) || Names.startsWithAny(link, COLLECTION_LIBRARIES));
  }

  /** Returns whether one such link leads to many objects, as an array or a linked list does. */
  private static boolean isFork(String link) {
    return link.endsWith("[]")
        || link.contains("|")
        || CHAIN_FIELDS.contains(link.substring(link.lastIndexOf('.') + 1));
  }
}
