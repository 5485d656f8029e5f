// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.analysis;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.heapsampler.api.Profile;

/** The command that a verdict proposes, ready to paste into a shell. */
public final class NextCommand {
  private static final String KEY = "run_command";
  private static final Pattern PLAIN = Pattern.compile("[\\w./:=,+@%-]+");

  private NextCommand() {}

  /**
   * Returns the profile, marked with the command that started its JVM. A command may hold a
   * password, so the JVM never stores one, and the result is not for a file.
   */
  public static Profile startedBy(List<String> command, Profile profile) {
    return profile.withComment(
        KEY, command.stream().map(NextCommand::quoted).collect(Collectors.joining(" ")));
  }

  /** Returns a sentence on how to record the native memory of the JVM that wrote this profile. */
  static String toRecordNative(Profile latest) {
    String run = "heapsampler run --event native -- ";
    Optional<String> command = latest.comment(KEY);
    if (command.isPresent()) {
      return "To find the line, run: " + run + command.get();
    }
    return Recordings.exited(latest)
        ? "To find the line, put `%s` before the command that started %s, or add -XX:StartHeapSampling=event=native,interval=60s to it."
            .formatted(run.strip(), latest.comment("main_class").orElse("the JVM"))
        : "To find the line, run `heapsampler record %s --event native --for 5m`. If that JVM has ended, start the next with -XX:StartHeapSampling=event=native,interval=60s."
            .formatted(pid(latest));
  }

  /** Returns a sentence on the tools for the memory that a native recording cannot see. */
  static String toSeeTheRest(Profile latest) {
    return "While the JVM runs, `jcmd %1$s System.map` lists its mappings and thread stacks, and `jcmd %1$s System.trim_native_heap` gives back what the allocator keeps. -XX:NativeMemoryTracking=summary counts the JVM's own memory."
        .formatted(Recordings.exited(latest) ? "PID" : pid(latest));
  }

  static String pid(Profile profile) {
    return profile.numericComment("pid").stream().mapToObj(Long::toString).findAny().orElse("PID");
  }

  /**
   * A terminal is never sent a control character, so those are spelled as bytes in {@code $'...'}.
   */
  private static String quoted(String word) {
    if (PLAIN.matcher(word).matches()) {
      return word;
    }
    StringBuilder text = new StringBuilder("'");
    word.codePoints().forEach(point -> text.append(inQuotes(point)));
    return text.append("'").toString();
  }

  private static String inQuotes(int point) {
    String character = Character.toString(point);
    if (!character.matches("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]")) {
      return character.replace("'", "'\\''");
    }
    return "'$'"
        + HexFormat.of().withPrefix("\\x").formatHex(character.getBytes(StandardCharsets.UTF_8))
        + "''";
  }
}
