// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.analysis;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;

/**
 * The user's own code, as against the JDK and libraries.
 *
 * <p>It is all that shares the start of its package, such as {@code com.acme}, with the main class
 * or with a class that was loaded from a folder. Where a profile shows neither, or only a launcher,
 * it is whatever is not a {@linkplain Libraries known library}.
 */
public final class Application {
  private static final String GIVEN = "app_prefix";

  /** Under these, the third part of a package's name says whose it is. */
  private static final Set<String> SHARED_SECOND_PARTS =
      Set.of("github", "gitlab", "bitbucket", "sourceforge", "co", "com", "org", "ac", "gov");

  private final List<String> givenPrefixes;
  private final Set<String> roots;
  private final Map<String, Boolean> answers = new HashMap<>();

  private Application(List<String> givenPrefixes, Set<String> roots) {
    this.givenPrefixes = givenPrefixes;
    this.roots = roots;
  }

  /**
   * Returns the profiles, marked so that the application is exactly the code whose name starts with
   * one of these prefixes.
   *
   * @throws MissingDataException if no profile has such code
   */
  public static List<Profile> given(List<String> prefixes, List<Profile> profiles) {
    if (!profiles.isEmpty()
        && profiles.stream()
            .flatMap(profile -> profile.frames().stream())
            .noneMatch(frame -> Names.startsWithAny(frame.method(), prefixes))) {
      throw new MissingDataException(
          "no method's name starts with "
              + String.join(" or ", prefixes)
              + "; letter case counts, and `top --by package` lists the packages");
    }
    return profiles.stream().map(profile -> marked(profile, prefixes)).toList();
  }

  private static Profile marked(Profile profile, List<String> prefixes) {
    Profile marked = profile;
    for (String prefix : prefixes) {
      marked = marked.withComment(GIVEN, prefix);
    }
    return marked;
  }

  static Application of(Profile profile) {
    return ofAll(List.of(profile));
  }

  /** Takes profiles of one program, each of which may show a different part of it. */
  static Application ofAll(List<Profile> profiles) {
    List<String> folders = comments(profiles, "folder_package");
    // A launcher's main method calls the application's.
    Stream<String> mainMethods =
        Stream.concat(
            comments(profiles, "main_class").stream().map(name -> name + ".main"),
            profiles.stream()
                .flatMap(profile -> profile.frames().stream())
                .filter(Application::isMain)
                .map(Frame::method));
    Set<String> roots = new HashSet<>();
    Stream.concat(folders.stream(), mainMethods.map(Names::packageOf))
        .map(name -> name + ".")
        .filter(name -> !Names.isJdk(name) && Libraries.packageOf(name).isEmpty())
        .forEach(name -> roots.add(rootOf(name)));
    if (roots.isEmpty()) {
      // Whoever runs a library's classes from a folder is working on that library.
      folders.forEach(name -> roots.add(name + "."));
    }
    return new Application(comments(profiles, GIVEN), roots);
  }

  private static List<String> comments(List<Profile> profiles, String key) {
    return profiles.stream().flatMap(profile -> profile.comments(key).stream()).distinct().toList();
  }

  private static boolean isMain(Frame frame) {
    return frame.systemName().endsWith(".main([Ljava/lang/String;)V")
        || frame.systemName().endsWith(".main()V");
  }

  /** Takes and returns a package with a dot at its end. */
  private static String rootOf(String name) {
    List<String> parts = List.of(name.substring(0, name.length() - 1).split("\\.", -1));
    boolean isDomain = parts.size() > 1 && parts.get(0).length() <= 3;
    int length =
        !isDomain ? 1 : parts.size() > 2 && SHARED_SECOND_PARTS.contains(parts.get(1)) ? 3 : 2;
    return String.join(".", parts.subList(0, length)) + ".";
  }

  /** Returns whether a method or field, such as {@code a.b.C.m}, is in the application's source. */
  boolean has(String member) {
    if (member.startsWith("[")) {
      return false;
    }
    return givenPrefixes.isEmpty()
        ? answers.computeIfAbsent(member.substring(0, member.lastIndexOf('.') + 1), this::hasClass)
        : Names.startsWithAny(member, givenPrefixes) && !Names.isGenerated(member);
  }

  /** Takes the name of a class with a dot at its end. */
  private boolean hasClass(String type) {
    if (Names.isGenerated(type) || Names.isJdk(type) || Libraries.isRelocated(type)) {
      return false;
    }
    String name = Names.packageOf(type) + ".";
    int libraryLength = Libraries.packageOf(name).orElse("").length();
    // No library is in the unnamed package.
    return (roots.isEmpty() || name.startsWith(Names.UNNAMED_PACKAGE))
        ? libraryLength == 0
        : roots.stream().anyMatch(root -> name.startsWith(root) && root.length() >= libraryLength);
  }
}
