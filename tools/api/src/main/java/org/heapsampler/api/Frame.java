// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

/**
 * One line of one method in a stack.
 *
 * @param method such as {@code java.util.ArrayList.grow}, or a marker such as {@code [truncated]}
 * @param systemName the method with its descriptor
 * @param file such as {@code java/util/ArrayList.java}; empty if unknown
 * @param line 0 if unknown
 * @param address a number for this place that stays the same between dumps
 */
public record Frame(String method, String systemName, String file, int line, long address) {

  /** Returns whether this is a marker such as {@code [truncated]} rather than a method. */
  public boolean isMarker() {
    return method.startsWith("[");
  }

  /** Returns the frame as a stack trace shows it: {@code a.b.C.m(C.java:12)}. */
  @Override
  public String toString() {
    if (file.isEmpty()) {
      return line > 0 ? method + ":" + line : method;
    }
    String fileName = file.substring(file.lastIndexOf('/') + 1);
    return method + "(" + fileName + (line > 0 ? ":" + line : "") + ")";
  }
}
