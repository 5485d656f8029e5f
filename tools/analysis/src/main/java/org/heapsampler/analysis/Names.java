// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.util.List;
import java.util.regex.Pattern;

/** What can be told from the name of a method or field, such as {@code a.b.C.m}. */
final class Names {
  private static final Pattern PACKAGE = Pattern.compile("(?<=^| )([a-z]\\w*\\.){1,20}(?=[A-Z])");

  /** Under {@code com.sun} and {@code jdk} are also programs, such as javac; they are not here. */
  static final List<String> PLATFORM =
      List.of(
          "java.",
          "javax.",
          "jdk.internal.",
          "jdk.nio.",
          "jdk.proxy",
          "sun.",
          "com.sun.crypto.",
          "com.sun.jmx.",
          "com.sun.management.",
          "com.sun.net.",
          "com.sun.org.apache.");

  static final String UNNAMED_PACKAGE = "[unnamed package]";

  private static final List<String> GENERATED =
      List.of(
          "$$Lambda",
          "$$StringConcat",
          "$Proxy",
          "CGLIB$$",
          "$$EnhancerBy",
          "$$FastClassBy",
          "$Hibernate",
          "$ByteBuddy$",
          "$MockitoMock$",
          "_$$_",
          "_ClientProxy",
          ".jmh_generated.");

  private Names() {}

  static boolean isJdk(String member) {
    return startsWithAny(member, PLATFORM);
  }

  /** Returns whether no source file has this: a lambda's class, a proxy or the like. */
  static boolean isGenerated(String member) {
    return GENERATED.stream().anyMatch(member::contains);
  }

  static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** Returns {@code a.b.C.m} for {@code a.b.C.m(C.java:12)}. */
  static String methodOf(String line) {
    int file = line.lastIndexOf('(');
    return file < 0 ? line : line.substring(0, file);
  }

  static String packageOf(String member) {
    int dot = classStart(member) - 1;
    return dot < 0 ? UNNAMED_PACKAGE : member.substring(0, dot);
  }

  /** Returns {@code C.m} for {@code a.b.C.m}. */
  static String withoutPackage(String member) {
    return member.substring(classStart(member));
  }

  /** Returns a text with no package before any class in it. */
  static String brief(String text) {
    return PACKAGE.matcher(text).replaceAll("");
  }

  private static int classStart(String member) {
    return member.lastIndexOf('.', member.lastIndexOf('.') - 1) + 1;
  }
}
