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

  static final String MERGED = "[...]";
  private static final String THREAD_LOCAL = "[thread-local ";
  private static final Pattern DIGITS_IN_QUOTES = Pattern.compile("\\d+(?=[^\"]*\"[^\"]*$)");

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

  /** A thread's name, in quotes, may itself hold arrows. */
  static HeapPath of(Row row) {
    String path = row.path().orElse("[no path]");
    List<String> elements = new ArrayList<>();
    int start = 0;
    int arrow = path.indexOf(ARROW, path.startsWith("[thread") ? path.lastIndexOf('"') : 0);
    for (; arrow >= 0; arrow = path.indexOf(ARROW, start)) {
      elements.add(path.substring(start, arrow));
      start = arrow + ARROW.length();
    }
    elements.add(path.substring(start));
    List<Long> objects = numbers(row.pathObjects().orElse(""));
    return new HeapPath(
        List.copyOf(elements), objects.size() == elements.size() ? objects : List.of());
  }

  /** Returns none for a text that is not just numbers. */
  private static List<Long> numbers(String text) {
    List<Long> numbers = new ArrayList<>();
    try {
      for (int start = 0, end; start < text.length(); start = end + 1) {
        end = text.indexOf(' ', start) < 0 ? text.length() : text.indexOf(' ', start);
        numbers.add(Long.parseLong(text, start, end, 10));
      }
    } catch (NumberFormatException e) {
      return List.of();
    }
    return numbers;
  }

  int length() {
    return elements.size();
  }

  /** Returns how many objects the search met at the element; 0 if unknown. */
  long objectsAt(int index) {
    return objects.isEmpty() ? 0 : objects.get(index);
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

  /** As {@link #field}, but gives the method where the element is a local variable. */
  String member(int index) {
    String name = field(index);
    int in = isThread(index) ? name.indexOf(" in ", name.lastIndexOf('"')) : -1;
    return in < 0 ? name : name.substring(in + " in ".length(), name.length() - 1);
  }

  /** Returns whether the link is a field that a person could look up, outside any collection. */
  boolean isField(int index) {
    return !isStructure(index) && !field(index).startsWith("[");
  }

  /** Returns whether the field leads to more objects of its own class, as in a chain. */
  boolean staysInClass(int index) {
    String name = elements.get(index);
    return index + 1 < length()
        && !name.startsWith("[")
        && elements.get(index + 1).startsWith(name.substring(0, name.lastIndexOf('.') + 1));
  }

  /** Returns whether the root stands for all those that hold too little for a row in a census. */
  boolean isOtherRoots() {
    return elements.get(0).equals("[other roots]");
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
