// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.options;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a profile, as the JVM's {@code file=} takes it: {@code %p} is the pid, {@code %t} the
 * time and {@code %%} a percent sign.
 */
public record FilePattern(String text) {
  /** The name of a profile for which the user gave none. */
  public static final FilePattern DEFAULT = new FilePattern("heap-%p-%t.pb.gz");

  private static final String FORMATS = "\\.(pb|pprof|prof)";
  private static final Pattern EXTENSION = Pattern.compile("(" + FORMATS + ")?(\\.gz)?$");
  private static final Pattern PROFILE = Pattern.compile("(?is)[^.].*" + FORMATS + "(\\.gz)?");
  private static final Pattern PLACEHOLDER = Pattern.compile("%[pt%]");

  /** Returns the pattern that stands for exactly this name. */
  public static FilePattern literal(String name) {
    return new FilePattern(name.replace("%", "%%"));
  }

  /** Returns whether a file's name has the extension of a profile, and is not hidden. */
  public static boolean isProfileName(String name) {
    return PROFILE.matcher(name).matches();
  }

  /** Returns a pattern whose names differ from process to process. */
  public FilePattern perProcess() {
    boolean hasPid =
        PLACEHOLDER.matcher(text).results().anyMatch(match -> match.group().equals("%p"));
    return hasPid ? this : withSuffix("-%p");
  }

  /** Returns this pattern with more of a pattern before its extension. */
  public FilePattern withSuffix(String suffix) {
    return new FilePattern(
        EXTENSION.matcher(text).replaceFirst(Matcher.quoteReplacement(suffix) + "$0"));
  }

  /** Returns the name for one process and moment. */
  public String expand(long pid, Instant time) {
    String when =
        DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss-SSS")
            .withZone(ZoneOffset.UTC)
            .format(time);
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            match ->
                switch (match.group()) {
                  case "%p" -> Long.toString(pid);
                  case "%t" -> when;
                  default -> "%";
                });
  }
}
