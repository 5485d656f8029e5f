// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.heapsampler.api.Row;

/**
 * A path from the roots, and what its elements are.
 *
 * @param elements the root, then each link
 * @param objects how many the search met at each element; empty in profiles of release 0.1.0
 */
record HeapPath(List<String> elements, List<Long> objects) {
  static final String ARROW = " -> ";
  static final String SOFT_REFERENCE = "[soft reference]";

  private static final String THREAD_LOCAL = "[thread-local ";
  private static final Pattern DIGITS_IN_QUOTES = Pattern.compile("\\d+(?=[^\"]*\"[^\"]*$)");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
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

  /** Takes a row that has a path. A thread's name, in quotes, may itself hold arrows. */
  static HeapPath of(Row row) {
    String path = row.path().orElseThrow();
    List<String> elements = new ArrayList<>();
    int start = 0;
    int arrow = path.indexOf(ARROW, path.startsWith("[thread") ? path.lastIndexOf('"') : 0);
    for (; arrow >= 0; arrow = path.indexOf(ARROW, start)) {
      elements.add(path.substring(start, arrow));
      start = arrow + ARROW.length();
    }
    elements.add(path.substring(start));
    List<Long> objects =
        NUMBER
            .matcher(row.pathObjects().orElse(""))
            .results()
            .map(match -> Long.parseLong(match.group()))
            .toList();
    return new HeapPath(
        List.copyOf(elements), objects.size() == elements.size() ? objects : List.of());
  }

  int length() {
    return elements.size();
  }

  String textUpTo(int end) {
    return String.join(ARROW, elements.subList(0, end));
  }

  /**
   * Returns the element as a holder's name. A thread-local's value is as good as held by the static
   * field that has its key.
   */
  String field(int index) {
    String element = elements.get(index);
    return element.startsWith(THREAD_LOCAL) && element.endsWith("]")
        ? element.substring(THREAD_LOCAL.length(), element.length() - 1)
        : element;
  }

  /** As {@link #field}, but the same for all threads of a kind: {@code [thread "worker-*"]}. */
  String kind(int index) {
    return isThread(index) ? DIGITS_IN_QUOTES.matcher(field(index)).replaceAll("*") : field(index);
  }

  boolean isThread(int index) {
    return index == 0
        && Names.startsWithAny(elements.get(0), List.of("[thread ", "[virtual thread"));
  }

  boolean isThreadLocal(int index) {
    String element = elements.get(index);
    return element.startsWith(THREAD_LOCAL)
        || (element.startsWith("java.lang.Thread.") && element.endsWith("hreadLocals"));
  }

  /** Returns whether the link leads from an object or a class loader to classes. */
  boolean entersClasses(int index) {
    return elements.get(index).startsWith("[class")
        || elements.get(index).equals("java.lang.ClassLoader.classes");
  }

  boolean mayHaveMany(int index) {
    return objects.isEmpty() || objects.get(index) > 2;
  }

  /** Returns whether the link is inside a collection, where nobody can mend anything. */
  boolean isStructure(int index) {
    return index > 0
        && (isFork(index) || Names.startsWithAny(elements.get(index), COLLECTION_LIBRARIES));
  }

  boolean ownsStructure(int index) {
    return index + 1 < length()
        && (index == 0 || !entersClasses(index))
        && !isStructure(index)
        && isStructure(index + 1);
  }

  /** Returns whether one such link leads to many objects, as an array or a linked list does. */
  boolean isFork(int index) {
    String link = elements.get(index);
    boolean multiplies =
        index > 0
            && !objects.isEmpty()
            && !link.startsWith("[")
            && objects.get(index) > 2 * objects.get(index - 1) + 2;
    return link.endsWith("[]")
        || link.contains("|")
        || multiplies
        || CHAIN_FIELDS.contains(link.substring(link.lastIndexOf('.') + 1));
  }

  /** Returns whether there is a fork after the first element and before the second. */
  boolean forksBetween(int outer, int inner) {
    return IntStream.range(outer + 1, inner).anyMatch(this::isFork);
  }
}
